#include "utils/iglp/command.h"
#include "utils/iglp/launcher/driver.h"
#include "utils/iglp/launcher/link.h"
#include "utils/iglp/launcher/supervisor.h"

enum { OWN_VERBOSE, OWN_QUIET };

// Unlike other commands it prints for itself, and does not return: its end is the compiler's.
static Status run(Invocation *invocation) {
  Options options = invocation->options;
  options.value[OPTION_MACHINE] = NULL; // the file is read once a processor is known
  Request request;
  if (!request_parse(invocation->arena, &options, NULL, &request, invocation->diagnostics))
    return STATUS_ERROR;
  Launcher launcher = {.arena = invocation->arena,
                       .options = invocation->options,
                       .verbose = invocation->own[OWN_VERBOSE] != NULL,
                       .quiet = invocation->own[OWN_QUIET] != NULL,
                       .command = invocation->program};
  supervise(&launcher, link_is_linker(launcher.command) ? link_launch : driver_launch);
}

const Command cc_command = {
    .name = "cc",
    .summary = "Run hipcc, amdclang++ or clang, with iglp as the back end for HIP device code",
    .runs_compiler = true,
    .examples =
        "  iglp cc hipcc -O3 --offload-arch=gfx942 -c kernel.hip\n"
        "  iglp cc --verbose --effort 4 amdclang++ -x hip -O3 --offload-arch=gfx950 gemm.cpp\n"
        "  cmake -B build '-DCMAKE_HIP_COMPILER_LAUNCHER=iglp;cc'\n",
    .options = (1 << OPTION_COUNT) - 1,
    .own_options = {[OWN_VERBOSE] = {"verbose", NULL,
                                     "say which code each kernel got, and its clocks"},
                    [OWN_QUIET] = {"quiet", NULL, "give no warnings of iglp's own"}},
    .run = run,
};

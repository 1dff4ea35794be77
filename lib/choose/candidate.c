#include "choose/candidate.h"

#include "choose/codegen.h"
#include "choose/foreign.h"
#include "emit/compilation.h"
#include "emit/splice.h"
#include "load/assembly/assembly.h"
#include "load/sandbox.h"
#include "machine/gpu.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

// An answer is a row of strings, each after one of these. A function's is followed by its Rating.
enum {
  ITEM_FAILURE = 'f',
  ITEM_TEXT = 't',
  ITEM_FUNCTION = 'r',
  ITEM_WARNING = 'w',
  ITEM_UNMET = 'u'
};

typedef struct Maker {
  Arena *arena;
  const Terms *terms;
  const Child *child;
  Diagnostics diagnostics;
  Text answer;
} Maker;

static void put(Maker *maker, char item, const char *text) {
  text_append(&maker->answer, &item, 1);
  text_append(&maker->answer, text, strlen(text) + 1);
}

static _Noreturn void fail(Maker *maker, const char *what) {
  const Diagnostic *error = maker->diagnostics.list.items;
  while (error->severity != SEVERITY_ERROR)
    error++;
  put(maker, ITEM_FAILURE, arena_format(maker->arena, "%s: %s", what, error->message));
  child_answer(maker->child, maker->answer.bytes, maker->answer.length);
}

static const Assembly *load(Maker *maker, const char *text, Request *request) {
  Arena *arena = maker->arena;
  const Assembly *assembly = foreign_load(arena, text, maker->terms->cpu, &maker->diagnostics);
  if (!assembly ||
      !request_parse(arena, &maker->terms->options, assembly->cpu, request, &maker->diagnostics))
    fail(maker, "LLVM 22 cannot read the assembly");
  request->machine = machine_adapt(arena, request->machine, assembly->wave_size, assembly->xnack);
  return assembly;
}

static void put_unmet(Maker *maker, const char *function, VerdictList verdicts) {
  for (uint32_t i = 0; i < verdicts.count; i++)
    if (verdicts.items[i].outcome != OUTCOME_MET)
      put(maker, ITEM_UNMET,
          arena_format(maker->arena, "in %s: %s", function,
                       verdict_describe(maker->arena, &verdicts.items[i])));
}

static void put_result(Maker *maker, const FunctionResult *result) {
  put_unmet(maker, result->name, result->verdicts);
  for (uint32_t i = 0; i < result->regions.count; i++)
    put_unmet(maker, result->name, result->regions.items[i].verdicts);
}

static const char *reschedule(Maker *maker, const Input *input) {
  Request request;
  const Assembly *assembly = load(maker, input->bytes, &request);
  if (!assembly->functions.count)
    return input->bytes;
  request.no_rotation = true; // a second search would take longer than a build can spare
  Rescheduled rescheduled =
      reschedule_assembly(maker->arena, assembly, &request, maker->terms->function,
                          &splicing_assembler, &maker->diagnostics);
  if (maker->diagnostics.error_count)
    fail(maker, "the assembly could not be rescheduled");
  for (uint32_t i = 0; i < rescheduled.functions.count; i++)
    put_result(maker, &rescheduled.functions.items[i]);
  Text text = splice_scripts(maker->arena, assembly, rescheduled.scripts);
  return foreign_restore(maker->arena, text_string(&text));
}

static const char *compile(Maker *maker, const Input *input) {
  const Terms *terms = maker->terms;
  Module *module = module_load(maker->arena, input, terms->cpu, &maker->diagnostics);
  if (!module || !codegen_configure(module, terms->flags))
    fail(maker, "LLVM 22 cannot read the IR");
  Compilation compilation = {
      .options = terms->options, .function = terms->function, .unexplained = true};
  if (!compilation_run(&compilation, module))
    fail(maker, "LLVM 22 cannot compile the IR");
  for (uint32_t i = 0; i < compilation.functions.count; i++)
    if (compilation.functions.items[i].result)
      put_result(maker, compilation.functions.items[i].result);
  return compilation.assembly;
}

static void rate(Maker *maker, const char *text) {
  Request request;
  const Assembly *assembly = load(maker, text, &request);
  assembly_place(maker->arena, assembly);
  Rating *ratings = rating_of_functions(maker->arena, request.machine, assembly);
  Parts parts = parts_find(maker->arena, text);
  for (uint32_t i = 0; i < assembly->functions.count; i++) {
    const char *name = assembly->functions.items[i]->name;
    const FunctionParts *function = parts_function(&parts, name);
    const char *scratch =
        function ? parts_value(&parts, function->metadata, ".private_segment_fixed_size:") : NULL;
    ratings[i].scratch_bytes = scratch ? (uint32_t)strtoul(scratch, NULL, 10) : 0;
    put(maker, ITEM_FUNCTION, name);
    text_append(&maker->answer, (const char *)&ratings[i], sizeof(Rating));
  }
}

static _Noreturn void make(Maker *maker, Source source, const Input *input) {
  const char *text = source == SOURCE_COMPILED      ? compile(maker, input)
                     : source == SOURCE_RESCHEDULED ? reschedule(maker, input)
                                                    : input->bytes;
  // The host compiler has given LLVM's warnings already.
  for (uint32_t i = 0; i < maker->diagnostics.list.count; i++) {
    const Diagnostic *diagnostic = &maker->diagnostics.list.items[i];
    if (diagnostic->severity == SEVERITY_WARNING && diagnostic->code != ERROR_FROM_LLVM)
      put(maker, ITEM_WARNING, diagnostic->message);
  }
  rate(maker, text);
  put(maker, ITEM_TEXT, text);
  child_answer(maker->child, maker->answer.bytes, maker->answer.length);
}

void candidate_start(Arena *arena, Candidate *candidate, Source source, const Terms *terms,
                     const Input *input) {
  *candidate = (Candidate){.names.arena = arena};
  if (!sandbox_start(&candidate->child)) {
    candidate->child.id = 0;
    candidate->failure = arena_format(arena, "cannot start a process: %s", strerror(errno));
  } else if (!candidate->child.id) {
    make(&(Maker){arena, terms, &candidate->child, {.arena = arena}, {.arena = arena}}, source,
         input);
  }
}

static void read_answer(Arena *arena, Candidate *candidate, const Text *answer) {
  for (const char *at = answer->bytes; at < answer->bytes + answer->length;) {
    char item = *at;
    const char *text = at + 1;
    at = text + strlen(text) + 1;
    if (item == ITEM_FUNCTION) {
      RatedFunction function = {.name = text};
      memcpy(&function.rating, at, sizeof(Rating));
      at += sizeof(Rating);
      names_set(&candidate->names, text, candidate->functions.count);
      APPEND(arena, &candidate->functions, function);
    } else if (item == ITEM_WARNING || item == ITEM_UNMET) {
      StringList *list = item == ITEM_WARNING ? &candidate->warnings : &candidate->unmet;
      APPEND(arena, list, text);
    } else {
      *(item == ITEM_TEXT ? &candidate->text : &candidate->failure) = text;
    }
  }
}

void candidate_wait(Arena *arena, Candidate *candidate) {
  if (!candidate->child.id)
    return;
  Text answer = {.arena = arena};
  ChildEnd end = child_wait(&candidate->child, &answer);
  int status = candidate->child.status;
  candidate->child.id = 0;
  if (end == CHILD_ANSWERED)
    read_answer(arena, candidate, &answer);
  else if (WIFSIGNALED(status))
    candidate->failure =
        arena_format(arena, "LLVM 22 or iglp crashed (%s)", strsignal(WTERMSIG(status)));
  else
    candidate->failure = "LLVM 22 gave up";
}

void candidate_stop(Arena *arena, Candidate *candidate) {
  if (candidate->child.id)
    kill(candidate->child.id, SIGKILL);
  candidate_wait(arena, candidate);
  *candidate = (Candidate){.names.arena = arena};
}

const Rating *candidate_rating(const Candidate *candidate, const char *name) {
  uint32_t index = candidate->text ? names_find(&candidate->names, name) : NONE;
  return index == NONE ? NULL : &candidate->functions.items[index].rating;
}

#include "arguments.h"

#include "support/file.h"
#include "system.h"

#include <getopt.h>
#include <llvm/Config/llvm-config.h>
#include <unistd.h>

static const char *const format_names[FORMAT_COUNT] = {"text", "json", "dot", "html"};

// An option of the chosen command, and where its value goes.
typedef struct Flag {
  OptionDescription description;
  char letter; // of its short form, or 0
  const char **value;
} Flag;

typedef struct Parser {
  Invocation *invocation;
  const Command *command;
  LIST(Flag) flags;
  const char *format, *help;
} Parser;

// What getopt_long returns for flag 0; above every letter.
enum { FIRST_FLAG = 256 };

static const char *format_choices(Arena *arena, const Command *command) {
  Text text = {.arena = arena};
  text_print(&text, "%s", format_names[FORMAT_TEXT]);
  for (Format format = FORMAT_JSON; format < FORMAT_COUNT; format++)
    if (command->formats >> format & 1)
      text_print(&text, "|%s", format_names[format]);
  return text_string(&text);
}

static void add_flag(Parser *parser, OptionDescription description, char letter,
                     const char **value) {
  APPEND(parser->invocation->arena, &parser->flags, (Flag){description, letter, value});
}

static void collect_flags(Parser *parser) {
  Invocation *invocation = parser->invocation;
  const Command *command = parser->command;
  for (Option option = 0; option < OPTION_COUNT; option++)
    if (command->options >> option & 1)
      add_flag(parser, option_descriptions[option], 0, &invocation->options.value[option]);
  for (int i = 0; i < MOST_OWN_OPTIONS && command->own_options[i].name; i++)
    add_flag(parser, command->own_options[i], 0, &invocation->own[i]);
  if (command->output_help)
    add_flag(parser, (OptionDescription){"output", "FILE", command->output_help}, 'o',
             &invocation->output_path);
  const char *cpu_help = command->inputs ? "the processor, such as gfx942, if not the input's"
                                         : "the processor, such as gfx942";
  if (!command->runs_compiler)
    add_flag(parser, (OptionDescription){"mcpu", "CPU", cpu_help}, 0, &invocation->cpu);
  if (command->inputs)
    add_flag(parser, (OptionDescription){"function", "NAME", "only this function"}, 0,
             &invocation->function);
  if (command->inputs && strstr(command->inputs, ".s "))
    add_flag(parser, (OptionDescription){"wave-size", "32|64", "of code that does not declare it"},
             0, &invocation->wave_size);
  const char *formats = format_choices(invocation->arena, command);
  if (strchr(formats, '|'))
    add_flag(parser, (OptionDescription){"format", formats, "the report's form"}, 0,
             &parser->format);
  add_flag(parser, (OptionDescription){"help", NULL, "show this help"}, 'h', &parser->help);
}

static void describe_command(const Parser *parser) {
  const Command *command = parser->command;
  Report *report = &parser->invocation->report;
  Text *text = &report->text;
  text_print(text, "usage: iglp %s%s [OPTIONS]%s\n\n", command->name,
             command->inputs ? " INPUT" : "", command->runs_compiler ? " COMPILER ARGS..." : "");
  report_wrapped(report, 0, 0, "%s.", command->summary);
  if (command->inputs)
    text_print(text, "INPUT is one of %s, or - for standard input.\n", command->inputs);
  text_print(text, "\noptions:\n");
  for (uint32_t i = 0; i < parser->flags.count; i++) {
    const Flag *flag = &parser->flags.items[i];
    Text form = {.arena = text->arena};
    if (flag->letter)
      text_print(&form, "-%c, ", flag->letter);
    text_print(&form, "--%s %s", flag->description.name,
               flag->description.value ? flag->description.value : "");
    report_wrapped(report, 2, 31, "%-28s %s", text_string(&form), flag->description.help);
  }
  text_print(text, "\nexamples:\n%s", command->examples);
}

static void describe_tool(Report *report) {
  text_print(&report->text, "usage: iglp COMMAND INPUT [OPTIONS]\n\n"
                            "An instruction scheduler for AMD matrix-core GPUs.\n\ncommands:\n");
  for (const Command *const *command = commands; *command; command++)
    report_wrapped(report, 2, 12, "%-9s %s", (*command)->name, (*command)->summary);
  text_print(&report->text,
             "\noptions:\n"
             "  --help         show this help; after a command, its options and examples\n"
             "  --version      show the version\n"
             "  --plugin-path  show where the plugin for llc, opt and clang is\n"
             "\nexamples:\n"
             "  iglp schedule kernel.ll --strategy auto -o kernel.s\n"
             "  iglp analyze kernel.s\n"
             "  llc-22 -load \"$(iglp --plugin-path)\" -mcpu=gfx942 -iglp-strategy=auto kernel.ll\n"
             "\nexit status: 0 done; 1 a finding of check or run, or a hint unmet under --strict;\n"
             "2 bad input or usage\n");
}

// The plugin lies at the same place relative to the tool in a build and in an installation.
static void find_plugin(Invocation *invocation) {
  Arena *arena = invocation->arena;
  const char *tool = system_tool_path(arena);
  const char *expected = file_beside(arena, tool ? tool : "/", IGLP_PLUGIN_FROM_TOOL);
  const char *plugin = system_real_path(arena, expected);
  if (plugin)
    text_print(&invocation->report.text, "%s\n", plugin);
  else
    command_fail(invocation, "expected the plugin at %s, found nothing there", expected);
}

static bool reject(const Parser *parser, const char *problem, const char *word) {
  command_fail(parser->invocation, "%s '%s'; see 'iglp %s --help'", problem, word,
               parser->command->name);
  return false;
}

static bool read_flags(Parser *parser, int count, char **words) {
  Arena *arena = parser->invocation->arena;
  struct option *table = NEW(arena, struct option, parser->flags.count + 1);
  Text letters = {.arena = arena};
  text_print(&letters, parser->command->runs_compiler ? "+:" : ":");
  for (uint32_t i = 0; i < parser->flags.count; i++) {
    const Flag *flag = &parser->flags.items[i];
    table[i] = (struct option){flag->description.name, flag->description.value != NULL, NULL,
                               FIRST_FLAG + (int)i};
    if (flag->letter)
      text_print(&letters, "%c%s", flag->letter, flag->description.value ? ":" : "");
  }
  for (int found; (found = getopt_long(count, words, text_string(&letters), table, NULL)) != -1;) {
    if (found == ':')
      return reject(parser, "expected a value after", words[optind - 1]);
    if (found == '?' && optopt >= FIRST_FLAG)
      return reject(parser, "expected no value in", words[optind - 1]);
    if (found == '?')
      return reject(parser, "unknown option",
                    optopt ? arena_format(arena, "-%c", optopt) : words[optind - 1]);
    for (uint32_t i = 0; i < parser->flags.count; i++) {
      const Flag *flag = &parser->flags.items[i];
      if (found != table[i].val && found != flag->letter)
        continue;
      *flag->value = flag->description.value ? optarg : "true";
      for (uint32_t own = 0; own < MOST_OWN_OPTIONS; own++)
        if (parser->command->repeats >> own & 1 && flag->value == &parser->invocation->own[own])
          APPEND(arena, &parser->invocation->repeated, optarg);
    }
  }
  return true;
}

static bool choose_format(const Parser *parser) {
  Invocation *invocation = parser->invocation;
  if (!parser->format)
    return true;
  for (Format format = FORMAT_TEXT; format < FORMAT_COUNT; format++) {
    bool offered = format == FORMAT_TEXT || parser->command->formats >> format & 1;
    if (offered && strcmp(parser->format, format_names[format]) == 0) {
      invocation->report.format = format;
      return true;
    }
  }
  command_fail(invocation, "expected --format %s, found '%s'",
               format_choices(invocation->arena, parser->command), parser->format);
  return false;
}

// `words` starts with the command's name.
static bool parse_command(Parser *parser, int count, char **words) {
  collect_flags(parser);
  if (!read_flags(parser, count, words))
    return false;
  if (parser->help) {
    describe_command(parser);
    return false;
  }
  if (parser->command->inputs) {
    if (optind == count)
      return reject(parser, "expected an input file after", words[0]);
    parser->invocation->input_path = words[optind++];
  }
  if (parser->command->runs_compiler && optind == count)
    return reject(parser, "expected a compiler after", words[count - 1]);
  while (parser->command->runs_compiler && optind < count)
    APPEND(parser->invocation->arena, &parser->invocation->program, words[optind++]);
  if (optind < count)
    return reject(parser, "unexpected argument", words[optind]);
  return choose_format(parser);
}

const Command *arguments_parse(Invocation *invocation, int count, char **words) {
  const char *first = count > 1 ? words[1] : "";
  Text names = {.arena = invocation->arena};
  for (const Command *const *command = commands; *command; command++) {
    Parser parser = {.invocation = invocation, .command = *command};
    if (strcmp(first, (*command)->name) == 0)
      return parse_command(&parser, count - 1, words + 1) ? *command : NULL;
    text_print(&names, "%s%s", names.length ? ", " : "", (*command)->name);
  }
  if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
    describe_tool(&invocation->report);
  else if (strcmp(first, "--version") == 0)
    text_print(&invocation->report.text, "iglp %s (LLVM %s)\n", IGLP_TOOL_VERSION,
               LLVM_VERSION_STRING);
  else if (strcmp(first, "--plugin-path") == 0)
    find_plugin(invocation);
  else
    command_fail(invocation, "expected a command (%s), found %s; see 'iglp --help'",
                 text_string(&names),
                 count > 1 ? arena_format(invocation->arena, "'%s'", first) : "none");
  return NULL;
}

#include "report/tune.h"

#include "report/schedule/json.h"

static const char *shell_word(Arena *arena, const char *word) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./";
  if (!word[strspn(word, plain)])
    return word;
  Text text = {.arena = arena};
  for (const char *c = word; *c; c++)
    text_print(&text, *c == '\'' ? "'\\'%c" : "%c", *c);
  return report_printable(arena, arena_format(arena, "'%s'", text_string(&text)));
}

static void show_contender(Report *report, const Tuning *tuning, const Contender *contender) {
  Arena *arena = report->text.arena;
  const Score *score = &contender->score;
  const int32_t *of = score->resources.of;
  Text row = {.arena = arena};
  text_print(&row, "%c %-15s", contender == tuning->best ? '*' : ' ', contender->name);
  if (contender->assembly)
    text_print(&row, " %7d %10.0f%% %6d %6d %7d %8d %6d %7.2f s", score->clocks,
               100.0 * score->matrix_clocks / MAXIMUM(score->clocks, 1), of[RESOURCE_VGPRS],
               of[RESOURCE_AGPRS], of[RESOURCE_SPILLED_VGPRS], of[RESOURCE_SCRATCH_BYTES],
               of[RESOURCE_WAVES], score->compile_seconds);
  if (contender->failure)
    text_print(&row, "  %s", report_printable(arena, contender->failure));
  else if (tuning->measured)
    text_print(&row, " %10g", contender->time);
  const char *line = text_string(&row);
  if (contender->failure || contender == tuning->best)
    line = report_styled(report, contender->failure ? STYLE_BAD : STYLE_GOOD, line);
  report_wrapped(report, 0, 19, "%s", line);
}

static void tuning_text(Report *report, const Tuning *tuning) {
  Arena *arena = report->text.arena;
  const char *heading = arena_format(arena, "  %-15s %7s %11s %6s %6s %7s %8s %6s %9s%s", "way",
                                     "clocks", "efficiency", "VGPRs", "AGPRs", "spills", "scratch",
                                     "waves", "compile", tuning->measured ? "   measured" : "");
  text_print(&report->text, "%s\n", report_styled(report, STYLE_HEADING, heading));
  for (uint32_t i = 0; i < tuning->contenders.count; i++)
    show_contender(report, tuning, &tuning->contenders.items[i]);
  const Contender *best = tuning->best;
  text_print(
      &report->text,
      "\nClocks are modelled, for a SIMD: a trip of the hot loop, divided by the SIMD's waves.\n");
  text_print(&report->text, "The best is %s, by %s. To reproduce it:\n  llc-22 -O3 -mcpu=%s",
             best->name, tuning->measured ? "measurement" : "clocks, of those that lose no wave",
             tuning->cpu);
  if (!best->stock)
    text_print(&report->text, " -load \"$(iglp --plugin-path)\"");
  for (uint32_t i = 0; i < best->flags.count; i++)
    text_print(&report->text, " %s", shell_word(arena, best->flags.items[i]));
  text_print(&report->text, " \\\n    %s\n", shell_word(arena, tuning->input));
}

static json_t *pack_contender(Arena *arena, const Contender *contender) {
  json_t *object = json_pack("{ss sb so so}", "name", contender->name, "plugin", !contender->stock,
                             "flags", report_json_strings(arena, contender->flags), "failure",
                             report_json_string(arena, contender->failure));
  if (contender->assembly)
    json_object_update_new(object,
                           json_pack("{si si so sf}", "clocks", contender->score.clocks,
                                     "matrix_clocks", contender->score.matrix_clocks, "resources",
                                     schedule_json_resources(&contender->score.resources),
                                     "compile_seconds", contender->score.compile_seconds));
  if (contender->time > 0)
    json_object_set_new(object, "measured", json_real(contender->time));
  return object;
}

void report_tuning(Report *report, const Tuning *tuning) {
  if (report->format == FORMAT_TEXT) {
    tuning_text(report, tuning);
    return;
  }
  json_t *contenders = json_array();
  for (uint32_t i = 0; i < tuning->contenders.count; i++)
    json_array_append_new(contenders,
                          pack_contender(report->text.arena, &tuning->contenders.items[i]));
  report_json(report, json_pack("{ss ss so}", "cpu", tuning->cpu, "best", tuning->best->name,
                                "ways", contenders));
}

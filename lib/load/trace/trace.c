#include "load/trace/trace.h"

#include "load/cpu.h"
#include "load/trace/files/code_csv.h"
#include "load/trace/files/code_json.h"
#include "load/trace/files/json.h"
#include "load/trace/kernels.h"
#include "load/trace/processor.h"
#include "support/file.h"
#include "support/limits.h"

#include <string.h>

typedef struct Loader {
  Arena *arena;
  Arena *scratch; // for one dispatch
  Diagnostics *diagnostics;
  const Input *input;
  TraceFiles files;
  Trace *trace;
} Loader;

static bool read_file(Loader *loader, Arena *arena, const char *path, JsonFile *file) {
  *file = (JsonFile){path, loader->input->bytes, loader->input->size, loader->diagnostics};
  if (loader->input->bytes && strcmp(path, loader->input->name) == 0)
    return true;
  APPEND(loader->arena, &loader->trace->files, path);
  file->text = file_read(arena, path, &file->length, loader->diagnostics);
  return file->text != NULL;
}

// One file's text and tree are held at a time.
static bool read_waves(Loader *loader, const Dispatch *dispatch, const Decoded *decoded,
                       TracedWaveList *waves) {
  WaveReader reader;
  if (!dispatch->waves.count)
    return true;
  if (!wave_reader_create(loader->scratch, decoded, &reader))
    return false;
  for (size_t i = 0, steps = 0; i < dispatch->waves.count; i++) {
    const WaveFile *name = &dispatch->waves.items[i];
    Arena *text = arena_scratch(loader->scratch);
    JsonFile file;
    TracedWave wave;
    bool read = read_file(loader, text, name->path, &file) &&
                wave_read(loader->scratch, &reader, &file, &wave);
    arena_destroy(text);
    if (!read)
      return false;
    steps += wave.count;
    if (steps > LIMIT_TRACE_RECORDS)
      return diagnose(loader->diagnostics, SEVERITY_ERROR, (Location){.file = name->path},
                      "expected at most %d records in a dispatch's wave files, found more",
                      LIMIT_TRACE_RECORDS);
    wave.stay.cu = name->engine;
    wave.stay.simd = name->simd;
    APPEND(loader->scratch, waves, wave);
  }
  return true;
}

static bool read_stays(Loader *loader, const Dispatch *dispatch, const Code *code,
                       StayList *stays) {
  JsonFile file;
  if (dispatch->filenames && !(read_file(loader, loader->scratch, dispatch->filenames, &file) &&
                               stays_read_filenames(loader->scratch, &file, stays)))
    return false;
  // rocprofv2's has another form.
  if (!dispatch->occupancy || code->is_old)
    return true;
  if (!read_file(loader, loader->scratch, dispatch->occupancy, &file))
    return false;
  if (!stays->count && !dispatch->waves.count)
    return stays_read_occupancy(loader->scratch, &file, stays);
  // It is not needed, but if it is cut, other files may be missing.
  json_t *root = json_file_parse(&file);
  bool whole = root != NULL;
  json_decref(root);
  return whole;
}

// The trips come from the wave files, and hold even so.
static void warn_of_excess(Loader *loader, const Decoded *decoded, TracedWaveList waves) {
  const Code *code = decoded->code;
  int64_t *seen = NEW(loader->scratch, int64_t, code->rows.count);
  for (uint32_t w = 0; w < waves.count; w++)
    for (uint32_t i = 0; i < waves.items[w].count; i++)
      if (waves.items[w].steps[i].row != NONE)
        seen[waves.items[w].steps[i].row]++;
  for (uint32_t i = 0; i < code->rows.count; i++) {
    const Row *row = &code->rows.items[i];
    if (seen[i] > row->hits) {
      diagnose(loader->diagnostics, SEVERITY_WARNING, code_location(code, row),
               "the wave files have '%.80s' more often than its hits; some may be from another run",
               row->text);
      return;
    }
  }
}

static bool has_run(const Code *code) {
  for (uint32_t i = 0; i < code->rows.count; i++)
    if (code->rows.items[i].hits)
      return true;
  return false;
}

// Says where the figures mean less than they seem to.
static void warn_of_gaps(Loader *loader, const Decoded *decoded, TracedWaveList waves) {
  const Code *code = decoded->code;
  bool ended = false, calls = false;
  for (uint32_t i = 0; i < code->rows.count; i++) {
    const Opcode *opcode = decoded->function->instructions.items[i].opcode;
    calls |= code->rows.items[i].hits && opcode_has(opcode, TRAIT_CALL);
    ended |= code->rows.items[i].hits && opcode_has(opcode, TRAIT_NO_FALL_THROUGH) &&
             !opcode_has(opcode, TRAIT_BRANCH);
  }
  Location location = {.file = code->file.path};
  if (!ended && !code->is_old)
    diagnose(loader->diagnostics, SEVERITY_WARNING, location,
             "no wave was traced to its end; the profiler's buffer may be too small");
  if (!waves.count && calls)
    diagnose(
        loader->diagnostics, SEVERITY_WARNING, location,
        "with no wave files, a loop's clocks leave out the time in the functions that it calls");
  if (!waves.count && code->is_old)
    diagnose(loader->diagnostics, SEVERITY_WARNING, location,
             "rocprofv2's sums leave out idle time, so with no wave files the clocks are too few");
  else if (!waves.count && machine_find(loader->trace->cpu)->architecture >= ARCHITECTURE_GFX11)
    diagnose(loader->diagnostics, SEVERITY_WARNING, location,
             "the sums of %s count overlapping instructions in full, so with no wave files the "
             "clocks are too many",
             loader->trace->cpu);
}

static bool load_dispatch(Loader *loader, const Dispatch *dispatch) {
  Arena *arena = loader->arena;
  Trace *trace = loader->trace;
  JsonFile file;
  Code code;
  if (!read_file(loader, loader->scratch, dispatch->code, &file) ||
      !(dispatch->is_csv ? code_read_csv : code_read_json)(arena, file, &code))
    return false;
  if (!has_run(&code))
    return !dispatch->waves.count ||
           diagnose(loader->diagnostics, SEVERITY_ERROR, (Location){.file = file.path},
                    "expected the instructions that the wave files name, found none that ran");
  if (!trace->cpu)
    processor_find(arena, &loader->files, &code, trace);
  Decoded decoded;
  TracedWaveList waves = {0};
  StayList stays = {0};
  Traffic traffic;
  if (!cpu_check(trace->cpu, (Location){.file = file.path}, loader->diagnostics) ||
      !trace_decode(arena, &code, trace->cpu, &decoded) ||
      !read_waves(loader, dispatch, &decoded, &waves) ||
      !read_stays(loader, dispatch, &code, &stays) ||
      !traffic_find(arena, &decoded, waves, &traffic))
    return false;
  Census census = census_take(loader->scratch, &decoded, stays, waves);
  kernels_measure(arena, &traffic, &census, waves, dispatch->name, trace);
  warn_of_excess(loader, &decoded, waves);
  warn_of_gaps(loader, &decoded, waves);
  return true;
}

Trace *trace_load(Arena *arena, const Input *input, const char *cpu, Diagnostics *diagnostics) {
  Trace *trace = NEW(arena, Trace, 1);
  *trace = (Trace){.cpu = cpu ? cpu_name(arena, cpu) : NULL, .cpu_reason = "as given"};
  Loader loader = {.arena = arena, .diagnostics = diagnostics, .input = input, .trace = trace};
  if (!folder_survey(arena, input->name, &loader.files, diagnostics))
    return NULL;
  for (uint32_t i = 0; i < loader.files.dispatches.count; i++) {
    loader.scratch = arena_scratch(arena);
    bool loaded = load_dispatch(&loader, &loader.files.dispatches.items[i]);
    arena_destroy(loader.scratch);
    if (!loaded)
      return NULL;
  }
  if (trace->kernels.count)
    return trace;
  diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = loader.files.dispatches.items->code},
           "expected instructions that ran, found none; no wave may have reached the traced CU");
  return NULL;
}

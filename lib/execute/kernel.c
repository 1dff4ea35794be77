#include "execute/kernel.h"

#include "execute/memory/races.h"
#include "machine/gpu.h"
#include "support/limits.h"
#include "support/text.h"

// In registers that nothing has written. It is the same in all, so that storing one is no
// difference.
enum { UNDEFINED = 0x3F5A3F5A, UNDEFINED_BYTE = 0x3F };

enum { DYNAMIC_STACK = 1 << 11, DYNAMIC_STACK_BYTES = 16 * 1024 };

Kernel kernel_find(const Machine *machine, Program *program, uint32_t function) {
  const Image *image = program->image;
  Kernel kernel = {machine, program, .routine = program_routine(program, function)};
  const char *name = kernel.routine->function->name;
  for (uint32_t i = 0; i < image->symbols.count; i++) {
    const Symbol *symbol = &image->symbols.items[i];
    const Section *section = image_descriptor_section(image, symbol);
    if (section && starts_with(symbol->name, name) && strlen(symbol->name) == strlen(name) + 3)
      kernel.descriptor = section->bytes + symbol->offset;
  }
  for (uint32_t i = 0; i < image->signatures.count; i++)
    if (strcmp(image->signatures.items[i].kernel, name) == 0)
      kernel.signature = &image->signatures.items[i];
  return kernel;
}

static uint32_t descriptor_word(const Kernel *kernel, uint32_t offset, uint32_t size) {
  return kernel->descriptor ? (uint32_t)image_number(kernel->descriptor + offset, size) : 0;
}

uint32_t kernel_dimensions(const Kernel *kernel) {
  return 1 + (descriptor_word(kernel, DESCRIPTOR_RESOURCES_2, 4) >> 11 & 3);
}

// The grid is just large enough for the workgroup.
static uint64_t hidden_value(const World *world, const char *kind) {
  uint32_t dimension = (uint32_t)(kind[strlen(kind) - 1] - 'x') % 3;
  if (starts_with(kind, "hidden_block_count_"))
    return world->workgroup_id[dimension] + 1;
  if (starts_with(kind, "hidden_group_size_"))
    return world->shape[dimension];
  return strcmp(kind, "hidden_grid_dims") == 0 ? 3 : 0;
}

static bool is_pointer(const Argument *argument) {
  static const char *const parts[] = {"buffer", "queue", "heap", "action", "sync", "image"};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (strstr(argument->kind, parts[i]))
      return argument->size == 8 && argument->offset % 4 == 0;
  return false;
}

static void declare_argument(const Kernel *kernel, World *world, const Argument *argument) {
  Setting *setting =
      &world->buffers.items[BUFFER_OF_ARGUMENTS]->words[argument->offset / 4 % RECORD_WORDS];
  if (is_pointer(argument))
    world_point(world, BUFFER_OF_ARGUMENTS, argument->offset / 4);
  else if (starts_with(argument->kind, "hidden_"))
    world_give(world, BUFFER_OF_ARGUMENTS, argument->offset, argument->size,
               hidden_value(world, argument->kind));
  else if (strcmp(argument->kind, "dynamic_shared_pointer") == 0)
    world_give(world, BUFFER_OF_ARGUMENTS, argument->offset, argument->size,
               kernel->routine->function->lds_bytes);
  else if (argument->size < 4 && !(setting->given_mask >> argument->offset % 4 * 8 & 1))
    world_give(world, BUFFER_OF_ARGUMENTS, argument->offset, argument->size, 1);
  setting->is_number = argument->size <= 4;
}

void kernel_declare(const Kernel *kernel, World *world) {
  for (uint32_t i = 0; kernel->signature && i < kernel->signature->arguments.count; i++)
    declare_argument(kernel, world, &kernel->signature->arguments.items[i]);
  // The dispatch packet has the workgroup's shape, then the grid's in threads.
  for (uint32_t offset = 0; offset < 64; offset += 8)
    world_give(world, BUFFER_OF_DISPATCH, offset, 8, 0);
  for (uint32_t i = 0; i < 3; i++) {
    world_give(world, BUFFER_OF_DISPATCH, 4 + 2 * i, 2, world->shape[i]);
    world_give(world, BUFFER_OF_DISPATCH, 12 + 4 * i, 4,
               world->shape[i] * (world->workgroup_id[i] + 1));
  }
}

Registers registers_start(Lanes *vectors, const Machine *machine, uint32_t lanes,
                          const uint32_t shape[3], uint32_t wave) {
  Registers registers = {lanes, machine->wait_encoding,
                         machine->architecture == ARCHITECTURE_GFX1250, .vectors = vectors};
  for (uint32_t cell = CELL_SGPR; cell < CELL_TTMP; cell++)
    *scalar_at(&registers, cell) = UNDEFINED;
  for (uint32_t lane = 0; lane < lanes; lane++) {
    uint32_t thread = wave * lanes + lane, row = thread / shape[0];
    uint32_t ids[] = {thread % shape[0], row % shape[1], row / shape[1]};
    if (ids[2] < shape[2])
      *scalar_at(&registers, CELL_EXEC + lane / 32) |= 1U << lane % 32;
    for (uint32_t i = 0; i < 3; i++) {
      if (machine->architecture == ARCHITECTURE_GFX908)
        registers.vectors[i][lane] = ids[i];
      else
        registers.vectors[0][lane] |= ids[i] << 10 * i;
    }
  }
  *scalar_at(&registers, CELL_TTMP + 8) = machine->wait_encoding == WAITS_GFX12 ? wave << 25 : 0;
  return registers;
}

static void put(Registers *registers, uint32_t *next, uint32_t count, uint64_t value) {
  for (uint32_t i = 0; i < count && *next < CELL_VCC - CELL_SGPR; i++, value >>= 32)
    registers->scalars[(*next)++] = (uint32_t)value;
}

static void preload(const Kernel *kernel, World *world, Registers *registers, uint32_t next,
                    uint32_t first, uint32_t count) {
  world_note(world, BUFFER_OF_ARGUMENTS, first, &kernel->routine->uses->entry[CELL_SGPR + next],
             count);
  for (uint32_t i = 0; i < count; i++)
    put(registers, &next, 1, world_word(world, BUFFER_OF_ARGUMENTS, first + i));
}

// The order is that of the descriptor's bits.
static void set_scalars(const Kernel *kernel, World *world, Registers *registers) {
  enum { ADDS_LANE = 1 << 23 };
  uint32_t properties = descriptor_word(kernel, DESCRIPTOR_PROPERTIES, 2), next = 0;
  uint32_t resources = descriptor_word(kernel, DESCRIPTOR_RESOURCES_2, 4);
  uint32_t preloaded = descriptor_word(kernel, DESCRIPTOR_PRELOAD, 2);
  const uint64_t pairs[] = {world_address(BUFFER_OF_DISPATCH), world_address(BUFFER_OF_DISPATCH),
                            world_address(BUFFER_OF_ARGUMENTS), 0, 0};
  put(registers, &next, properties & 1 ? 2 : 0, SCRATCH_RESOURCE_BASE);
  put(registers, &next, properties & 1 ? 2 : 0, (uint64_t)ADDS_LANE << 32 | UINT32_MAX);
  for (uint32_t i = 0; i < COUNT_OF(pairs); i++)
    put(registers, &next, properties >> (i + 1) & 1 ? 2 : 0, pairs[i]);
  put(registers, &next, properties >> 6 & 1, descriptor_word(kernel, DESCRIPTOR_SCRATCH, 4));
  preload(kernel, world, registers, next, preloaded >> 7, MINIMUM(preloaded & 127, 32));
  next = resources >> 1 & (kernel->machine->architecture == ARCHITECTURE_GFX1250 ? 63 : 31);
  const uint32_t *id = world->workgroup_id;
  for (uint32_t i = 0; i < 3; i++)
    put(registers, &next, resources >> (7 + i) & 1, id[i]);
  put(registers, &next, (resources >> 10 & 1) + (resources & 1), 0);
  *scalar_at(registers, CELL_TTMP + 9) = id[0];
  *scalar_at(registers, CELL_TTMP + 7) =
      (resources >> 8 & 1 ? id[1] : 0) | (resources >> 9 & 1 ? id[2] << 16 : 0);
}

static void start_wave(Execution *execution, const Kernel *kernel, Wave *wave) {
  Arena *arena = execution->arena;
  Registers *registers = &wave->registers;
  Lanes *vectors = NEW(arena, Lanes, CELL_SGPR);
  *registers = registers_start(vectors, kernel->machine, execution->lanes, execution->world->shape,
                               wave->number);
  registers->is_wild = execution->world->is_wild;
  uint32_t first = kernel->machine->architecture == ARCHITECTURE_GFX908 ? 3 : 1;
  for (uint32_t cell = first; cell < CELL_AGPR + kernel->program->agprs; cell++) {
    cell = cell < kernel->program->vgprs ? cell : MAXIMUM(cell, CELL_AGPR);
    for (uint32_t lane = 0; lane < execution->lanes; lane++)
      vectors[cell][lane] = UNDEFINED;
  }
  if (kernel->descriptor)
    set_scalars(kernel, execution->world, registers);
  else // each SGPR stands for an argument
    preload(kernel, execution->world, registers, 0, 0, CELL_VCC - CELL_SGPR);
  size_t scratch = (size_t)execution->scratch_bytes * execution->lanes;
  wave->scratch = memset(NEW(arena, uint8_t, scratch), UNDEFINED_BYTE, scratch);
  wave->arrivals = NEW(arena, Arrival, CELL_FIRST_VIRTUAL);
}

// Where arguments are preloaded, CDNA skips the code that would load them on older firmware.
static Place entry_of(const Kernel *kernel) {
  enum { HEADER_BYTES = 256 };
  const Routine *routine = kernel->routine;
  if (!(descriptor_word(kernel, DESCRIPTOR_PRELOAD, 2) & 127) ||
      kernel->machine->wait_encoding != WAITS_GFX9)
    return (Place){routine, 0};
  uint32_t index = 0, count = routine->function->instructions.count;
  while (index + 1 < count && !routine->addresses[index])
    index++;
  uint64_t start = routine->addresses[index] & ~(HEADER_BYTES - 1ULL);
  if (place_action((Place){routine, 0})->verb == VERB_UNKNOWABLE) // the header is written as data
    return (Place){routine, index};
  Place place = program_place(kernel->program, start + HEADER_BYTES);
  return place.routine ? place : (Place){routine, 0};
}

static uint32_t lds_bytes_of(const Kernel *kernel) {
  const GpuFigures *gpu = gpu_figures(kernel->machine);
  uint32_t declared = kernel->routine->function->lds_bytes;
  for (uint32_t i = 0; kernel->signature && i < kernel->signature->arguments.count; i++)
    declared *= !strstr(kernel->signature->arguments.items[i].kind, "dynamic_");
  uint32_t wanted = gpu->given.has_lds ? gpu->given.lds_bytes : declared ? declared : UINT32_MAX;
  return MINIMUM(wanted, gpu->registers.lds_bytes);
}

Execution *kernel_start(Arena *arena, const Kernel *kernel, World *world, bool checks) {
  uint32_t lanes = kernel->program->decoder.wave_size;
  uint32_t count = (world->shape[0] * world->shape[1] * world->shape[2] + lanes - 1) / lanes;
  bool is_open =
      !kernel->descriptor || descriptor_word(kernel, DESCRIPTOR_PROPERTIES, 2) & DYNAMIC_STACK;
  uint64_t scratch = (uint64_t)descriptor_word(kernel, DESCRIPTOR_SCRATCH, 4) +
                     (is_open ? DYNAMIC_STACK_BYTES : 0);
  Execution *execution = NEW(arena, Execution, 1);
  *execution = (Execution){arena,
                           kernel->machine,
                           kernel->program,
                           world,
                           checks,
                           NEW(arena, Wave, count),
                           count,
                           lanes,
                           .lds_bytes = lds_bytes_of(kernel),
                           .scratch_bytes = (uint32_t)MINIMUM(scratch, LIMIT_RUN_SCRATCH_BYTES),
                           .stores.arena = arena,
                           .visits = NEW(arena, Visits *, kernel->program->image->functions.count)};
  uint32_t *words = NEW(arena, uint32_t, execution->lds_bytes / 4 + 1);
  for (uint32_t i = 0; i <= execution->lds_bytes / 4; i++)
    words[i] = tame(scramble(0, i));
  execution->lds = (uint8_t *)words;
  execution->shadow = checks ? races_create(execution) : NULL;
  kernel_declare(kernel, world);
  for (uint32_t i = 0; i < count; i++) {
    execution->waves[i] = (Wave){.number = i, .place = entry_of(kernel)};
    start_wave(execution, kernel, &execution->waves[i]);
  }
  return execution;
}

#include "analysis/check.h"

#include "analysis/check_errata.h"
#include "analysis/check_excess.h"
#include "isa/operands.h"
#include "isa/print.h"
#include "machine/gpu.h"
#include "machine/hazards/backing.h"
#include "machine/hazards/flights.h"
#include "machine/waits/flow_feasible.h"
#include "support/names.h"
#include "support/text.h"

typedef struct CodeChecker {
  Arena *arena;
  const Machine *machine;
  const Function *function;
  Flow flow;
  FindingList findings;
  Errata errata;
  // The block's latest wait on each counter, while no operation on that counter has followed it.
  const Instruction *open_wait[COUNTER_COUNT];
  // Rule C7: an LDS-DMA that may be all that has been written to LDS, and has seen no wait.
  const Instruction *first_dma;
  bool lds_filled;
} CodeChecker;

// On gfx12.
static const char *unmodelled_state(const Instruction *instruction) {
  // STATUS, STATE_PRIV, EXCP_FLAG_PRIV and EXCP_FLAG_USER
  const uint64_t set_by_work_in_flight = 1 << 2 | 1 << 4 | 1 << 17 | 1 << 18;
  if (instruction->opcode->actors & BY_GETREG &&
      set_by_work_in_flight >> instruction_hardware_field(instruction).id & 1)
    return "it reads state that unfinished instructions may still change";
  if (scheduling_mode_set(instruction) == SCHEDULING_UNKNOWN)
    return "the scheduling mode that it sets is unknown";
  return NULL;
}

const char *check_unmodelled(const Machine *machine, const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (opcode_has(opcode, TRAIT_CALL))
    return "the code that it calls is not followed";
  if (opcode_has(opcode, TRAIT_UNMODELLED))
    return "its operands do not tell all that it does";
  if (opcode->flags & (FLAG_OTHER_COUNTERS | FLAG_IMAGE))
    return "it may count on a counter that is not followed";
  if (opcode->kind == KIND_MATRIX && !machine_matrix_passes(machine, instruction))
    return "its timing on this processor is unknown";
  if (instruction_reaches_gds(instruction))
    return "it reads its data late, under a counter that is not followed";
  if (machine->wait_encoding == WAITS_GFX11 && opcode->kind == KIND_GLOBAL &&
      wait_counters_raised(WAITS_GFX11, opcode, true) >> COUNTER_LDS & 1)
    return "AMD's guide lets it overtake LDS accesses, and LLVM does not";
  return machine->wait_encoding == WAITS_GFX12 ? unmodelled_state(instruction) : NULL;
}

uint32_t findings_count(FindingList findings, Severity severity) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < findings.count; i++)
    count += findings.items[i].severity == severity;
  return count;
}

// Such as "'s_nop 15', 's_nop 2'".
static const char *quote_needs(const CodeChecker *checker, Needs needs) {
  StringList statements = needs_print(checker->arena, checker->machine->wait_encoding, needs);
  if (needs.vector_gaps > 1)
    return arena_format(checker->arena, "%u times 'v_nop'", needs.vector_gaps);
  Text text = {.arena = checker->arena};
  for (uint32_t i = 0; i < statements.count; i++)
    text_print(&text, "%s'%s'", i ? ", " : "", statements.items[i]);
  return text_string(&text);
}

static const char *insertion(const CodeChecker *checker, const char *what,
                             const Instruction *below) {
  return arena_format(checker->arena, "insert %s before line %u", what, below->location.line);
}

static const char *describe_hazard(const CodeChecker *checker, Hazard hazard) {
  uint32_t line = hazard.producer->location.line;
  if (hazard.cure)
    return arena_format(checker->arena, "no wait on a dependency counter follows line %u", line);
  if (hazard.rule->relation == RELATION_IN_FLIGHT)
    return arena_format(checker->arena, "overwrites a source of line %u, which may be replayed",
                        line);
  bool by_vector = hazard_cure(checker->flow.hazards, hazard).vector_gaps;
  return arena_format(checker->arena, "%u %s%s of %u after line %u%s", hazard.present,
                      by_vector ? "VALU instruction" : "wait state", hazard.present == 1 ? "" : "s",
                      hazard.required, line,
                      hazard.cautious ? ", though LLVM 22 asks for fewer" : "");
}

// `doubt` says why the finding may be no fault, or is NULL.
static void report(CodeChecker *checker, Finding finding, const char *doubt) {
  // The writer of assembly keeps the order that rule R8 rests on, and does not mend its breaches.
  Mending strict_from = strcmp(finding.rule, "R8") == 0 ? MEND_CAUTIOUS : MEND_USUAL;
  if (doubt && checker->flow.mending < strict_from) {
    finding.severity = SEVERITY_WARNING;
    finding.message = arena_format(checker->arena, "%s, %s", finding.message, doubt);
  }
  APPEND(checker->arena, &checker->findings, finding);
}

static const char llvm_alone[] = "by a rule of LLVM's alone";

static const char *hazard_doubt(Hazard hazard) {
  if (hazard.backed)
    return NULL;
  if (hazard.outlasted)
    return "though the matrix pipe holds up the code between for that long";
  return hazard.rule->relation == RELATION_TRACKED ? "if XNACK is on" : llvm_alone;
}

static void report_hazard(CodeChecker *checker, const Instruction *instruction, Hazard hazard) {
  if (!hazard.rule)
    return;
  const char *cure = hazard.rule->cleared_by == BY_WORKING_VALU
                         ? "a VALU instruction other than v_nop"
                         : quote_needs(checker, hazard_cure(checker->flow.hazards, hazard));
  report(checker,
         (Finding){FINDING_HAZARD, SEVERITY_ERROR, hazard.rule->id, instruction, hazard.producer,
                   describe_hazard(checker, hazard), insertion(checker, cure, instruction),
                   hazard_authority(checker->machine, hazard)},
         hazard_doubt(hazard));
}

// `all` is what the instruction lacks, and `backed` the part of that which is surely a fault.
static void report_graded(CodeChecker *checker, const Instruction *instruction, Hazard all,
                          Hazard backed) {
  if (checker->flow.mending == MEND_BACKED) {
    report_hazard(checker, instruction, backed);
    if (all.cure == backed.cure && all.required - all.present == backed.required - backed.present)
      return;
    all.backed = false;
  }
  report_hazard(checker, instruction, all);
}

static const char *wait_mend(const CodeChecker *checker, const Instruction *instruction,
                             Counter counter, uint32_t count) {
  const Instruction *open = checker->open_wait[counter];
  Needs needs = {.wait = open ? open->wait : (WaitCounts){0}};
  wait_require(&needs.wait, counter, count);
  if (!open)
    return insertion(checker, quote_needs(checker, needs), instruction);
  return arena_format(checker->arena, "make line %u %s", open->location.line,
                      quote_needs(checker, needs));
}

static void report_wait(CodeChecker *checker, const Instruction *instruction,
                        const PendingLoads *loads, Counter counter) {
  const Instruction *load = loads->load[counter];
  bool reads = instruction_feeds(load, instruction), unordered = loads->unordered >> counter & 1;
  const char *name = counter_name(checker->machine->wait_encoding, counter);
  const char *message = arena_format(
      checker->arena, "%s the result of line %u, which may not have arrived: it needs %s(%u)%s",
      reads ? "reads" : "overwrites", load->location.line, name, loads->wait.count[counter],
      unordered ? ", as results may arrive out of order" : "");
  const char *in_order_rule = reads ? "C1" : "C3", *rule = unordered ? "C5" : in_order_rule;
  if (load->opcode->properties & PROPERTY_WRITE_BACK) {
    rule = "C8";
    message = arena_format(checker->arena,
                           "stores before the write-back of line %u has ended: it needs %s(%u)",
                           load->location.line, name, loads->wait.count[counter]);
  }
  bool backed = loads->backed >> counter & 1;
  const char *doubt = loads->crowded_out >> counter & 1
                          ? "though more operations have followed than the counter can hold"
                          : llvm_alone;
  report(checker,
         (Finding){FINDING_WAIT, SEVERITY_ERROR, rule, instruction, load, message,
                   wait_mend(checker, instruction, counter, loads->wait.count[counter]),
                   backed ? AUTHORITY_GUIDE : AUTHORITY_LLVM},
         backed ? NULL : doubt);
}

static void report_lack(CodeChecker *checker, const Instruction *instruction, const Lack *lack) {
  for (Counter counter = 0; lack->loads.wait.counters >> counter; counter++)
    if (wait_has(lack->loads.wait, counter))
      report_wait(checker, instruction, &lack->loads, counter);
  report_graded(checker, instruction, lack->padding, lack->backed);
  report_graded(checker, instruction, lack->dependency, lack->backed_dependency);
  report_hazard(checker, instruction, lack->replay);
  check_errata(checker->arena, &checker->errata, instruction, &checker->findings);
  const char *doubt = check_unmodelled(checker->machine, instruction);
  if (doubt)
    APPEND(checker->arena, &checker->findings,
           (Finding){FINDING_UNMODELLED, SEVERITY_WARNING, .instruction = instruction,
                     .message = arena_format(checker->arena, "not fully checked: %s", doubt)});
}

// Returns whether there is one; the check then goes on behind what is enough.
static bool report_excess(CodeChecker *checker, uint32_t block, uint32_t index) {
  Needs enough;
  if (!check_excess(&checker->flow, checker->function, block, index, &enough))
    return false;
  const Instruction *instruction = &checker->function->instructions.items[index];
  uint32_t line = instruction->location.line;
  const char *less = quote_needs(checker, enough);
  APPEND(checker->arena, &checker->findings,
         (Finding){FINDING_EXCESS, SEVERITY_NOTE, .instruction = instruction,
                   .message = *less ? "stronger than needed" : "not needed",
                   .mend = *less ? arena_format(checker->arena, "make line %u %s", line, less)
                                 : arena_format(checker->arena, "delete line %u", line)});
  flow_supply(&checker->flow, enough);
  return true;
}

static void report_dma(CodeChecker *checker, const Instruction *read, const Instruction *dma,
                       const char *where) {
  const char *wait = quote_needs(checker, (Needs){.wait.counters = 1 << COUNTER_LOAD});
  APPEND(checker->arena, &checker->findings,
         (Finding){FINDING_WAIT, SEVERITY_WARNING, "C7", read, dma,
                   arena_format(checker->arena,
                                "reads LDS, and nothing %s waits for the LDS-DMA of line %u", where,
                                dma->location.line),
                   insertion(checker, wait, read), AUTHORITY_GUIDE});
}

static bool is_dma(const Instruction *instruction) {
  return opcode_has(instruction->opcode, TRAIT_LDS_DMA) &&
         !(instruction->opcode->flags & FLAG_OTHER_COUNTERS);
}

static bool reads_lds(const Instruction *instruction) {
  return instruction->opcode->classes & CLASS_DS_READ;
}

// Assembly does not say which bytes a lane reads, so rule C7 is judged only where no wait could
// serve it: above the first one, and in a loop that has none.
static void check_first_dma(CodeChecker *checker, const Instruction *instruction) {
  if (checker->lds_filled)
    return;
  if (checker->first_dma && reads_lds(instruction))
    report_dma(checker, instruction, checker->first_dma, "above it");
  checker->lds_filled =
      instruction->opcode->classes & CLASS_DS_WRITE ||
      (checker->first_dma && (reads_lds(instruction) || wait_has(instruction->wait, COUNTER_LOAD)));
  if (!checker->first_dma && is_dma(instruction))
    checker->first_dma = instruction;
}

static void check_loop_dma(CodeChecker *checker, const Loop *loop) {
  const Instruction *dma = NULL, *read = NULL;
  for (uint32_t b = 0; b < loop->blocks.count; b++) {
    const Block *block = &checker->function->blocks.items[loop->blocks.items[b]];
    for (uint32_t i = block->first; i < block->end; i++) {
      const Instruction *instruction = &checker->function->instructions.items[i];
      if (wait_has(instruction->wait, COUNTER_LOAD))
        return;
      dma = !dma && is_dma(instruction) ? instruction : dma;
      read = !read && reads_lds(instruction) ? instruction : read;
    }
  }
  if (dma && read)
    report_dma(checker, read, dma, "in the loop");
}

static void track_waits(CodeChecker *checker, const Instruction *instruction) {
  Kind kind = instruction->opcode->kind;
  if (kind == KIND_LDS || kind == KIND_GLOBAL || kind == KIND_SCALAR_MEMORY)
    memset((void *)checker->open_wait, 0, sizeof checker->open_wait);
  for (Counter counter = 0; instruction->wait.counters >> counter; counter++)
    if (wait_has(instruction->wait, counter))
      checker->open_wait[counter] = instruction;
}

static void check_block(CodeChecker *checker, uint32_t b, bool excess) {
  const Function *function = checker->function;
  const Block *block = &function->blocks.items[b];
  const Loop *loop = block->loop == NONE ? NULL : &function->loops.items[block->loop];
  if (loop && loop->header == b && loop->innermost)
    check_loop_dma(checker, loop);
  flow_restore(&checker->flow, checker->flow.entries[b]);
  memset((void *)checker->open_wait, 0, sizeof checker->open_wait);
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    check_first_dma(checker, instruction);
    if (excess && report_excess(checker, b, i))
      continue;
    Lack lack = flow_step(&checker->flow, instruction);
    report_lack(checker, instruction, &lack);
    track_waits(checker, instruction);
  }
}

static void check_blocks(CodeChecker *checker, uint32_t options) {
  for (uint32_t b = 0; b < checker->function->blocks.count; b++)
    check_block(checker, b, options & CHECK_EXCESS);
}

uint32_t check_grading(const Assembly *assembly) {
  return CHECK_GRADED | (strstr(assembly->target_id, ":xnack+") ? CHECK_XNACK_ON : 0);
}

static FindingList refuse_unread(Arena *arena, const Function *function) {
  Finding finding = {FINDING_UNMODELLED, SEVERITY_ERROR,
                     .message =
                         arena_format(arena,
                                      "not checked: %u of its %u instructions are not "
                                      "understood; is the processor right?",
                                      function_unread(function), function->instructions.count)};
  return (FindingList){COPY(arena, Finding, &finding, 1), 1, 1};
}

FindingList check_function(Arena *arena, const Machine *machine, const Function *function,
                           uint32_t options) {
  if (options & CHECK_GRADED && function_unread(function))
    return refuse_unread(arena, function);
  Arena *scratch = arena_scratch(arena);
  Mending mending = options & CHECK_GRADED ? MEND_BACKED : MEND_USUAL;
  CodeChecker start = {arena, machine, function,
                       .flow = flow_create(scratch, machine, function,
                                           options & CHECK_CAUTIOUS ? MEND_CAUTIOUS : mending),
                       .errata = errata_of(machine, function)};
  if (options & CHECK_XNACK_ON)
    hazards_assume_xnack(start.flow.hazards);
  flow_settle(&start.flow, function);
  CodeChecker checker = start;
  check_blocks(&checker, options);
  // Telling paths apart takes longer, and can only clear code that has an error.
  if (options & CHECK_GRADED && findings_count(checker.findings, SEVERITY_ERROR) &&
      flow_settle_feasible(&start.flow, function)) {
    checker = start;
    check_blocks(&checker, options);
  }
  arena_destroy(scratch);
  return checker.findings;
}

const Instruction *check_missing_wait(Arena *arena, const Machine *machine,
                                      const Function *function) {
  FindingList findings = check_function(arena, machine, function, CHECK_GRADED);
  for (uint32_t i = 0; i < findings.count; i++)
    if (findings.items[i].kind == FINDING_WAIT && findings.items[i].severity == SEVERITY_ERROR)
      return findings.items[i].instruction;
  return NULL;
}

// Lines differ between two files, so a finding is known by its rule and its instruction.
static const char *identity_of(Arena *arena, const Finding *finding) {
  return arena_format(arena, "%s %d %s", finding->rule, finding->severity,
                      instruction_describe(arena, finding->instruction));
}

// Rule C7 names whichever read comes first, and an edit may change that.
static bool is_comparable(const Finding *finding) {
  return finding->rule && strcmp(finding->rule, "C7") != 0;
}

const bool *findings_raise_new(Arena *arena, FindingList findings, FindingList original) {
  Names known = {.arena = arena};
  bool *is_new = NEW(arena, bool, findings.count);
  for (uint32_t i = 0; i < original.count; i++)
    if (is_comparable(&original.items[i])) {
      const char *identity = identity_of(arena, &original.items[i]);
      uint32_t count = names_find(&known, identity);
      names_set(&known, identity, count == NONE ? 1 : count + 1);
    }
  for (uint32_t i = 0; i < findings.count; i++) {
    if (!is_comparable(&findings.items[i]))
      continue;
    const char *identity = identity_of(arena, &findings.items[i]);
    uint32_t count = names_find(&known, identity);
    is_new[i] = !count || count == NONE;
    if (is_new[i])
      findings.items[i].severity = SEVERITY_ERROR;
    else
      names_set(&known, identity, count - 1);
  }
  return is_new;
}

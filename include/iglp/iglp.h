/* iglp, an instruction scheduler, as a C library. docs/c-api.md is its guide.
 *
 * A context owns all that is made through it. One thread at a time may use a context; different
 * contexts share nothing. Nodes are a region's instructions, numbered from 0 in their input order.
 * A query with an index out of range returns NULL, 0 or false, and so does one with an enumerator
 * that the library does not know. Later versions may add enumerators. */
#ifndef IGLP_IGLP_H
#define IGLP_IGLP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct iglp_context iglp_context;
typedef struct iglp_builder iglp_builder;
typedef struct iglp_region iglp_region;
typedef struct iglp_plan iglp_plan;
typedef struct iglp_trial iglp_trial;
typedef struct iglp_result iglp_result;
typedef struct iglp_timeline iglp_timeline;
typedef struct iglp_access iglp_access;

typedef enum iglp_status {
  IGLP_OK,
  IGLP_BAD_INPUT, /* the context's diagnostics say why */
  IGLP_OUT_OF_MEMORY
} iglp_status;

/* The mask bits of sched_barrier and sched_group_barrier. */
enum {
  IGLP_ALU = 0x1,
  IGLP_VALU = 0x2,
  IGLP_SALU = 0x4,
  IGLP_MFMA = 0x8,
  IGLP_VMEM = 0x10,
  IGLP_VMEM_READ = 0x20,
  IGLP_VMEM_WRITE = 0x40,
  IGLP_DS = 0x80,
  IGLP_DS_READ = 0x100,
  IGLP_DS_WRITE = 0x200,
  IGLP_TRANS = 0x400,
  IGLP_LDS_DMA = 0x800
};

/* Contexts */

/* NULL when memory is exhausted. */
iglp_context *iglp_context_create(void);
void iglp_context_destroy(iglp_context *context);

typedef struct iglp_diagnostic {
  bool is_error;
  const char *file;      /* NULL where unknown */
  uint32_t line, column; /* from 1; 0 where unknown */
  const char *message;
  const char *text; /* all of it, as "file:line:column: error: message" */
} iglp_diagnostic;

/* Those of the latest call that returned a status. They last until the next such call. */
const iglp_diagnostic *iglp_diagnostic_at(const iglp_context *context, uint32_t index);

/* Sets one of the tool's options, named without its dashes: strategy, pipeline, pipeline-file,
 * solver, machine, effort or force-pipeline. A NULL value clears it. The first three replace one
 * another, and a strategy of your own. iglp_schedule checks the values. */
iglp_status iglp_set_option(iglp_context *context, const char *name, const char *value);

/* Regions */

/* Reads .dag text. `origin` names it in diagnostics. `*regions` is a list that ends with NULL. */
iglp_status iglp_read(iglp_context *context, const char *text, size_t length, const char *origin,
                      const iglp_region *const **regions);
/* The region as .dag text. */
iglp_status iglp_write(iglp_context *context, const iglp_region *region, const char **text);

uint32_t iglp_region_size(const iglp_region *region);
/* In upper case, such as "DS_READ_B128". */
const char *iglp_region_opcode(const iglp_region *region, uint32_t node);
/* The mask bits that the node matches. */
uint32_t iglp_region_classes(const iglp_region *region, uint32_t node);

/* The nodes on which this one depends directly, and those that depend directly on it, in rising
 * order. Dependences lie within one trip of a loop. Some that follow from others are left out. */
const uint32_t *iglp_region_predecessors(const iglp_region *region, uint32_t node, uint32_t *count);
const uint32_t *iglp_region_successors(const iglp_region *region, uint32_t node, uint32_t *count);

typedef enum iglp_dependence {
  IGLP_DEPENDENCE_NONE,
  IGLP_DEPENDENCE_DATA,   /* `to` reads a register that `from` writes */
  IGLP_DEPENDENCE_ANTI,   /* `to` writes a register that `from` reads */
  IGLP_DEPENDENCE_OUTPUT, /* both write one */
  IGLP_DEPENDENCE_ORDER   /* memory, a wait, or an edge that was asked for */
} iglp_dependence;

/* Why `to` depends directly on `from`. Where there are several reasons, it gives one. */
iglp_dependence iglp_region_dependence(const iglp_region *region, uint32_t from, uint32_t to);

/* Memory descriptors. They are constant, and belong to no context. */

/* The descriptor of the node's width, or of the next wider one. NULL unless the node is an LDS or a
 * vector memory instruction. */
const iglp_access *iglp_region_access(const iglp_region *region, uint32_t node);
/* The widest one whose block is within `bytes`, or NULL. `mask` is one of IGLP_DS_READ,
 * IGLP_DS_WRITE, IGLP_VMEM_READ and IGLP_VMEM_WRITE. With `strides`, in bytes, two-block forms
 * count too, and an LDS form's offset unit must divide each stride. */
const iglp_access *iglp_access_select(uint32_t mask, uint32_t bytes, const uint32_t *strides,
                                      uint32_t stride_count);
/* The CDNA mnemonic, such as "ds_read2_b64", which stands for the other spellings. */
const char *iglp_access_name(const iglp_access *access);

typedef enum iglp_access_property {
  IGLP_ACCESS_BYTES,       /* that a lane moves */
  IGLP_ACCESS_BLOCK_BYTES, /* that lie together: all of them, or half */
  IGLP_ACCESS_OFFSET_UNIT, /* in bytes, of an LDS form's offsets */
  IGLP_ACCESS_ISSUE_SLOTS
} iglp_access_property;

uint32_t iglp_access_get(const iglp_access *access, iglp_access_property property);

/* Building a region. iglp_builder_finish reports the mistakes of all the calls before it, as if
 * each were a line of the file "<builder>", and iglp_builder_create the first. */

typedef enum iglp_operand_kind {
  IGLP_VGPR,
  IGLP_AGPR,
  IGLP_SGPR,
  IGLP_IMMEDIATE,
  /* A region may have these too, but a builder refuses them. */
  IGLP_VGPR_OR_AGPR,
  IGLP_SPECIAL_REGISTER, /* such as SCC; VCC, M0 and EXEC are SGPRs */
  IGLP_OTHER_OPERAND     /* such as a symbol */
} iglp_operand_kind;

typedef struct iglp_operand {
  iglp_operand_kind kind;
  int64_t value;  /* the immediate, or a number of your choice that names a virtual register */
  uint32_t width; /* of a register, in units of 32 bits */
} iglp_operand;

/* NULL when memory is exhausted, which the calls below accept. */
iglp_builder *iglp_builder_create(iglp_context *context, const char *cpu, bool loop);
/* The first `result_count` operands are written, and the others read. Returns the node. */
uint32_t iglp_builder_instruction(iglp_builder *builder, const char *opcode,
                                  const iglp_operand *operands, uint32_t operand_count,
                                  uint32_t result_count);
/* Keeps `to` below `from`, beyond what registers and memory demand. */
void iglp_builder_edge(iglp_builder *builder, uint32_t from, uint32_t to);
/* The three hints, each below the instructions added so far. */
void iglp_builder_sched_barrier(iglp_builder *builder, uint32_t mask);
void iglp_builder_sched_group_barrier(iglp_builder *builder, uint32_t mask, int32_t size,
                                      int32_t sync_id);
void iglp_builder_iglp_opt(iglp_builder *builder, uint32_t strategy);
/* One directive of the .dag format, such as ".disjoint 0 3". A node's label is its number. */
void iglp_builder_directive(iglp_builder *builder, const char *line);
/* Ends the builder, whatever the status. */
iglp_status iglp_builder_finish(iglp_builder *builder, const iglp_region **region);

/* The operands of a region's nodes, results first */

enum { IGLP_OPERAND_READ = 0x1, IGLP_OPERAND_WRITTEN = 0x2, IGLP_OPERAND_IMPLICIT = 0x4 };

uint32_t iglp_region_operand_count(const iglp_region *region, uint32_t node);
/* Fills in `operand`, and returns its IGLP_OPERAND_ bits. The region numbers all 32-bit registers
 * in its own way: two operands overlap if their ranges from `value` to `value + width - 1` do. */
uint32_t iglp_region_operand(const iglp_region *region, uint32_t node, uint32_t index,
                             iglp_operand *operand);

/* Strategies of your own */

/* Appends groups to the plan. Returns NULL, or the reason why it declines the region. */
typedef const char *iglp_strategy(iglp_plan *plan, const iglp_region *region, void *data);
/* Whether `node` may join the group on trial. A solver may ask many times, in any order. */
typedef bool iglp_rule(const iglp_trial *trial, uint32_t node, void *data);

/* Replaces the options strategy, pipeline and pipeline-file. */
iglp_status iglp_set_strategy(iglp_context *context, const char *name, iglp_strategy *strategy,
                              void *data);

#define IGLP_UNLIMITED UINT32_MAX

/* Appends a group of at most `size` nodes to the pipeline `sync_id`, and returns its index. */
uint32_t iglp_plan_add_group(iglp_plan *plan, uint32_t mask, uint32_t size, int32_t sync_id);
/* Adds a rule to the latest group. `data` must last until iglp_schedule returns. */
void iglp_plan_add_rule(iglp_plan *plan, iglp_rule *rule, void *data);
/* Whether `from` must come before `to`, by a chain of dependences. */
bool iglp_plan_reaches(iglp_plan *plan, uint32_t from, uint32_t to);
/* The timeline of the region's input order. It lasts until iglp_schedule returns. NULL when memory
 * is exhausted, which its queries accept. */
const iglp_timeline *iglp_plan_timeline(iglp_plan *plan);

uint32_t iglp_trial_group(const iglp_trial *trial);
/* The nodes that a group holds so far. */
const uint32_t *iglp_trial_members(const iglp_trial *trial, uint32_t group, uint32_t *count);
/* Whether `from` must come before `to`, by a dependence or by the placements so far. */
bool iglp_trial_reaches(const iglp_trial *trial, uint32_t from, uint32_t to);

/* Scheduling */

/* An unmet hint is no failure: the verdicts tell of it. */
iglp_status iglp_schedule(iglp_context *context, const iglp_region *region, iglp_result **result);
/* Optional: it frees a result before its context ends. */
void iglp_result_destroy(iglp_result *result);

/* Every node once, in the order of issue. */
const uint32_t *iglp_result_order(const iglp_result *result);
/* Modelled, for the old order and the new; in a loop, those of one trip. */
uint32_t iglp_result_clocks_before(const iglp_result *result);
uint32_t iglp_result_clocks_after(const iglp_result *result);
uint32_t iglp_result_group_count(const iglp_result *result);
const uint32_t *iglp_result_members(const iglp_result *result, uint32_t group, uint32_t *count);

typedef enum iglp_outcome { IGLP_MET, IGLP_PARTLY_MET, IGLP_NOT_APPLIED } iglp_outcome;

typedef struct iglp_verdict {
  iglp_outcome outcome;
  uint64_t requested, achieved; /* slots of its groups; of a barrier, the instructions it holds */
  const char *text;             /* one sentence, with the subject and the cause */
} iglp_verdict;

/* One for each sched_barrier, sync id, strategy and pipeline. */
const iglp_verdict *iglp_result_verdict_at(const iglp_result *result, uint32_t index);

/* Timelines: one order of a region, run through the model of its machine */

/* `order` lists each of the region's `count` nodes once, and must respect the dependences. NULL
 * stands for the input order. Of the options, only `machine` has a bearing. */
iglp_status iglp_timeline_create(iglp_context *context, const iglp_region *region,
                                 const uint32_t *order, uint32_t count, iglp_timeline **timeline);
/* Optional: it frees a timeline before its context ends. */
void iglp_timeline_destroy(iglp_timeline *timeline);

/* In a loop, clocks are those of one trip. */
typedef enum iglp_timeline_property {
  IGLP_TIMELINE_CLOCKS,
  IGLP_TIMELINE_BOUND, /* clocks that no order of the region can beat */
  /* Pressure: the most 32-bit registers that are live at once. */
  IGLP_TIMELINE_VGPRS,
  IGLP_TIMELINE_AGPRS,
  IGLP_TIMELINE_VECTOR_REGISTERS, /* both together, with the values that may be in either */
  IGLP_TIMELINE_SGPRS
} iglp_timeline_property;

uint32_t iglp_timeline_get(const iglp_timeline *timeline, iglp_timeline_property property);

/* In clocks. All but the first are those of an idle machine, and so the same in every order. */
typedef enum iglp_node_property {
  IGLP_NODE_START,     /* when it issues, from the start of the region */
  IGLP_NODE_ISSUE,     /* for which it holds the wave */
  IGLP_NODE_OCCUPANCY, /* for which it holds its unit, other waves' shares included */
  IGLP_NODE_LATENCY    /* from its issue until it is complete */
} iglp_node_property;

uint32_t iglp_timeline_node(const iglp_timeline *timeline, uint32_t node,
                            iglp_node_property property);
/* The fewest clocks from the issue of `from` to that of `to`, wait states included. 0 unless `to`
 * depends directly on `from`. */
uint32_t iglp_timeline_distance(const iglp_timeline *timeline, uint32_t from, uint32_t to);
/* The waits and nops that must stand in front of the node for its registers' sake, as assembly with
 * a newline after each; "" if there are none. docs/c-api.md says what they leave to the caller. */
const char *iglp_timeline_padding(const iglp_timeline *timeline, uint32_t node);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif

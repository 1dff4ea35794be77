// Every figure of the search that was tuned rather than derived, each with its reason.
#ifndef IGLP_SCHEDULE_HEURISTICS_H
#define IGLP_SCHEDULE_HEURISTICS_H

#include <stdbool.h>
#include <stdint.h>

// The model's memory figures are rough, so each order is also judged with memory slower and
// quicker. It then keeps a margin wherever that is free, and hides no work under a stall that may
// not be.
typedef enum Pace { PACE_USUAL, PACE_SLOW, PACE_QUICK, PACE_COUNT } Pace;

// The work that each instruction of a region gets, and the length of a trip past which it gets
// less. The unit of work is what the estimator takes to issue one instruction of a lone wave.
typedef struct Allowance {
  uint32_t work, trip;
} Allowance;

// A candidate's price is its deadline, plus these multiples of the clocks that it would waste.
typedef struct Penalties {
  int32_t stall;       // for which the wave stands still
  int32_t matrix_idle; // for which it keeps a ready matrix instruction from the pipe
} Penalties;

// How one round builds its order.
typedef struct Round {
  Pace pace;
  Penalties penalties;
  int32_t lead_percent; // of a load's latency, that it should have before the region ends
  uint32_t shuffle;     // positions by which a node's rank may be moved
  bool from_leanest;
} Round;

typedef struct Heuristics {
  // How much work a region gets.
  Allowance for_hints, for_auto;
  uint32_t refining_share, retry_share, start_share, building_share, lone_share, assignment_share,
      final_share;
  uint32_t shared_factor, round_work, move_work, window_move_work, model_work;
  int32_t negligible_share, exhausted_share;
  uint32_t context, outer_rarity, skipped_rarity;

  // How an order is judged.
  struct {
    uint32_t percent; // of the usual latencies and LDS service time
    int32_t weight;   // how often it is taken to be the truth
  } paces[PACE_COUNT];
  int32_t lone_weight;
  int32_t spare_share, most_spare_vector_registers, least_spare_registers;
  int32_t noticeable_percent, contender_percent, real_gain_share, narrow_gain_share;

  // How a round builds its order.
  Round first_rounds[4];
  int32_t stall_penalties[5], idle_penalties[5];
  int32_t lead_step_percent;
  uint32_t lead_steps, shuffle_bits, slow_one_in, leanest_one_in, looks;

  // How the best order is polished.
  uint32_t longest_move_bits, anywhere_one_in, neighbourhood;

  // How it is swept.
  uint32_t long_move_share, narrowest_window, window_widths, window_tail, window_moves, heat;
  int32_t slack_margin, crowding_share, straying_share;

  // How a loop is rotated.
  uint32_t held_share, cut_share, usual_cuts, rotated_percent, least_deferred_share, covering_cuts,
      staged_cuts, cut_gap_share;
  int32_t rotation_margin, rotation_gain_share;
  // How many instructions early a renamed result would like its registers to be free.
  uint32_t load_lead, result_lead;

  // What is tried when a function does not fit its registers.
  int32_t margin_step, longest_margin_step;
  int tightenings;
  uint32_t most_proposals;
  int32_t roomy_percent, full_percent, untried_percent, doubt_share;
} Heuristics;

static const Heuristics heuristics = {
    // A hint should be nearly free; `auto` may take as long again as LLVM does.
    .for_hints = {4000, 512},
    .for_auto = {10000, 700},
    // A share is the number that the work is divided by. After allocation most moves are barred.
    .refining_share = 4,
    // A region that must give up registers starts from the order that it had.
    .retry_share = 3,
    // The source's order and LLVM's each get a short search, since either may be the better start.
    .start_share = 8,
    // So does each way to fill a pipeline's slots.
    .assignment_share = 10,
    // Rounds find the outline of an order quickly, and most of what is left to gain takes moves.
    .building_share = 3,
    // Where waves share a SIMD, the rounds get half of that, and the first moves go by a lone wave.
    .lone_share = 4,
    // They take many times as long to time, and no window can do it, so they get more work.
    // A region longer than `for_auto.trip` does not, since more work gains it next to nothing.
    .shared_factor = 2,
    // The groups of the way that wins leave less to search than `auto` has.
    .final_share = 2,
    // As measured: building an order, for each instruction; making a move, anywhere or in a window;
    // the model's own issue.
    .round_work = 120,
    .move_work = 60,
    .window_move_work = 24,
    .model_work = 4,
    // An order that is this near the work of its busiest unit ends the search.
    .negligible_share = 200,
    // A loop that the compiler has brought this near is not searched at all.
    .exhausted_share = 64,
    // Instructions timed on each side of a region. They take longer than a global load does.
    .context = 128,
    // The work is halved so often for an outer loop, and for a block that most trips skip.
    .outer_rarity = 2,
    .skipped_rarity = 3,

    // The usual figures decide, and the others break near ties.
    .paces = {[PACE_USUAL] = {100, 6}, [PACE_SLOW] = {200, 1}, [PACE_QUICK] = {25, 1}},
    // Beside those, where waves share a SIMD. Their clocks are two to four times a lone wave's.
    .lone_weight = 12,
    // The allocator cannot pack tuples perfectly. Its losses grow only a little with the AGPRs.
    .spare_share = 16,
    .most_spare_vector_registers = 24,
    // Where the leanest order leaves fewer, another wave is not worth a search and a trial.
    .least_spare_registers = 4,
    // A smaller difference in clocks is within the model's error.
    .noticeable_percent = 3,
    // The estimate seldom misranks two orders that are further apart.
    .contender_percent = 4,
    // Where waves share a SIMD, a smaller share of the clocks is seldom still gained in final code.
    .real_gain_share = 200,
    // There LLVM's last scheduler may gain as much as this share, so it gets its turn.
    .narrow_gain_share = 12,

    // Even a short search covers both starts, both kinds of penalty, and two paces.
    .first_rounds = {{PACE_USUAL, {1024, 1024}, 100, 0, true},
                     {PACE_USUAL, {16, 4}, 100, 0, false},
                     {PACE_USUAL, {1024, 1024}, 50, 0, false},
                     {PACE_SLOW, {1024, 1024}, 100, 0, true}},
    // Per wasted clock: from never stalling if anything else is ready, to going by deadlines alone.
    .stall_penalties = {1024, 64, 16, 16, 4},
    .idle_penalties = {1024, 16, 4, 4, 1},
    // An order that is built for slow memory wins half as often, and one for quick memory seldom.
    .slow_one_in = 5,
    // A load gets 0% to 150% of its latency before the region ends, for the next trip's sake.
    .lead_step_percent = 50,
    .lead_steps = 4,
    // Half of the rounds move each rank by up to 64 places, to break ties differently.
    .shuffle_bits = 7,
    // The best order so far is the better start, but may have no registers left to move anything.
    .leanest_one_in = 4,
    // Each look for a candidate that is not held up asks the model once more for every unit.
    .looks = 3,

    // Moves of up to 64 places, short ones the most often. Longer ones are for the rounds to find.
    .longest_move_bits = 6,
    // Most moves start within a few places of a stall. The rest keep the order from getting stuck.
    .anywhere_one_in = 4,
    .neighbourhood = 4,

    // Moves that are timed on the whole trip get this share, and windows the rest.
    .long_move_share = 4,
    // Windows of 8, 16, 32 or 64 instructions.
    .narrowest_window = 8,
    .window_widths = 4,
    // Instructions timed below a window. They take about as long as an MFMA's result does.
    .window_tail = 12,
    // More moves in one window gain less than another sweep does.
    .window_moves = 12,
    // At first a move may lose up to 8 clocks, each of which costs 32. In the end it may lose none.
    .heat = 256,
    // An access should have about an LDS read's time to spare. A clock of that is worth a quarter.
    .slack_margin = 64,
    .crowding_share = 4,
    // A sweep that ends further than this share above the best order goes back to it.
    .straying_share = 100,

    // Each cut needs a few rounds to show its worth: first with its products held, then without.
    .held_share = 64,
    .cut_share = 16,
    // More cuts than these share the work of as many.
    .usual_cuts = 4,
    // A rotated loop then starts from a good order.
    .rotated_percent = 70,
    // Values of several widths cross the back edge, which the allocator packs badly among AGPRs.
    .rotation_margin = 40,
    // Fewer products than this share of a trip's do not cover a barrier and the first reads.
    .least_deferred_share = 16,
    .covering_cuts = 3,
    // A softmax is cut at its end, and at each quarter above that.
    .staged_cuts = 4,
    // Cuts that are nearer than this share of the trip's instructions give much the same.
    .cut_gap_share = 16,
    // It doubles the loop's code, so it must gain this share of the clocks.
    .rotation_gain_share = 64,
    // An LDS read takes about as long as so many instructions of a loop with products.
    .load_lead = 24,
    // Other results need only to pass a few neighbours.
    .result_lead = 8,

    // Registers to give up at each try: they are handed out in blocks of eight.
    .margin_step = 8,
    // After a trial that spills, as many as it spilled. More than these would leave no search.
    .longest_margin_step = 24,
    // Each try searches the crowded regions again, and each proposal runs the allocator too.
    .tightenings = 2,
    .most_proposals = 3,
    // With a quarter of the VGPRs to spare, the allocator needs no places suggested.
    .roomy_percent = 75,
    // Beside AGPRs it needs them later, since it can move a value from one kind to the other.
    .full_percent = 85,
    // With half of every kind to spare, it needs no trial, which costs a small function the most.
    .untried_percent = 50,
    // LLVM's own code needs a trial only if it would have more waves with this share less pressure.
    .doubt_share = 8,
};

#endif

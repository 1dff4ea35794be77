// LLVM as the host of driver/compiler/host.h.
#ifndef IGLP_LLVM_PLUGIN_CODEGEN_HOST_H
#define IGLP_LLVM_PLUGIN_CODEGEN_HOST_H

extern "C" {
#include "driver/compiler/compile.h"
#include "isa/llvm.h"
#include "support/child.h"
}
// LLVM has an opcode and enumerators of these names.
#undef COPY
constexpr uint32_t no_index = NONE;
#undef NONE

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/Function.h>

#include <array>
#include <map>
#include <optional>
#include <vector>

namespace llvm {
class AAResults;
class LiveIntervals;
class MCInstrInfo;
} // namespace llvm

namespace iglp {

struct Cells {
  uint32_t first, count;
  bool half; // 16 bits of one cell
};

// AMDGPU's own headers are not installed, so its opcodes and register classes are found by name.
class Names {
public:
  explicit Names(const llvm::MachineFunction &function);

  // Of an operation that has an operation_name.
  unsigned opcode(Operation operation) const { return opcodes[operation]; }
  // 0 if there is no such form.
  unsigned agpr_form(unsigned opcode) const { return agpr_forms.lookup(opcode); }
  const llvm::TargetRegisterClass *agpr_class(unsigned bits) const {
    return agpr_classes.lookup(bits);
  }
  const llvm::TargetRegisterClass *register_class(llvm::StringRef name) const {
    return classes.lookup(name);
  }

  const char *unexpected_opcode;                 // as in Subject
  mutable llvm::DenseMap<unsigned, Cells> cells; // of the physical registers met so far

private:
  std::array<unsigned, OP_COUNT> opcodes;
  llvm::DenseMap<unsigned, unsigned> agpr_forms;
  llvm::DenseMap<unsigned, const llvm::TargetRegisterClass *> agpr_classes;
  llvm::StringMap<const llvm::TargetRegisterClass *> classes;
};

using LaneValues = llvm::SmallVector<llvm::APInt, 0>;

// What is kept of one function from pass to pass.
struct Memory {
  llvm::DenseMap<const llvm::MachineInstr *, uint32_t> ids;
  std::vector<llvm::DebugLoc> hint_locations;
  std::optional<llvm::AttributeList> attributes;                                   // as they were
  std::map<uint32_t, llvm::DenseMap<const llvm::Value *, LaneValues>> lane_values; // by `made_up`
};

// What is kept of a module's trials.
struct Trials {
  llvm::StringMap<Footprint> footprints; // of the functions that are compiled so far
  // In a trial: the way back, and how many functions are left to compile.
  std::optional<Child> parent;
  std::optional<size_t> functions_left; // not counted yet, in a trial of the whole module
  bool whole_module = false;
};

} // namespace iglp

struct Host {
  llvm::MachineFunction &function;
  const iglp::Names &names;
  iglp::Memory &memory;
  iglp::Trials &trials;
  const Subject &subject;
  llvm::LiveIntervals *intervals; // null after register allocation
  llvm::AAResults *aliases;
  bool final; // LLVM has added its waits and nops

  // Of the latest snapshot.
  std::vector<llvm::MachineInstr *> instructions{}, hints{};
  std::vector<llvm::Register> registers{};
  // Registers that were split off one of those, with its index.
  std::vector<std::pair<uint32_t, llvm::Register>> offshoots{};
};

namespace iglp {

// No longjmp may cross a C++ frame. There, running out of memory ends as it does in LLVM's own
// code.
inline void run_out_of_memory() { llvm::report_bad_alloc_error("iglp: out of memory"); }

// names.cpp
const char *find_unexpected_opcode(const llvm::MCInstrInfo &table);
bool is_hint(const Names &names, const llvm::MachineInstr &instruction);

// snapshot.cpp
Function *snapshot(Host *host, Arena *arena, WaitEncoding encoding);
void remember_ids(Host *host);
uint32_t *recall_ids(Host *host, Arena *arena);

// addresses.cpp
bool lane_addresses(Host *host, uint32_t id, uint32_t made_up, uint64_t *addresses);

// order.cpp
void dependences(Host *host, Arena *arena, const uint32_t *ids, uint32_t count, EdgeList *edges,
                 BitMatrix *disjoint);
void reorder(Host *host, const uint32_t *ids, uint32_t count);

// replace.cpp
bool can_insert_above(const Names &names, const llvm::MachineInstr &instruction);
void replace(Host &host, const Replacement &replacement);
void erase_hints(Host *host);
void split_clusters(Host *host);
void unpin(llvm::MachineFunction &function, const Names &names);

// rotate.cpp
void rotate(Host &host, llvm::ArrayRef<Rotation> rotations);

// edit.cpp
void apply(Host *host, const EditScript *script);
void suggest_vgprs(Host *host, const uint32_t *first_vgprs);
void set_attribute(Host *host, const char *name, const char *value);
void restore_attributes(Host *host);

// inline_asm.cpp
// The statement with its operands filled in. `copy` is the snapshot's.
const char *inline_asm_text(Arena *arena, const llvm::MachineInstr &statement,
                            const Instruction &copy);
const FunctionList *assemble(Host *host, Arena *arena, const char *text);

// trial.cpp
Footprint declared_footprint(const llvm::Function &function);
Trial try_function(Host *host, Arena *arena);
Trial try_module(Trials &trials, llvm::Module &module, Arena *arena);
// After register allocation. In a trial that has no function left, this ends the process.
void record_footprint(Trials &trials, const llvm::MachineFunction &function, const Names &names,
                      uint32_t clocks);
// Ends the process, if it is a trial.
void end_trial(const Trials &trials);

// survey.cpp
struct Surveyed {
  Treatment treatment;
  std::string withdrawn;
};
// What the survey decided, for the functions that are not simply treated in full.
llvm::StringMap<Surveyed> survey(llvm::Module &module, const llvm::TargetMachine &machine,
                                 Trials &trials);

// options.cpp
// Its strings live as long as the function's module.
Subject subject_of(const llvm::Function &function, const llvm::TargetSubtargetInfo &target);
// Says that LLVM's code generator has asked for the passes.
void note_code_generator();
// Says that LLVM's optimiser has run on code for an AMD GPU.
void note_optimiser();

// remarks.cpp. Takes the compile's arena.
void report(llvm::MachineFunction &function, const Memory &memory, Compile *compile);

} // namespace iglp

#endif

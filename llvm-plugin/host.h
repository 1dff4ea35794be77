// LLVM as the host of driver/host.h.
#ifndef IGLP_LLVM_PLUGIN_HOST_H
#define IGLP_LLVM_PLUGIN_HOST_H

extern "C" {
#include "driver/compile.h"
}
// LLVM has an opcode and enumerators of these names.
#undef COPY
constexpr uint32_t no_index = NONE;
#undef NONE

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/Function.h>

#include <optional>
#include <vector>

namespace llvm {
class AAResults;
class LiveIntervals;
} // namespace llvm

namespace iglp {

// AMDGPU's own headers are not installed, so its opcodes and register classes are found by name.
class Names {
public:
  explicit Names(const llvm::MachineFunction &function);

  // 0 if there is no such form.
  unsigned agpr_form(unsigned opcode) const { return agpr_forms.lookup(opcode); }
  const llvm::TargetRegisterClass *agpr_class(unsigned bits) const {
    return agpr_classes.lookup(bits);
  }
  const llvm::TargetRegisterClass *register_class(llvm::StringRef name) const {
    return classes.lookup(name);
  }

  unsigned barrier = 0, group_barrier = 0, iglp_opt = 0;

private:
  llvm::DenseMap<unsigned, unsigned> agpr_forms;
  llvm::DenseMap<unsigned, const llvm::TargetRegisterClass *> agpr_classes;
  llvm::StringMap<const llvm::TargetRegisterClass *> classes;
};

// What is kept of one function from pass to pass.
struct Memory {
  llvm::DenseMap<const llvm::MachineInstr *, uint32_t> ids;
  std::vector<llvm::DebugLoc> hint_locations;
  std::optional<llvm::AttributeList> attributes; // as they were
};

} // namespace iglp

struct Host {
  llvm::MachineFunction &function;
  const iglp::Names &names;
  iglp::Memory &memory;
  llvm::LiveIntervals *intervals; // null after register allocation
  llvm::AAResults *aliases;

  // Of the latest snapshot.
  std::vector<llvm::MachineInstr *> instructions{}, hints{};
  std::vector<llvm::Register> registers{};
};

namespace iglp {

bool is_hint(const Names &names, const llvm::MachineInstr &instruction);

// snapshot.cpp
Function *snapshot(Host *host, Arena *arena, WaitEncoding encoding);
void remember_ids(Host *host);
uint32_t *recall_ids(Host *host, Arena *arena);

// order.cpp
void dependences(Host *host, Arena *arena, const uint32_t *ids, uint32_t count, EdgeList *edges,
                 BitMatrix *disjoint);
void reorder(Host *host, const uint32_t *ids, uint32_t count);

// markers.cpp
void erase_hints(Host *host);
void mark(Host *host, const uint32_t *ids, uint32_t count, uint32_t number);
void pin(Host *host, const uint32_t *ids, uint32_t count);
void unpin(llvm::MachineFunction &function, const Names &names);

// edit.cpp
void edit(Host *host, const Edits *edits);
void suggest_vgprs(Host *host, const uint32_t *first_vgprs);
void set_attribute(Host *host, const char *name, const char *value);
void restore_attributes(Host *host);

// options.cpp. The strings live as long as the function's module.
Options options_of(const llvm::Function &function);

// remarks.cpp. Takes the compile's arena.
void report(llvm::MachineFunction &function, const Memory &memory, Compile *compile);

} // namespace iglp

#endif

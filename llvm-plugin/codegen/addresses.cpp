// Each lane's address of an LDS access, from the IR that the access came from.
#include "host.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Operator.h>

namespace iglp {
namespace {

constexpr unsigned constant_space = 4, deepest = 64;

// Folds values for the lanes of the first wave, on a loop's first trip. Pointers become integers.
class Folder {
public:
  Folder(const Host &host, uint32_t made_up)
      : layout(host.function.getDataLayout()), lanes(host.subject.wave_size), made_up(made_up),
        known(host.memory.lane_values[made_up]) {}

  // Empty if unknown.
  LaneValues fold(const llvm::Value *value) {
    if (auto [entry, added] = known.try_emplace(value); !added || depth == deepest)
      return entry->second;
    depth++;
    LaneValues result = value->getType()->isIntOrPtrTy() ? work_out(value) : LaneValues();
    depth--;
    return known[value] = result;
  }

private:
  llvm::IntegerType *type_of(const llvm::Value *value) const {
    llvm::Type *type = value->getType();
    return llvm::cast<llvm::IntegerType>(type->isPointerTy() ? layout.getIntPtrType(type) : type);
  }

  // Lane n has `first` + n * `step`.
  LaneValues count(const llvm::Value *value, uint64_t first, uint64_t step = 0) const {
    LaneValues result;
    for (uint64_t lane = 0; lane < lanes; lane++)
      result.push_back(
          llvm::APInt(64, first + lane * step).zextOrTrunc(type_of(value)->getBitWidth()));
    return result;
  }

  LaneValues fold_offsets(const llvm::GEPOperator &access) {
    unsigned bits = layout.getIndexTypeSizeInBits(access.getType());
    llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
    llvm::APInt constant(bits, 0);
    LaneValues result = fold(access.getPointerOperand());
    if (bits != type_of(&access)->getBitWidth() ||
        !access.collectOffset(layout, bits, indices, constant))
      return {};
    for (llvm::APInt &address : result)
      address += constant;
    for (const auto &[index, scale] : indices) {
      LaneValues steps = fold(index);
      result.truncate(std::min(result.size(), steps.size()));
      for (auto [address, step] : llvm::zip(result, steps))
        address += step.sextOrTrunc(bits) * scale;
    }
    return result;
  }

  LaneValues fold_by_lane(const llvm::Instruction &instruction) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    llvm::SmallVector<LaneValues> sources;
    for (const llvm::Value *source : call ? call->args() : instruction.operands())
      if (sources.emplace_back(fold(source)).empty() || source->getType()->isPointerTy())
        return {};
    LaneValues result;
    for (uint32_t lane = 0; lane < lanes; lane++) {
      llvm::SmallVector<llvm::Constant *> operands;
      for (const LaneValues &source : sources)
        operands.push_back(llvm::ConstantInt::get(instruction.getContext(), source[lane]));
      if (call)
        operands.push_back(call->getCalledFunction());
      const auto *folded = llvm::dyn_cast_or_null<llvm::ConstantInt>(
          llvm::ConstantFoldInstOperands(&instruction, operands, layout));
      if (!folded)
        return {};
      result.push_back(folded->getValue());
    }
    return result;
  }

  LaneValues fold_intrinsic(const llvm::IntrinsicInst &call) {
    switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::amdgcn_workitem_id_x:
    case llvm::Intrinsic::amdgcn_mbcnt_hi:
    case llvm::Intrinsic::amdgcn_mbcnt_lo:
      return count(&call, 0, 1);
    case llvm::Intrinsic::amdgcn_workitem_id_y:
    case llvm::Intrinsic::amdgcn_workitem_id_z:
      return count(&call, 0);
    case llvm::Intrinsic::amdgcn_readfirstlane:
      if (LaneValues all = fold(call.getArgOperand(0)); !all.empty())
        return LaneValues(lanes, all.front());
      [[fallthrough]];
    case llvm::Intrinsic::amdgcn_workgroup_id_x:
    case llvm::Intrinsic::amdgcn_workgroup_id_y:
    case llvm::Intrinsic::amdgcn_workgroup_id_z:
      return count(&call, made_up);
    default:
      return fold_by_lane(call);
    }
  }

  LaneValues work_out(const llvm::Value *value) {
    if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(value))
      return LaneValues(lanes, number->getValue());
    if (llvm::isa<llvm::GlobalVariable, llvm::Argument>(value) && value->getType()->isPointerTy())
      return count(value, 0);
    if (const auto *access = llvm::dyn_cast<llvm::GEPOperator>(value))
      return fold_offsets(*access);
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(value);
    if (llvm::isa<llvm::Argument>(value) ||
        (load && load->getPointerAddressSpace() == constant_space))
      return count(value, made_up);
    // The value from the back edge leads to the phi itself, which is unknown meanwhile.
    if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(value))
      for (const llvm::Value *incoming : phi->incoming_values())
        if (LaneValues result = fold(incoming); !result.empty())
          return result;
    if (llvm::isa<llvm::PtrToIntOperator, llvm::IntToPtrInst, llvm::FreezeInst>(value)) {
      LaneValues result = fold(llvm::cast<llvm::User>(value)->getOperand(0));
      for (llvm::APInt &one : result)
        one = one.zextOrTrunc(type_of(value)->getBitWidth());
      return result;
    }
    if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(value))
      return fold_intrinsic(*call);
    if (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::SelectInst>(value))
      return fold_by_lane(*llvm::cast<llvm::Instruction>(value));
    return {};
  }

  const llvm::DataLayout &layout;
  uint32_t lanes, made_up;
  llvm::DenseMap<const llvm::Value *, LaneValues> &known;
  unsigned depth = 0;
};

} // namespace

bool lane_addresses(Host *host, uint32_t id, uint32_t made_up, uint64_t *addresses) {
  const llvm::MachineInstr &access = *host->instructions[id];
  const llvm::Value *pointer =
      access.memoperands_empty() ? nullptr : access.memoperands().front()->getValue();
  LaneValues values = pointer ? Folder(*host, made_up).fold(pointer) : LaneValues();
  for (const llvm::APInt &value : values)
    *addresses++ = value.getLimitedValue() + access.memoperands().front()->getOffset();
  return !values.empty();
}

} // namespace iglp

extern "C" {
#include "llvm-plugin/bridge/support.h"
}

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/JSON.h>

#include <csignal>
#include <cstring>

using namespace llvm;

const char *bridge_valid_utf8(Arena *arena, const char *text) {
  std::string valid = json::fixUTF8(text);
  return arena_string(arena, valid.data(), valid.size());
}

Demangled bridge_demangle(Arena *arena, const char *symbol) {
  constexpr size_t longest = 16384; // the demangler recurses
  ItaniumPartialDemangler demangler;
  if (!StringRef(symbol).starts_with("_Z") || strlen(symbol) > longest ||
      demangler.partialDemangle(symbol) || demangler.isSpecialName())
    return {};
  auto keep = [&](char *text) {
    const char *copy = arena_string(arena, text, strlen(text));
    std::free(text);
    return copy;
  };
  const char *whole = keep(demangler.finishDemangle(nullptr, nullptr));
  // Kernels that were written in assembly are often named like a variable, with no parameters.
  return {whole,
          demangler.isFunction() ? keep(demangler.getFunctionName(nullptr, nullptr)) : whole};
}

// LLVM's parsers recurse, so deep nesting ends in a fault that needs a stack of its own to handle.
static stack_t catchStackOverflow(Arena *arena) {
  stack_t stack = {};
  stack.ss_size = size_t{256} * 1024;
  stack.ss_sp = arena_allocate(arena, stack.ss_size, 1);
  stack_t previous;
  sigaltstack(&stack, &previous);
  struct sigaction action;
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
  return previous;
}

static void leave(void *reason, const char *message, bool) {
  // Between its first line and its last, which names the function, it dumps LLVM's own data.
  auto [first, rest] = StringRef(message).rtrim().split('\n');
  StringRef last = rest.substr(rest.rfind('\n') + 1);
  *static_cast<std::string *>(reason) = (first + (last.empty() ? "" : "; ") + last).str();
  CrashRecoveryContext::GetCurrent()->HandleExit(1);
}

const char *bridge_survive(Arena *arena, void (*work)(void *context), void *context) {
  std::string reason;
  ScopedFatalErrorHandler handler(leave, &reason);
  CrashRecoveryContext::Enable();
  stack_t previous = catchStackOverflow(arena);
  CrashRecoveryContext recovery;
  bool survived = recovery.RunSafely([&] { work(context); });
  CrashRecoveryContext::Disable();
  sigaltstack(&previous, nullptr);
  if (survived)
    return nullptr;
  if (!reason.empty())
    return arena_format(arena, "LLVM gave up: %s", reason.c_str());
  if (!CrashRecoveryContext::isCrash(recovery.RetCode))
    return "LLVM gave up";
  return arena_format(arena, "LLVM or iglp crashed on this input (%s)",
                      strsignal(recovery.RetCode - 128));
}

// What the fuzz targets share. Each fuzz_NAME.c defines `fuzz_one`, and has inputs in seeds/NAME.
#ifndef IGLP_TEST_FUZZ_H
#define IGLP_TEST_FUZZ_H

#include "driver/region.h"

// `bytes` has a NUL after it. A broken property aborts.
void fuzz_one(Arena *arena, const char *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void fuzz_fail(const char *file, int line, const char *property);
#define REQUIRE(property) ((property) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #property))

// A parser that refuses says why, and one that accepts has no complaint.
void fuzz_require_outcome(bool accepted, const Diagnostics *diagnostics);

// The tool refuses text with a NUL before it reaches the assembler, and .include and .incbin would
// read whatever file the fuzzer names.
bool fuzz_suits_assembler(const char *bytes, size_t size);

// Schedules the region, and requires an order that the checker accepts. With `edges_complete`, the
// checker must not have had to overrule the scheduler.
RegionResult fuzz_schedule(Arena *arena, const Region *region, const Request *request,
                           bool edges_complete);

// A loop of `count` instructions, the same at each call.
Region *fuzz_region(Arena *arena, uint32_t count);

#endif

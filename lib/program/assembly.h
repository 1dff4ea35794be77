// Assembly text or an object file, as functions on physical registers.
#ifndef IGLP_PROGRAM_ASSEMBLY_H
#define IGLP_PROGRAM_ASSEMBLY_H

#include "program/image.h"

// Where an instruction stands in the text. Instruction.text is LLVM's own spelling of it, with
// every .set symbol resolved, and so means the same anywhere in the file.
typedef struct Origin {
  // The bytes of its top-level statement, without a label before it or a comment after it. For a
  // .rept or .irp they run to the end of the .endr, and for a hint comment they are the comment.
  uint32_t begin, end;
  // How many top-level directives and assignments stand above it, but for line information such
  // as .loc. A statement's own text may move only between places where this is the same.
  uint32_t directives_above;
  bool expanded;    // from a macro, a repetition or an included file; others may share its bytes
  bool conditional; // between a top-level .if and its .endif
  // Its statement also makes something that is no instruction, such as a label or an assignment,
  // or it includes a file. Its instructions' text therefore cannot replace it.
  bool irreplaceable;
  bool encoded; // it is written as numbers, or it branches by a distance and not to a label
} Origin;

typedef struct Assembly {
  const char *path;
  const char *cpu;
  const char *target_id; // the processor with its settings, as in "gfx942:xnack-"
  bool is_generic;       // the file is for a family, and nobody said that `cpu` is the one
  bool xnack;            // may be on
  uint32_t wave_size;    // 32 or 64
  FunctionList functions;
  // By function, then by Instruction.id: an index of `extents`. NONE for data in text, and for
  // hints.
  uint32_t **serials;
  // Empty for text that has not been assembled. Its serials then count what the assembler will
  // meet.
  ExtentList extents;
  // For an object only.
  const char *object;
  size_t object_size;
  const char *file; // of which the object is all or a part; NULL if it was compressed
  size_t file_size;
  // For text only; NULL for an object.
  const char *text;
  size_t length;
  const char *declared_target; // by .amdgcn_target, whatever processor was asked for; or NULL
  Origin **origins;            // by function, then by Instruction.id
  StringList included;         // the paths that .include and .incbin read
} Assembly;

#endif

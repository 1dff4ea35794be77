#include "load/input.h"

#include "load/disassembly.h"
#include "support/file.h"
#include "support/text.h"

#include <sys/stat.h>

typedef struct Sign {
  const char *text;
  InputKind kind;
} Sign;

static const Sign magic_numbers[] = {
    {"BC\xC0\xDE", INPUT_BITCODE}, {"\xDE\xC0\x17\x0B", INPUT_BITCODE},
    {"\177ELF", INPUT_OBJECT},     {"__CLANG_OFFLOAD_BUNDLE__", INPUT_OBJECT},
    {"CCOB\1", INPUT_OBJECT},      {"CCOB\2", INPUT_OBJECT},
    {"CCOB\3", INPUT_OBJECT},      {"\x10\xFF\x10\xAD", INPUT_OBJECT}};

static const Sign extensions[] = {
    {".ll", INPUT_IR},           {".llir", INPUT_IR},    {".bc", INPUT_BITCODE},
    {".mir", INPUT_MIR},         {".dag", INPUT_DAG},    {".s", INPUT_ASSEMBLY},
    {".amdgcn", INPUT_ASSEMBLY}, {".S", INPUT_ASSEMBLY}, {".o", INPUT_OBJECT},
    {".hsaco", INPUT_OBJECT},    {".co", INPUT_OBJECT},  {".csv", INPUT_TRACE}};

// For text with no telling name, as on standard input: the first line that starts so decides.
// Assembly can hold a "---" too, in its metadata, but only below an instruction or a directive.
static const Sign line_starts[] = {
    {"iglp-dag", INPUT_DAG},   {"---", INPUT_MIR},          {"define ", INPUT_IR},
    {"declare ", INPUT_IR},    {"target ", INPUT_IR},       {"source_filename", INPUT_IR},
    {".", INPUT_ASSEMBLY},     {"s_", INPUT_ASSEMBLY},      {"v_", INPUT_ASSEMBLY},
    {"CodeObj,", INPUT_TRACE}, {"\"CodeObj\"", INPUT_TRACE}};

static const Sign *sign_at(const char *text, const Sign *signs, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (starts_with(text, signs[i].text))
      return &signs[i];
  return NULL;
}

static InputKind tell_kind(const char *path, const char *bytes) {
  if (strcmp(file_base_name(path), "code.json") == 0)
    return INPUT_TRACE;
  const Sign *sign = sign_at(bytes, magic_numbers, COUNT_OF(magic_numbers));
  if (!sign && disassembly_is(bytes))
    return INPUT_DISASSEMBLY;
  const char *extension = strrchr(path, '.');
  for (size_t i = 0; !sign && extension && i < COUNT_OF(extensions); i++)
    if (strcmp(extension, extensions[i].text) == 0)
      sign = &extensions[i];
  for (const char *line = bytes; !sign && line; line = strchr(line, '\n')) {
    line += strspn(line, " \t\r\n");
    sign = sign_at(line, line_starts, COUNT_OF(line_starts));
  }
  return sign ? sign->kind : INPUT_ASSEMBLY;
}

Location input_locate(const Input *input, const char *place) {
  Location location = {input->name, 1, 1};
  for (const char *c = input->bytes; c < place; c++) {
    location.line += *c == '\n';
    location.column = *c == '\n' ? 1 : location.column + 1;
  }
  return location;
}

static bool check_text(const Input *input, Diagnostics *diagnostics) {
  size_t length = strlen(input->bytes);
  if (length == input->size || input->kind == INPUT_BITCODE || input->kind == INPUT_OBJECT)
    return true;
  return diagnose(diagnostics, SEVERITY_ERROR, input_locate(input, input->bytes + length),
                  "expected text in UTF-8, bitcode or an ELF object, found a NUL byte");
}

bool input_read(Arena *arena, const char *path, Input *input, Diagnostics *diagnostics) {
  size_t size;
  const char *bytes = file_read(arena, path, &size, diagnostics);
  if (!bytes)
    return false;
  Location location = {.file = file_name(path)};
  *input = (Input){location.file, tell_kind(path, bytes), bytes, size};
  if (strspn(bytes, " \t\r\n") == input->size)
    return diagnose(diagnostics, SEVERITY_ERROR, location, "the input is empty");
  return check_text(input, diagnostics);
}

bool input_is_folder(const char *path, Input *input) {
  struct stat status;
  *input = (Input){.name = path, .kind = INPUT_TRACE};
  return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *input_kind_name(InputKind kind) {
  static const char *const names[] = {"LLVM IR",        "LLVM bitcode", "machine IR",
                                      ".dag text",      "assembly",     "an object file",
                                      "a thread trace", "a disassembly"};
  return names[kind];
}

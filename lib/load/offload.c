// clang's manual describes the bundles under "Clang Offload Bundler", and the packages under
// "Offloading Design & Internals".
#include "load/offload.h"

#include "load/assembly/elf.h"
#include "support/limits.h"
#include "support/text.h"

typedef struct Bytes {
  const char *at;
  size_t size;
} Bytes;

typedef struct Unpacker {
  Arena *arena;
  CodeObjectList found;
  const char *error;
  size_t inflated; // bytes, so far
  bool in_compressed, saw_bitcode;
} Unpacker;

static const char bundle_magic[] = "__CLANG_OFFLOAD_BUNDLE__";

static bool begins(Bytes bytes, const char *magic) {
  return bytes.size >= strlen(magic) && memcmp(bytes.at, magic, strlen(magic)) == 0;
}

// Empty after an error.
static Bytes part(Unpacker *unpacker, Bytes whole, uint64_t offset, uint64_t size) {
  if (!unpacker->error && (offset > whole.size || size > whole.size - offset))
    unpacker->error = "its bundle is cut short";
  return unpacker->error ? (Bytes){whole.at, 0} : (Bytes){whole.at + offset, size};
}

static uint64_t field(Unpacker *unpacker, Bytes whole, uint64_t offset, size_t size) {
  Bytes bytes = part(unpacker, whole, offset, size);
  return image_number((const uint8_t *)bytes.at, bytes.size);
}

static void take_member(Unpacker *unpacker, Bytes member) {
  unpacker->saw_bitcode |= begins(member, "BC\xC0\xDE");
  if (elf_is_for_gpu(member.at, member.size))
    APPEND(unpacker->arena, &unpacker->found,
           (CodeObject){member.at, member.size, elf_target_id(unpacker->arena, member.at),
                        unpacker->in_compressed});
}

// These three return how many bytes they have read.
static size_t read_bundle(Unpacker *unpacker, Bytes bytes) {
  enum { COUNT = 24, FIRST_ENTRY = 32, ENTRY_SIZE = 8, ID_LENGTH = 16, ID = 24 };
  uint64_t count = field(unpacker, bytes, COUNT, 8), at = FIRST_ENTRY, end = 0;
  for (uint64_t i = 0; i < count && !unpacker->error; i++) {
    uint64_t offset = field(unpacker, bytes, at, 8);
    Bytes member = part(unpacker, bytes, offset, field(unpacker, bytes, at + ENTRY_SIZE, 8));
    at += ID + part(unpacker, bytes, at + ID, field(unpacker, bytes, at + ID_LENGTH, 8)).size;
    // Members that overlap would let a small file stand for any amount of code.
    if (member.size && offset < end)
      unpacker->error = "the members of its bundle overlap";
    end = member.size ? offset + member.size : end;
    take_member(unpacker, member);
  }
  return MAXIMUM(at, end);
}

static size_t read_compressed(Unpacker *unpacker, Bytes bytes) {
  enum { VERSION = 4, METHOD = 6, SIZES = 8, HASH_SIZE = 8, ZSTD = 1 };
  uint64_t version = field(unpacker, bytes, VERSION, 2), method = field(unpacker, bytes, METHOD, 2);
  // Version 1 lacks the first size, which is its own.
  size_t width = version >= 3 ? 8 : 4, second = SIZES + (version > 1 ? width : 0);
  uint64_t total = version > 1 ? field(unpacker, bytes, SIZES, width) : bytes.size;
  uint64_t size = field(unpacker, bytes, second, width), start = second + width + HASH_SIZE;
  if (!unpacker->error && (version < 1 || version > 3 || method > ZSTD))
    unpacker->error = arena_format(unpacker->arena, "its compression is of version %u, method %u",
                                   (unsigned)version, (unsigned)method);
  Bytes packed = part(unpacker, bytes, start, total - start);
  if (!unpacker->error && size > LIMIT_FILE_BYTES - unpacker->inflated)
    unpacker->error = arena_format(
        unpacker->arena, "its bundles unpack to more than the limit of %d bytes", LIMIT_FILE_BYTES);
  if (unpacker->error)
    return 0;
  unpacker->inflated += size;
  char *plain = NEW(unpacker->arena, char, size);
  unpacker->in_compressed = true;
  if (mc_decompress(method == ZSTD, packed.at, packed.size, plain, size) &&
      begins((Bytes){plain, size}, bundle_magic))
    read_bundle(unpacker, (Bytes){plain, size});
  else
    unpacker->error = "its compressed bundle is damaged";
  unpacker->in_compressed = false;
  return total;
}

static size_t read_package(Unpacker *unpacker, Bytes bytes) {
  enum { SIZE = 8, ENTRY = 16, IMAGE_OFFSET = 24, IMAGE_SIZE = 32, ENTRY_SIZE = 40 };
  bytes = part(unpacker, bytes, 0, field(unpacker, bytes, SIZE, 8));
  Bytes entry = part(unpacker, bytes, field(unpacker, bytes, ENTRY, 8), ENTRY_SIZE);
  take_member(unpacker, part(unpacker, bytes, field(unpacker, entry, IMAGE_OFFSET, 8),
                             field(unpacker, entry, IMAGE_SIZE, 8)));
  return bytes.size;
}

// A linker joins the bundles of its inputs, with zeros between them.
static void read_bundles(Unpacker *unpacker, Bytes bytes) {
  while (bytes.size && !unpacker->error) {
    size_t read = 1;
    if (begins(bytes, bundle_magic))
      read = read_bundle(unpacker, bytes);
    else if (begins(bytes, "CCOB"))
      read = read_compressed(unpacker, bytes);
    else if (begins(bytes, "\x10\xFF\x10\xAD"))
      read = read_package(unpacker, bytes);
    else if (*bytes.at)
      unpacker->error = unpacker->found.count ? "other bytes follow its bundle" : "it is not ELF";
    bytes = part(unpacker, bytes, read, bytes.size - read);
  }
}

typedef struct Host {
  Unpacker *unpacker;
  Bytes file;
  size_t read; // bytes of its sections
} Host;

static void take_section(void *context, const char *name, uint64_t offset, uint64_t size) {
  Host *host = context;
  bool is_member = starts_with(name, bundle_magic);
  if (!is_member && strcmp(name, ".hip_fatbin") != 0 && strcmp(name, ".llvm.offloading") != 0)
    return;
  Bytes section = part(host->unpacker, host->file, offset, size);
  host->read += section.size;
  if (host->read > host->file.size)
    host->unpacker->error = "its sections overlap";
  else
    (is_member ? take_member : read_bundles)(host->unpacker, section);
}

CodeObjectList offload_unpack(Arena *arena, const char *path, const char *bytes, size_t size,
                              Diagnostics *diagnostics) {
  Unpacker unpacker = {.arena = arena};
  Bytes file = {bytes, size};
  if (elf_is_for_gpu(bytes, size))
    take_member(&unpacker, file);
  else if (!begins(file, "\177ELF"))
    read_bundles(&unpacker, file);
  else if (!mc_list_sections(bytes, size, take_section, &(Host){&unpacker, file, 0}))
    unpacker.error = "it is cut short or damaged";
  if (!unpacker.error && !unpacker.found.count)
    unpacker.error = unpacker.saw_bitcode
                         ? "its device code is still bitcode, as under -fgpu-rdc; link it first"
                         : "it holds no code for an AMD GPU";
  if (!unpacker.error)
    return unpacker.found;
  diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = path},
           "expected an AMDGPU object file, but %s", unpacker.error);
  return (CodeObjectList){0};
}

// Copies the sections, symbols, relocations and metadata out of an AMDGPU object file.
#include "llvm-plugin/bridge/mc/target.h"

#include <llvm/Object/ELF.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

#include <map>

using namespace llvm;
using namespace llvm::object;

namespace {

using Section = ELF64LE::Shdr;

// LLVM's own function for this has no answer for a number that it does not know.
const char *processorName(unsigned flags) {
  static const std::pair<unsigned, const char *> processors[] = {
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX908, "gfx908"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A, "gfx90a"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_RESERVED_0X40, "gfx940"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_RESERVED_0X4B, "gfx941"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX942, "gfx942"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX950, "gfx950"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1100, "gfx1100"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1101, "gfx1101"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1102, "gfx1102"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1103, "gfx1103"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1150, "gfx1150"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1151, "gfx1151"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1152, "gfx1152"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1153, "gfx1153"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1200, "gfx1200"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1201, "gfx1201"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1250, "gfx1250"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX1251, "gfx1251"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX9_4_GENERIC, "gfx9-4-generic"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX11_GENERIC, "gfx11-generic"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX12_GENERIC, "gfx12-generic"},
  };
  for (auto [number, name] : processors)
    if (number == (flags & ELF::EF_AMDGPU_MACH))
      return name;
  return nullptr;
}

using Symbols = std::vector<Symbol>;

Error copySymbols(const ELF64LEFile &file, ArrayRef<Section> sections, const Section &table,
                  Symbols &copies) {
  ELF64LE::SymRange symbols;
  StringRef names;
  if (Error error = file.symbols(&table).moveInto(symbols))
    return error;
  if (Error error = file.getStringTableForSymtab(table).moveInto(names))
    return error;
  for (const ELF64LE::Sym &symbol : symbols) {
    StringRef name;
    if (Error error = symbol.getName(names).moveInto(name))
      return error;
    bool placed = !symbol.isUndefined() && symbol.st_shndx < sections.size();
    // LLVM has checked that the table of names ends in a null byte.
    copies.push_back({name.begin(), placed ? uint32_t{symbol.st_shndx} : UINT32_MAX,
                      symbol.st_value - (placed ? uint64_t{sections[symbol.st_shndx].sh_addr} : 0),
                      symbol.st_size, uint32_t{symbol.st_info} << 8 | symbol.st_other,
                      symbol.getType() == ELF::STT_FUNC, symbol.getBinding() != ELF::STB_LOCAL});
  }
  return Error::success();
}

// A linked file's relocations name addresses, and no section.
Error copyRelocations(const ELF64LEFile &file, ArrayRef<Section> sections, const Section &table,
                      const Symbols &symbols, const McObjectListener &listener) {
  ELF64LE::RelaRange relocations;
  if (Error error = file.relas(table).moveInto(relocations))
    return error;
  for (const ELF64LE::Rela &relocation : relocations) {
    uint32_t symbol = relocation.getSymbol(false);
    if (symbol >= symbols.size() || table.sh_info >= sections.size())
      return createError("a relocation names a symbol or a section that is not there");
    McRelocation copy = {table.sh_info, relocation.getType(false), relocation.r_offset,
                         symbols[symbol], relocation.r_addend};
    listener.relocation(listener.context, &copy);
  }
  return Error::success();
}

Error copySection(const ELF64LEFile &file, const Section &section,
                  const McObjectListener &listener) {
  bool isTable = is_contained<uint32_t>(
      {ELF::SHT_NULL, ELF::SHT_SYMTAB, ELF::SHT_DYNSYM, ELF::SHT_STRTAB, ELF::SHT_RELA,
       ELF::SHT_HASH, ELF::SHT_GNU_HASH, ELF::SHT_DYNAMIC, ELF::SHT_GROUP, ELF::SHT_LLVM_ADDRSIG},
      section.sh_type);
  bool hasBytes = !isTable && section.sh_type != ELF::SHT_NOBITS;
  StringRef name;
  ArrayRef<uint8_t> contents;
  if (Error error = file.getSectionName(section).moveInto(name))
    return error;
  if (hasBytes)
    if (Error error = file.getSectionContents(section).moveInto(contents))
      return error;
  McSection copy = {name.empty() ? "" : name.begin(),
                    contents.data(),
                    section.sh_size,
                    section.sh_addr,
                    section.sh_flags,
                    section.sh_addralign,
                    section.sh_offset,
                    hasBytes && section.sh_flags & ELF::SHF_EXECINSTR,
                    isDebugSection(name),
                    isTable};
  listener.section(listener.context, &copy);
  return Error::success();
}

// Each of these gives an empty value for a node of another kind.
msgpack::DocNode member(msgpack::DocNode node, StringRef key) {
  return !node.isEmpty() && node.isMap() ? node.getMap()[key] : msgpack::DocNode();
}

std::vector<msgpack::DocNode> itemsOf(msgpack::DocNode node) {
  if (node.isEmpty() || !node.isArray())
    return {};
  return {node.getArray().begin(), node.getArray().end()};
}

uint64_t numberOf(msgpack::DocNode node) {
  return !node.isEmpty() && node.getKind() == msgpack::Type::UInt ? node.getUInt() : 0;
}

const char *textOf(msgpack::DocNode node, StringSaver &saver) {
  return !node.isEmpty() && node.isString() ? saver.save(node.getString()).data() : "";
}

void copyKernels(msgpack::Document &metadata, const McObjectListener &listener) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  for (msgpack::DocNode kernel : itemsOf(member(metadata.getRoot(), "amdhsa.kernels"))) {
    std::vector<McArgument> arguments;
    for (msgpack::DocNode argument : itemsOf(member(kernel, ".args")))
      arguments.push_back(
          {textOf(member(argument, ".name"), saver), textOf(member(argument, ".value_kind"), saver),
           numberOf(member(argument, ".offset")), numberOf(member(argument, ".size"))});
    McKernel copy = {
        textOf(member(kernel, ".name"), saver), {}, arguments.data(), arguments.size()};
    std::vector<msgpack::DocNode> shape = itemsOf(member(kernel, ".reqd_workgroup_size"));
    for (size_t i = 0; shape.size() == 3 && i < 3; i++)
      copy.required_shape[i] = numberOf(shape[i]);
    listener.kernel(listener.context, &copy);
  }
}

// LLVM's reader crashes on a map whose key is a map or an array.
bool keysAreStrings(StringRef blob) {
  struct Open {
    bool isMap;
    uint64_t left; // a map's keys and values both count
  };
  std::vector<Open> open = {{false, 1}};
  msgpack::Reader reader(blob);
  for (msgpack::Object item; !open.empty() && expectedToOptional(reader.read(item)) == true;) {
    bool isKey = open.back().isMap && open.back().left % 2 == 0;
    if (isKey && item.Kind != msgpack::Type::String)
      return false;
    open.back().left--;
    if (item.Kind == msgpack::Type::Map)
      open.push_back({true, 2 * uint64_t{item.Length}});
    else if (item.Kind == msgpack::Type::Array)
      open.push_back({false, item.Length});
    while (!open.empty() && !open.back().left)
      open.pop_back();
  }
  return true;
}

Error copyMetadata(const ELF64LEFile &file, const Section &section,
                   const McObjectListener &listener) {
  Error error = Error::success();
  for (const ELF64LE::Note &note : file.notes(section, error)) {
    msgpack::Document metadata;
    StringRef blob = note.getDescAsStringRef(4);
    if (note.getType() != ELF::NT_AMDGPU_METADATA || !keysAreStrings(blob) ||
        !metadata.readFromBlob(blob, false))
      continue;
    copyKernelFacts(metadata, listener.kernel_fact, listener.context);
    copyKernels(metadata, listener);
  }
  return error;
}

Error copyObject(StringRef bytes, const McObjectListener &listener) {
  Expected<ELF64LEFile> file = ELF64LEFile::create(bytes);
  if (!file)
    return file.takeError();
  const ELF64LE::Ehdr &header = file->getHeader();
  if (header.e_machine != ELF::EM_AMDGPU || header.getFileClass() != ELF::ELFCLASS64)
    return createError("it is for " + ELF::convertEMachineToArchName(header.e_machine));
  McHeader copy = {header.e_flags,
                   uint32_t{header.e_ident[ELF::EI_OSABI]} << 8 |
                       header.e_ident[ELF::EI_ABIVERSION],
                   header.e_type != ELF::ET_REL};
  listener.header(listener.context, &copy);
  ELF64LE::ShdrRange sections;
  if (Error error = file->sections().moveInto(sections))
    return error;
  std::map<uint32_t, Symbols> tables;
  for (const Section &section : sections) {
    if (Error error = copySection(*file, section, listener))
      return error;
    if (section.sh_type == ELF::SHT_SYMTAB || section.sh_type == ELF::SHT_DYNSYM)
      if (Error error = copySymbols(*file, sections, section, tables[&section - sections.begin()]))
        return error;
  }
  for (const auto &[index, symbols] : tables)
    for (const Symbol &symbol : symbols)
      if (*symbol.name)
        listener.symbol(listener.context, &symbol);
  for (const Section &section : sections) {
    if (section.sh_type == ELF::SHT_RELA)
      if (Error error =
              copyRelocations(*file, sections, section, tables[section.sh_link], listener))
        return error;
    if (section.sh_type == ELF::SHT_NOTE)
      if (Error error = copyMetadata(*file, section, listener))
        return error;
  }
  return Error::success();
}

} // namespace

void mc_read_object(const char *bytes, size_t size, const McObjectListener *listener) {
  if (Error error = copyObject({bytes, size}, *listener))
    listener->error(listener->context, toString(std::move(error)).c_str());
}

McProcessor mc_processor(uint32_t flags) {
  uint32_t xnack = flags & ELF::EF_AMDGPU_FEATURE_XNACK_V4;
  return {processorName(flags), xnack == ELF::EF_AMDGPU_FEATURE_XNACK_OFF_V4,
          xnack == ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4};
}

bool mc_list_sections(const char *bytes, size_t size,
                      void (*take)(void *context, const char *name, uint64_t offset, uint64_t size),
                      void *context) {
  std::unique_ptr<MemoryBuffer> aligned = MemoryBuffer::getMemBufferCopy({bytes, size});
  std::optional<ELF64LEFile> file = expectedToOptional(ELF64LEFile::create(aligned->getBuffer()));
  std::optional<ELF64LE::ShdrRange> sections =
      file ? expectedToOptional(file->sections()) : std::nullopt;
  if (!sections)
    return false;
  for (const Section &section : *sections) {
    std::optional<StringRef> name = expectedToOptional(file->getSectionName(section));
    if (!name)
      return false;
    if (section.sh_type != ELF::SHT_NOBITS)
      take(context, name->str().c_str(), section.sh_offset, section.sh_size);
  }
  return true;
}

bool mc_decompress(bool is_zstd, const char *packed, size_t packed_size, char *plain, size_t size) {
  if (!(is_zstd ? compression::zstd::isAvailable() : compression::zlib::isAvailable()))
    return false;
  ArrayRef<uint8_t> input(reinterpret_cast<const uint8_t *>(packed), packed_size);
  auto *output = reinterpret_cast<uint8_t *>(plain);
  size_t made = size;
  return !errorToBool(is_zstd ? compression::zstd::decompress(input, output, made)
                              : compression::zlib::decompress(input, output, made)) &&
         made == size;
}

// Copies the sections, symbols and metadata out of an AMDGPU object file.
#include "llvm-plugin/bridge/mc_target.h"

#include <llvm/Object/ELF.h>

using namespace llvm;
using namespace llvm::object;

namespace {

using Section = ELF64LE::Shdr;

// LLVM's own function for this has no answer for a number that it does not know.
const char *processorName(unsigned flags) {
  static const std::pair<unsigned, const char *> processors[] = {
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX908, "gfx908"},
      {ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A, "gfx90a"},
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
  };
  for (auto [number, name] : processors)
    if (number == (flags & ELF::EF_AMDGPU_MACH))
      return name;
  return nullptr;
}

Error copySymbols(const ELF64LEFile &file, ArrayRef<Section> sections, const Section &table,
                  const McObjectListener &listener) {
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
    if (name.empty() || symbol.isUndefined() || symbol.st_shndx >= sections.size())
      continue;
    // LLVM has checked that the table of names ends in a null byte.
    McSymbol copy = {name.begin(), symbol.st_shndx,
                     symbol.st_value - sections[symbol.st_shndx].sh_addr,
                     symbol.getType() == ELF::STT_FUNC};
    listener.symbol(listener.context, &copy);
  }
  return Error::success();
}

Error copyMetadata(const ELF64LEFile &file, const Section &section,
                   const McObjectListener &listener) {
  Error error = Error::success();
  for (const ELF64LE::Note &note : file.notes(section, error)) {
    msgpack::Document metadata;
    if (note.getType() == ELF::NT_AMDGPU_METADATA &&
        metadata.readFromBlob(note.getDescAsStringRef(4), false))
      copyKernelFacts(metadata, listener.kernel_fact, listener.context);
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
  listener.target(listener.context, processorName(header.e_flags),
                  (header.e_flags & ELF::EF_AMDGPU_FEATURE_XNACK_V4) ==
                      ELF::EF_AMDGPU_FEATURE_XNACK_OFF_V4);
  ELF64LE::ShdrRange sections;
  if (Error error = file->sections().moveInto(sections))
    return error;
  for (const Section &section : sections) {
    ArrayRef<uint8_t> contents;
    if (section.sh_type == ELF::SHT_PROGBITS)
      if (Error error = file->getSectionContents(section).moveInto(contents))
        return error;
    listener.section(listener.context, contents.data(), contents.size(),
                     section.sh_flags & ELF::SHF_EXECINSTR);
  }
  for (const Section &section : sections) {
    if (section.sh_type == ELF::SHT_SYMTAB || section.sh_type == ELF::SHT_DYNSYM)
      if (Error error = copySymbols(*file, sections, section, listener))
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

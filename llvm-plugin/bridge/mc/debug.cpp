// Copies out what an object's DWARF says of where its code came from.
#include "llvm-plugin/bridge/mc/debug.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFDebugLine.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace {

using Table = DWARFDebugLine::LineTable;

void ignore(Error error) { consumeError(std::move(error)); }

struct Copier {
  McTakeRange *take;
  void *context;

  void copy(const Table &table, DWARFAddressRange range, uint64_t file, uint64_t line,
            uint64_t column) const {
    std::string name;
    if (!table.getFileNameByIndex(file, "", DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
                                  name))
      return;
    McSourceRange copy = {static_cast<uint32_t>(range.SectionIndex),
                          range.LowPC,
                          range.HighPC,
                          name.c_str(),
                          static_cast<uint32_t>(line),
                          static_cast<uint32_t>(column)};
    take(context, &copy);
  }

  void copyCalls(DWARFUnit &unit, const Table &table) const {
    for (const DWARFDebugInfoEntry &entry : unit.dies()) {
      DWARFDie die(&unit, &entry);
      if (die.getTag() != dwarf::DW_TAG_inlined_subroutine)
        continue;
      uint32_t file = 0, line = 0, column = 0, discriminator = 0;
      die.getCallerFrame(file, line, column, discriminator);
      for (DWARFAddressRange range :
           expectedToOptional(die.getAddressRanges()).value_or(DWARFAddressRangesVector()))
        copy(table, range, file, line, column);
    }
  }

  void copyRows(const Table &table) const {
    for (size_t i = 0; i + 1 < table.Rows.size(); i++) {
      const DWARFDebugLine::Row &row = table.Rows[i];
      if (!row.EndSequence)
        copy(table,
             {row.Address.Address, table.Rows[i + 1].Address.Address, row.Address.SectionIndex},
             row.File, row.Line, row.Column);
    }
  }
};

} // namespace

void mc_read_lines(const char *bytes, size_t size, McTakeRange *take, void *context) {
  std::unique_ptr<MemoryBuffer> aligned = MemoryBuffer::getMemBufferCopy({bytes, size});
  auto object = expectedToOptional(object::ObjectFile::createELFObjectFile(*aligned));
  if (!object)
    return;
  std::unique_ptr<DWARFContext> dwarf = DWARFContext::create(
      **object, DWARFContext::ProcessDebugRelocations::Process, nullptr, "", ignore, ignore);
  Copier copier = {take, context};
  for (const std::unique_ptr<DWARFUnit> &unit : dwarf->compile_units())
    if (const Table *table = dwarf->getLineTableForUnit(unit.get()))
      copier.copyCalls(*unit, *table);
  // Assembly with nothing but .file and .loc has a table and no unit.
  const DWARFObject &sections = dwarf->getDWARFObj();
  DWARFDataExtractor data(sections, sections.getLineSection(), true, 0);
  DWARFDebugLine::SectionParser parser(data, *dwarf, dwarf->normal_units());
  while (!parser.done())
    copier.copyRows(parser.parseNext(ignore, ignore));
}

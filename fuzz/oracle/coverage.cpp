// The coverage mapping of a binary or .covmapping file, through BinaryCoverageReader.
// Needs LLVM 19.
#include "tasks.h"

#include <llvm/Object/MachOUniversal.h>
#include <llvm/ProfileData/Coverage/CoverageMappingReader.h>
#include <llvm/Support/Path.h>

#include <array>

namespace
{

namespace cov = llvm::coverage;
using Region = cov::CounterMappingRegion;

Item counter_of(cov::Counter counter, const cov::CoverageMappingRecord &record)
{
    if (!counter.isExpression()) {
        return array({text(counter.isZero() ? "zero" : "counter"), number(counter.getCounterID())});
    }
    const bool is_sum =
        record.Expressions[counter.getExpressionID()].Kind == cov::CounterExpression::Add;
    return array({text(is_sum ? "sum" : "difference"), number(counter.getExpressionID())});
}

// LLVM counts conditions from 0, and ends with -1.
Item condition_of(cov::mcdc::ConditionID id)
{
    return number(static_cast<uint64_t>(int64_t{id} + 1));
}

Item region_of(const Region &region, const cov::CoverageMappingRecord &record)
{
    constexpr std::array kinds{"code",   "expansion", "skipped",  "gap",
                               "branch", "decision",  "condition"};
    const bool is_whole_lines = region.ColumnEnd == UINT32_MAX;
    Entries entries{
        {"kind", text(kinds.at(region.Kind))},
        {"range", array({number(region.LineStart), number(is_whole_lines ? 0 : region.ColumnStart),
                         number(region.LineEnd), number(is_whole_lines ? 0 : region.ColumnEnd)})}};
    if (region.Kind == Region::CodeRegion || region.Kind == Region::GapRegion) {
        entries["counters"] = array({counter_of(region.Count, record)});
    } else if (region.Kind == Region::BranchRegion || region.Kind == Region::MCDCBranchRegion) {
        entries["counters"] =
            array({counter_of(region.Count, record), counter_of(region.FalseCount, record)});
    }
    if (region.Kind == Region::ExpansionRegion) {
        entries["parameters"] = array({number(region.ExpandedFileID)});
    } else if (region.Kind == Region::MCDCDecisionRegion) {
        const auto &decision = region.getDecisionParams();
        entries["parameters"] = array({number(decision.BitmapIdx), number(decision.NumConditions)});
    } else if (region.Kind == Region::MCDCBranchRegion) {
        const auto &branch = region.getBranchParams();
        entries["parameters"] = array({condition_of(branch.ID), condition_of(branch.Conds[1]),
                                       condition_of(branch.Conds[0])});
    }
    return map(entries);
}

// From version 6, LLVM shows a relative name only joined to a directory, and tidied.
Item function_of(const cov::CoverageMappingRecord &record, bool has_directory)
{
    std::vector<Items> regions(record.Filenames.size());
    for (const Region &region : record.MappingRegions) {
        regions.at(region.FileID).push_back(region_of(region, record));
    }
    Items files;
    for (size_t id = 0; id < regions.size(); id++) {
        const llvm::StringRef name = record.Filenames[id];
        const bool is_as_stored = !has_directory || llvm::sys::path::is_absolute(name);
        files.push_back(map(
            {{"name", is_as_stored ? bytes(name) : hidden()}, {"regions", array(regions[id])}}));
    }
    const auto operands = [&](const cov::CounterExpression &expression) {
        return array({counter_of(expression.LHS, record), counter_of(expression.RHS, record)});
    };
    return map({{"name", bytes(record.FunctionName)},
                {"hash", number(record.FunctionHash)},
                {"directory", has_directory ? hidden() : bytes("")},
                {"expressions", array_of(record.Expressions, operands)},
                {"files", array(files)}});
}

// Each reader keeps one function for a name. This does the same across the members of an archive.
struct MappedFunctions {
    Items items;
    std::map<std::string, std::pair<size_t, bool>> index_and_is_dummy;

    llvm::Error add(cov::BinaryCoverageReader &reader)
    {
        for (const auto &stored : reader.MappingRecords) {
            cov::CoverageMappingRecord record;
            bool is_dummy = false;
            if (llvm::Error error =
                    llvm::joinErrors(reader.readNextRecord(record),
                                     cov::RawCoverageMappingDummyChecker(stored.CoverageMapping)
                                         .isDummy()
                                         .moveInto(is_dummy))) {
                return error;
            }
            is_dummy = is_dummy && record.FunctionHash == 0;
            const Item function = function_of(record, stored.Version >= cov::Version6);
            const auto [known, is_new] =
                index_and_is_dummy.try_emplace(record.FunctionName.str(), items.size(), is_dummy);
            if (is_new) {
                items.push_back(function);
            } else if (known->second.second && !is_dummy) {
                items[known->second.first] = function;
                known->second.second = false;
            }
        }
        return llvm::Error::success();
    }
};

// A universal file is read slice by slice.
std::vector<llvm::StringRef> slices_of(llvm::MemoryBufferRef file)
{
    auto universal = llvm::object::MachOUniversalBinary::create(file);
    if (!universal) {
        llvm::consumeError(universal.takeError());
        return {file.getBuffer()};
    }
    std::vector<llvm::StringRef> slices;
    for (const auto &slice : (*universal)->objects()) {
        slices.push_back(file.getBuffer().substr(slice.getOffset(), slice.getSize()));
    }
    return slices;
}

// LLVM also checks those parts of a container that profcheck neither reads nor vouches for.
llvm::Expected<Item> read_coverage(llvm::StringRef file)
{
    const File buffer = open_file(file);
    MappedFunctions functions;
    for (const llvm::StringRef slice : slices_of(*buffer)) {
        llvm::SmallVector<File> buffers;
        auto readers = cov::BinaryCoverageReader::create({slice, "file"}, "", buffers, "relative");
        if (!readers) {
            if (readers.errorIsA<cov::CoverageMapError>() ||
                readers.errorIsA<llvm::InstrProfError>()) {
                return readers.takeError();
            }
            llvm::consumeError(readers.takeError());
            return hidden();
        }
        for (const auto &reader : *readers) {
            if (llvm::Error error = functions.add(*reader)) {
                return error;
            }
        }
    }
    return map({{"family", text("coverage")}, {"functions", array(functions.items)}});
}

const Task read_coverage_task("read-coverage", read_coverage);

} // namespace

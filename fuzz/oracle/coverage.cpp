// The coverage mapping of a binary or .covmapping file, through BinaryCoverageReader.
#include "compat/coverage.h"

#include <llvm/Object/MachOUniversal.h>
#include <llvm/Support/Path.h>

#include <array>

namespace
{

Item counter_of(cov::Counter counter, const cov::CoverageMappingRecord &record)
{
    if (!counter.isExpression()) {
        return array({text(counter.isZero() ? "zero" : "counter"), number(counter.getCounterID())});
    }
    const bool is_sum =
        record.Expressions[counter.getExpressionID()].Kind == cov::CounterExpression::Add;
    return array({text(is_sum ? "sum" : "difference"), number(counter.getExpressionID())});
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
    const auto kind = static_cast<compat::RegionKind>(region.Kind);
    if (kind == compat::CODE || kind == compat::GAP) {
        entries["counters"] = array({counter_of(region.Count, record)});
    } else if (kind == compat::BRANCH || kind == compat::CONDITION) {
        entries["counters"] = array(
            {counter_of(region.Count, record), counter_of(compat::false_count_of(region), record)});
    }
    if (kind == compat::EXPANSION) {
        entries["parameters"] = array({number(region.ExpandedFileID)});
    } else if (kind == compat::DECISION || kind == compat::CONDITION) {
        entries["parameters"] = array_of(compat::mcdc_parameters_of(region), number);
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
            if (llvm::Error error = reader.readNextRecord(record)) {
                return error;
            }
            auto looks_dummy =
                cov::RawCoverageMappingDummyChecker(stored.CoverageMapping).isDummy();
            if (!looks_dummy) {
                return looks_dummy.takeError();
            }
            const bool is_dummy = *looks_dummy && record.FunctionHash == 0;
            const Item function =
                function_of(record, stored.Version >= compat::FIRST_WITH_DIRECTORY);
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

// A slice without a mapping does not keep llvm-cov from reading another.
llvm::Error unless_without_mapping(llvm::Error error)
{
    return llvm::handleErrors(std::move(error), [](std::unique_ptr<cov::CoverageMapError> found) {
        return found->get() == cov::coveragemap_error::no_data_found
                   ? llvm::Error(llvm::Error::success())
                   : llvm::Error(std::move(found));
    });
}

// LLVM also checks parts of a container that profcheck does not vouch for; SECURITY.md lists them.
llvm::Expected<Item> read_coverage(llvm::StringRef file)
{
    const File buffer = open_file(file);
    if (compat::aborts_in_container(*buffer)) {
        return hidden();
    }
    MappedFunctions functions;
    for (const llvm::StringRef slice : slices_of(*buffer)) {
        llvm::SmallVector<File, 4> buffers;
        auto readers = compat::open_coverage(slice, buffers);
        if (slice.size() < file.size() && readers.errorIsA<cov::CoverageMapError>()) {
            if (llvm::Error error = unless_without_mapping(readers.takeError())) {
                return error;
            }
            continue;
        }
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

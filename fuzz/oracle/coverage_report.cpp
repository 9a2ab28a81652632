// Loads a mapping with a profile, as llvm-cov does, and gives its functions, lines and branches.
// Needs LLVM 22.
#include "compat/coverage.h"

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/Support/DataExtractor.h>

namespace
{

// The input is little-endian words: the binary, and then for each record its name, its hash, the
// size of its bitmap and its counters. Bytes and lists have their length before them.
struct Question {
    llvm::StringRef binary;
    File profile;
};

Question question_in(llvm::StringRef input)
{
    const llvm::DataExtractor words(input, true, sizeof(uint64_t));
    uint64_t at = 0;
    const auto take_bytes = [&] {
        const uint64_t size = words.getU64(&at);
        return words.getBytes(&at, size);
    };
    const llvm::StringRef binary = take_bytes();
    llvm::InstrProfWriter writer;
    while (at < input.size()) {
        const llvm::StringRef name = take_bytes();
        const uint64_t hash = words.getU64(&at);
        const std::vector<uint8_t> bitmap(words.getU64(&at));
        std::vector<uint64_t> counters(words.getU64(&at));
        for (uint64_t &counter : counters) {
            counter = words.getU64(&at);
        }
        writer.addRecord({name, hash, counters, bitmap}, llvm::consumeError);
    }
    return {binary, writer.writeBuffer()};
}

// profcheck has its own rule for a negative count.
Item count_of(uint64_t count)
{
    return count > INT64_MAX ? hidden() : number(count);
}

// For each line of a source file: how often its conditions were true, and false. A macro's
// conditions count where it is written, and where it is used.
class BranchSums
{
public:
    BranchSums(const cov::CoverageMapping &coverage, const cov::CoverageData &file)
    {
        for (const cov::CountedRegion &branch : file.getBranches()) {
            add(branch.LineStart, branch);
        }
        std::vector<std::pair<unsigned, cov::ExpansionRecord>> uses;
        for (const cov::ExpansionRecord &use : file.getExpansions()) {
            uses.emplace_back(use.Region.LineStart, use);
        }
        while (!uses.empty()) {
            const auto [line, use] = uses.back();
            uses.pop_back();
            const cov::CoverageData macro = coverage.getCoverageForExpansion(use);
            for (const cov::CountedRegion &branch : macro.getBranches()) {
                add(line, branch);
            }
            for (const cov::ExpansionRecord &inner : macro.getExpansions()) {
                uses.emplace_back(line, inner);
            }
        }
    }

    [[nodiscard]] Item item() const
    {
        return array_of(lines, [](const auto &line) {
            return array({number(line.first), count_of(line.second[0]), count_of(line.second[1])});
        });
    }

private:
    // A sum with a negative count stays negative.
    void add(unsigned line, const cov::CountedRegion &branch)
    {
        if (!branch.TrueFolded || !branch.FalseFolded) {
            auto &[taken, passed] = lines[line];
            taken = llvm::SaturatingAdd(taken, branch.ExecutionCount);
            passed = llvm::SaturatingAdd(passed, branch.FalseExecutionCount);
        }
    }

    std::map<unsigned, std::array<uint64_t, 2>> lines;
};

Item source_of(const cov::CoverageMapping &coverage, llvm::StringRef path)
{
    Items functions;
    for (const cov::FunctionRecord &function : coverage.getCoveredFunctions(path)) {
        if (function.Filenames[0] != path) {
            continue; // LLVM takes an empty path for every file's
        }
        functions.push_back(
            array({bytes(function.Name), number(function.CountedRegions.front().LineStart),
                   count_of(function.ExecutionCount)}));
    }
    Items lines;
    const cov::CoverageData data = coverage.getCoverageForFile(path);
    if (!data.empty()) {
        for (const cov::LineCoverageStats &line : cov::getLineCoverageStats(data)) {
            if (line.isMapped()) {
                lines.push_back(
                    array({number(line.getLine()), count_of(line.getExecutionCount())}));
            }
        }
    }
    return map({{"path", bytes(path)},
                {"functions", array(functions)},
                {"lines", array(lines)},
                {"branches", BranchSums(coverage, data).item()}});
}

// The regions that need a counter which their function's record lacks. llvm-cov does not tell.
llvm::Expected<uint64_t> count_out_of_range(compat::CoverageReaders &readers,
                                            llvm::IndexedInstrProfReader &profile)
{
    uint64_t found = 0;
    for (const auto &reader : readers) {
        for (auto record : *reader) {
            if (!record) {
                return record.takeError();
            }
            std::vector<uint64_t> counters;
            if (llvm::errorToBool(profile.getFunctionCounts(record->FunctionName,
                                                            record->FunctionHash, counters))) {
                continue;
            }
            const cov::CounterMappingContext context(record->Expressions, counters);
            for (const Region &region : record->MappingRegions) {
                for (const cov::Counter counter : {region.Count, region.FalseCount}) {
                    found += llvm::errorToBool(context.evaluate(counter).takeError()) ? 1 : 0;
                }
            }
        }
        reader->CurrentRecord = 0;
    }
    return found;
}

llvm::Expected<Item> report_coverage(llvm::StringRef input)
{
    Question question = question_in(input);
    const File binary = open_file(question.binary);
    if (compat::aborts_in_container(*binary)) {
        return hidden();
    }
    llvm::SmallVector<File, 4> buffers;
    auto readers = cov::BinaryCoverageReader::create(*binary, "", buffers);
    if (!readers) {
        llvm::consumeError(readers.takeError());
        return hidden(); // read-coverage judges whether it may refuse
    }
    auto profile = llvm::IndexedInstrProfReader::create(std::move(question.profile));
    if (!profile) {
        return profile.takeError();
    }
    auto out_of_range = count_out_of_range(*readers, **profile);
    if (!out_of_range) {
        return out_of_range.takeError();
    }
    const std::vector<std::unique_ptr<cov::CoverageMappingReader>> operands(
        std::make_move_iterator(readers->begin()), std::make_move_iterator(readers->end()));
    std::optional<std::reference_wrapper<llvm::IndexedInstrProfReader>> counts(**profile);
    auto coverage = cov::CoverageMapping::load(operands, counts);
    if (!coverage) {
        return coverage.takeError();
    }
    const auto source = [&](llvm::StringRef path) { return source_of(**coverage, path); };
    return map({{"mismatched", number((*coverage)->getMismatchedCount())},
                {"out_of_range", number(*out_of_range)},
                {"sources", array_of((*coverage)->getUniqueSourceFiles(), source)}});
}

const Task report_coverage_task("report-coverage", report_coverage);

} // namespace

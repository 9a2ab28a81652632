// Generates a few mappings, and has LLVM's writers make a .covmapping file of them.
// Needs LLVM 19.
#include "choices.h"
#include "tasks.h"

#include <llvm/ProfileData/Coverage/CoverageMappingWriter.h>
#include <llvm/Support/EndianStream.h>

namespace
{

namespace cov = llvm::coverage;
using Region = cov::CounterMappingRegion;

struct GeneratedMapping {
    explicit GeneratedMapping(Choices &source) : choices(source) {}

    Choices &choices;
    cov::CounterExpressionBuilder builder;
    std::vector<cov::Counter> counters{cov::Counter::getZero(), cov::Counter::getCounter(0)};
    std::vector<Region> regions;
    std::vector<unsigned> files;
    unsigned bitmap_end = 0;

    cov::Counter counter()
    {
        const cov::Counter left = choices.among(counters);
        const cov::Counter right = cov::Counter::getCounter(choices.below(40));
        const bool simplify = choices.one_in(2);
        const std::array options{left, right, builder.add(left, right, simplify),
                                 builder.subtract(left, right, simplify)};
        return counters.size() < 200 ? counters.emplace_back(choices.among(options)) : left;
    }

    // A chain of && and ||, each of which may end the decision.
    void add_decision(unsigned file, unsigned line)
    {
        const auto count = static_cast<cov::mcdc::ConditionID>(2 + choices.below(5));
        bitmap_end += static_cast<unsigned>(count) + 1;
        regions.push_back(Region::makeDecisionRegion({bitmap_end, static_cast<uint16_t>(count)},
                                                     file, line, 1, line, 99));
        for (cov::mcdc::ConditionID id = 0; id < count; id++) {
            cov::mcdc::ConditionIDs next{-1, -1};
            next.at(choices.below(2)) =
                static_cast<cov::mcdc::ConditionID>(id + 1 < count ? id + 1 : -1);
            const unsigned column = 1 + 9 * static_cast<unsigned>(id);
            const cov::Counter taken = counter();
            regions.push_back(Region::makeBranchRegion(taken, counter(), file, line, column, line,
                                                       column + 5,
                                                       cov::mcdc::BranchParameters(id, next)));
        }
    }

    void add_region(unsigned file, unsigned line, size_t filename_count)
    {
        const unsigned column = 1 + choices.below(200);
        const unsigned last = line + choices.below(3);
        const unsigned end = column + choices.below(200);
        const cov::Counter count = counter();
        switch (choices.below(6)) {
        case 0:
            regions.push_back(Region::makeRegion(count, file, line, column, last, end));
            break;
        case 1:
            regions.push_back(Region::makeGapRegion(count, file, line, column, last, end));
            break;
        case 2:
            regions.push_back(Region::makeSkipped(file, line, column, last, end));
            break;
        case 3:
            regions.push_back(
                Region::makeBranchRegion(count, counter(), file, line, column, last, end));
            break;
        case 4:
            add_decision(file, line);
            break;
        default:
            if (files.size() < 8) {
                regions.push_back(Region::makeExpansion(file, static_cast<unsigned>(files.size()),
                                                        line, column, last, end));
                files.push_back(1 + choices.below(filename_count - 1));
            }
        }
    }

    std::string write(size_t filename_count)
    {
        files.push_back(1);
        for (unsigned file = 0; file < files.size(); file++) {
            unsigned line = 1 + choices.below(256);
            regions.push_back(Region::makeRegion(counter(), file, line, 1, line + 999, 2));
            choices.up_to(6, [&] { add_region(file, line += 3, filename_count); });
        }
        std::string mapping;
        llvm::raw_string_ostream stream(mapping);
        cov::CoverageMappingWriter(files, builder.getExpressions(), regions).write(stream);
        return mapping;
    }
};

llvm::Expected<Item> write_coverage(llvm::StringRef input)
{
    constexpr std::array paths{"a.c", "/usr/include/b.h", "../größe.rs", "C:\\src\\c.cpp"};
    Choices choices(input);
    std::vector<std::string> filenames{"/build", "main.c"};
    choices.up_to(4, [&] { filenames.emplace_back(choices.among(paths)); });
    std::string stored;
    llvm::raw_string_ostream stored_stream(stored);
    cov::CoverageFilenamesSectionWriter(filenames).write(stored_stream, choices.one_in(2));

    std::string units;
    llvm::raw_string_ostream units_stream(units);
    llvm::support::endian::Writer(units_stream, llvm::endianness::little)
        .write<uint32_t>({0, static_cast<uint32_t>(stored.size()), 0, cov::CurrentVersion});
    units += stored;

    std::string records;
    llvm::raw_string_ostream records_stream(records);
    llvm::support::endian::Writer fields(records_stream, llvm::endianness::little);
    std::vector<std::string> names;
    do {
        const std::string mapping = GeneratedMapping(choices).write(filenames.size());
        records.resize(llvm::alignTo(records.size(), 8));
        fields.write(llvm::MD5Hash(names.emplace_back(choices.name())));
        fields.write(static_cast<uint32_t>(mapping.size()));
        fields.write(choices.count());
        fields.write(llvm::MD5Hash(stored));
        records += mapping;
    } while (names.size() < 6 && choices.one_in(2));

    std::string joined;
    if (llvm::Error error =
            llvm::collectGlobalObjectNameStrings(names, choices.one_in(2), joined)) {
        return error;
    }
    return capture([&](Stream stream) {
        cov::TestingFormatWriter(0, joined, units, records).write(*stream);
        return llvm::Error::success();
    });
}

const Task write_coverage_task("write-coverage", write_coverage);

} // namespace

// The benchmark's peer: LLVM decodes every record of each file, and only the count is printed.
//
// Usage: peer instr|memprof|yaml|sample|coverage FILE...
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/ProfileData/Coverage/CoverageMapping.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/MemProfReader.h>
#include <llvm/ProfileData/SampleProfReader.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace
{

template <typename Outcome> auto orExit(Outcome outcome)
{
    return llvm::ExitOnError("peer: ")(std::move(outcome));
}

size_t readInstr(const char *path, llvm::vfs::FileSystem &files)
{
    const auto reader = orExit(llvm::InstrProfReader::create(path, files));
    const auto count = std::distance(reader->begin(), reader->end());
    orExit(reader->getError());
    return static_cast<size_t>(count);
}

size_t readMemProf(const char *path, llvm::vfs::FileSystem &files)
{
    const auto reader = orExit(llvm::IndexedInstrProfReader::create(path, files));
    return reader->getAllMemProfData().HeapProfileRecords.size();
}

size_t readYaml(const char *path, llvm::vfs::FileSystem & /*files*/)
{
    const auto reader = orExit(llvm::memprof::YAMLMemProfReader::create(path));
    return reader->takeMemProfData().Records.size();
}

size_t readSamples(const char *path, llvm::vfs::FileSystem &files)
{
    llvm::LLVMContext context;
    auto reader = orExit(llvm::errorOrToExpected(
        llvm::sampleprof::SampleProfileReader::create(path, context, files)));
    orExit(llvm::errorCodeToError(reader->read()));
    // Freeing the profile is no part of reading it.
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks)
    return reader.release()->getProfiles().size();
}

// As llvm-cov starts, with the profile that has the binary's name and ".profdata".
size_t loadCoverage(const char *path, llvm::vfs::FileSystem &files)
{
    const std::string profile = std::string(path) + ".profdata";
    auto coverage = orExit(llvm::coverage::CoverageMapping::load({path}, profile, files));
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks)
    const auto functions = coverage.release()->getCoveredFunctions();
    return static_cast<size_t>(std::distance(functions.begin(), functions.end()));
}

} // namespace

int main(int argc, char **argv)
{
    const llvm::StringRef family = argc > 1 ? argv[1] : "";
    auto *read = llvm::StringSwitch<decltype(&readInstr)>(family)
                     .Case("instr", readInstr)
                     .Case("memprof", readMemProf)
                     .Case("coverage", loadCoverage)
                     .Case("yaml", readYaml)
                     .Default(readSamples);
    size_t records = 0;
    for (int i = 2; i < argc; i++) {
        records += read(argv[i], *llvm::vfs::getRealFileSystem());
    }
    llvm::outs() << records << "\n";
}

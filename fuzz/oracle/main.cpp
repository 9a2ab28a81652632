// A worker that runs LLVM's readers and writers. Those crash on damaged input, which is why this is
// a process of its own. It also dies of a request that takes too much time or memory.
//
// A request on standard input is two frames: a task's name and its input. The answer on standard
// output is one frame with a CBOR map: {"answer": ...} or {"error": bytes}. A frame is a length of
// 8 bytes, little-endian, and that many bytes.
//
// If LLVM's code is instrumented, the map also has "branches": for each that the request took, its
// number in three bytes, big-endian, and in a fourth how often.
#include "tasks.h"

#include <array>
#include <iostream>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#ifndef ORACLE_RELEASE
#define ORACLE_RELEASE LLVM_VERSION_MAJOR
#endif

namespace
{

constexpr rlim_t MAX_MEMORY = rlim_t{4} << 30;
constexpr time_t MAX_SECONDS = 5;

using Length = std::array<char, 8>;

bool read_frame(std::string &frame)
{
    Length length{};
    if (!std::cin.read(length.data(), length.size())) {
        return false;
    }
    frame.resize(llvm::support::endian::read64le(length.data()));
    return static_cast<bool>(
        std::cin.read(frame.data(), static_cast<std::streamsize>(frame.size())));
}

void write_frame(const std::string &frame)
{
    Length length{};
    llvm::support::endian::write64le(length.data(), frame.size());
    std::cout.write(length.data(), length.size()) << frame << std::flush;
}

llvm::MutableArrayRef<uint8_t> branch_counters;

Item take_branches()
{
    std::string taken;
    for (uint32_t i = 0; i < branch_counters.size(); i++) {
        if (branch_counters[i] != 0) {
            taken.resize(taken.size() + 4);
            llvm::support::endian::write32be(&taken[taken.size() - 4],
                                             i << 8 | std::exchange(branch_counters[i], 0));
        }
    }
    return bytes(taken);
}

// So that an oracle may have any name.
llvm::Expected<Item> release(llvm::StringRef)
{
    return number(ORACLE_RELEASE);
}

const Task release_task("release", release);

llvm::Expected<Item> perform(const std::string &name, llvm::StringRef input)
{
    for (const Task *task = Task::last; task; task = task->previous) {
        if (name == task->name) {
            return task->function(input);
        }
    }
    return failure("no such task");
}

// Mappings are used again, since making one takes longer than most requests.
class GuardedFile : public llvm::MemoryBuffer
{
public:
    GuardedFile(llvm::StringRef file, size_t alignment)
    {
        const bool is_text = file.find('\0') == llvm::StringRef::npos;
        const size_t taken = llvm::alignTo(file.size() + (is_text ? 1 : 0), alignment);
        room = llvm::NextPowerOf2(taken + page);
        if (const auto found = spare.find(room); found != spare.end()) {
            mapping = spare.extract(found).mapped();
        } else {
            mapping = static_cast<char *>(
                mmap(nullptr, room + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
            if (mprotect(mapping, room, PROT_READ | PROT_WRITE) != 0) {
                abort();
            }
        }
        char *start = mapping + room - taken;
        char *end = std::copy(file.begin(), file.end(), start);
        std::fill(end, mapping + room, is_text ? '\0' : '\xa5');
        init(start, end, is_text);
    }

    GuardedFile(const GuardedFile &) = delete;
    GuardedFile &operator=(const GuardedFile &) = delete;
    ~GuardedFile() override { spare.emplace(room, mapping); }

    BufferKind getBufferKind() const override { return MemoryBuffer_MMap; }

private:
    static inline const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    static inline std::multimap<size_t, char *> spare;
    char *mapping;
    size_t room;
};

} // namespace

File open_file(llvm::StringRef file, size_t alignment)
{
    return std::make_unique<GuardedFile>(file, alignment);
}

llvm::Expected<Item> capture(llvm::function_ref<llvm::Error(Stream)> write)
{
    static const int scratch = memfd_create("written", 0);
    if (ftruncate(scratch, 0) != 0 || lseek(scratch, 0, SEEK_SET) != 0) {
        return failure("no scratch file");
    }
    if (llvm::Error error = write(std::make_unique<llvm::raw_fd_ostream>(scratch, false))) {
        return error;
    }
    const auto file = llvm::MemoryBuffer::getOpenFile(scratch, "written", UINT64_MAX);
    if (!file) {
        return llvm::errorCodeToError(file.getError());
    }
    return bytes((*file)->getBuffer());
}

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler and the C library choose these names
extern "C" void __sanitizer_cov_8bit_counters_init(uint8_t *first, uint8_t *end)
{
    branch_counters = {first, end};
}

// ASan needs more address space than a limit on that would leave. LLVM's own allocator would poison
// memory in the parts that have ASan, and not clear that in the rest.
extern "C" const char *__asan_default_options()
{
    return "abort_on_error=1:detect_leaks=0:symbolize=0:hard_rss_limit_mb=4096:"
           "allow_user_poisoning=0";
}

extern "C" void __asan_on_error()
{
    write_frame(map({{"error", bytes("ASan reports a memory error")}}));
}

extern "C" void __assert_fail(const char *claim, const char *, unsigned, const char *) noexcept
{
    write_frame(map({{"error", bytes(std::string("it asserts ") + claim)}}));
    _exit(1);
}
// NOLINTEND(bugprone-reserved-identifier)

int main()
{
    const rlimit memory = {MAX_MEMORY, MAX_MEMORY};
    if (!LLVM_ADDRESS_SANITIZER_BUILD) {
        setrlimit(RLIMIT_AS, &memory);
    }
    std::ios::sync_with_stdio(false);
    for (std::string task, input; read_frame(task) && read_frame(input);) {
        // Processor time, so that a busy machine is no hang.
        const itimerval deadline = {{}, {MAX_SECONDS, 0}};
        setitimer(ITIMER_PROF, &deadline, nullptr);
        llvm::Expected<Item> answer = perform(task, input);
        Entries reply = answer ? Entries{{"answer", *answer}}
                               : Entries{{"error", bytes(llvm::toString(answer.takeError()))}};
        if (!branch_counters.empty()) {
            reply["branches"] = take_branches();
        }
        write_frame(map(reply));
    }
    return 0;
}

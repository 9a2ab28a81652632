// A worker that runs LLVM's readers and writers. Those crash on damaged input, which is why this is
// a process of its own. It also dies of a request that takes too much time or memory.
//
// A request on standard input is two frames: a task's name and its input. The answer on standard
// output is one frame with a CBOR map: {"answer": ...} or {"error": bytes}. A frame is a length of
// 8 bytes, little-endian, and that many bytes.
#include "tasks.h"

#include <array>
#include <iostream>
#include <llvm/Support/Endian.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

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

llvm::Expected<Item> perform(const std::string &name, llvm::StringRef input)
{
    for (const Task *task = Task::last; task; task = task->previous) {
        if (name == task->name) {
            return task->function(input);
        }
    }
    return failure("no such task");
}

} // namespace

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

int main()
{
    const rlimit memory = {MAX_MEMORY, MAX_MEMORY};
    setrlimit(RLIMIT_AS, &memory);
    std::ios::sync_with_stdio(false);
    for (std::string task, input; read_frame(task) && read_frame(input);) {
        // Processor time, so that a busy machine is no hang.
        const itimerval deadline = {{}, {MAX_SECONDS, 0}};
        setitimer(ITIMER_PROF, &deadline, nullptr);
        llvm::Expected<Item> answer = perform(task, input);
        write_frame(answer ? map({{"answer", *answer}})
                           : map({{"error", bytes(llvm::toString(answer.takeError()))}}));
    }
    return 0;
}

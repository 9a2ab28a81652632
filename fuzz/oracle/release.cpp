// Tells which LLVM this is, so that an oracle may have any name.
#include "tasks.h"

const Task release_task("release", [](llvm::StringRef) -> llvm::Expected<Item> {
    return number(LLVM_VERSION_MAJOR);
});

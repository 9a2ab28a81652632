"""Raw MemProf dumps whose bytes are allocated in libraries that no binary describes."""
from memprof_files import dump, mib
from recipe import Case, Field

MAIN, START = 0x401100, 0x400020
OWN, CXX, LIBC, LOADER, MALLOC, NAMELESS = (0x7F0000000010 + (n << 20) for n in range(6))
# Build ids differ in their size.
SEGMENTS = [(0x400000, 0x500000, 20)] + [
    (address - 0x10, address + 0x1000, size)
    for address, size in ((LIBC, 8), (OWN, 4), (CXX, 9), (LOADER, 10), (MALLOC, 11), (NAMELESS, 0))]
LEFT_OUT = "binary.library-left-out"
MUCH = 1 << 20


def heap(name, rule, says, *allocations):
    """An allocation is its bytes, and the callers of malloc. One is always made by main."""
    numbered = list(enumerate([(100, MAIN, LIBC), *allocations], 1))
    data = dump([bytes(Field(36).set(mib(n), size)) for n, (size, *_) in numbered],
                [(n, MALLOC, *callers) for n, (_, *callers) in numbered], SEGMENTS)
    return Case(name, data, rule, says=says, options={"binary": "debug_info.sound.elf"})


CASES = [
    heap("own", LEFT_OUT, 'id 01010101 was not given, but allocates 90.0% of the bytes; it is '
         'called from "leaf"', (900000, OWN, MAIN, LIBC), (99900, MAIN, LIBC)),
    heap("without-id", LEFT_OUT, "without a build id", (MUCH, NAMELESS, MAIN, LIBC)),
    heap("at-start-up", LEFT_OUT, "01010101 was not given", (MUCH, OWN, LOADER)),
    heap("through-the-system", LEFT_OUT, "id 01010101 was", (72704, CXX, LOADER),
         (MUCH, LIBC, CXX, OWN, MAIN, LIBC)),
    heap("as-large-as-the-reserve", LEFT_OUT, "id 01010101 was", (73728, OWN, MAIN, LIBC)),
    heap("outermost-of-a-cut-stack", LEFT_OUT, "id 01010101 was", (MUCH, OWN, MAIN, LIBC),
         (1, *[MAIN] * 28, OWN)),
    heap("a-tenth", LEFT_OUT, "10.0%", (MUCH, OWN, MAIN, LIBC), (9 * MUCH - 100, MAIN, LIBC)),
    heap("under-a-tenth", None, "", (MUCH, OWN, MAIN, LIBC), (9 * MUCH, MAIN, LIBC)),
    heap("few-bytes", None, "", (65535, OWN, MAIN, LIBC)),
    heap("calling-back", None, "", (MUCH, MAIN, OWN, MAIN, LIBC)),
    heap("c-library", None, "", (MUCH, LIBC), (MUCH, LIBC, 7), (MUCH,)),
    heap("in-no-code", "binary.mostly-dropped", "3 of 4", (MUCH, LIBC),
         (60, 8, LIBC), (60, 9)),
    heap("c-library-with-frame-pointers", None, "", (MUCH, LIBC, MAIN, LIBC, LIBC, START)),
    *(heap(f"cxx-library-{size}", None, "", (size, CXX, LOADER), (MUCH, CXX, MAIN, LIBC))
      for size in (72704, 73728)),
]

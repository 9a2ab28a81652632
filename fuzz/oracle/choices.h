// Reads a fuzzer's bytes as a run of decisions. When they run out, every choice is the least.
#ifndef FUZZ_ORACLE_CHOICES_H
#define FUZZ_ORACLE_CHOICES_H

#include <array>
#include <cstdint>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MD5.h>

// Those of the corpus, and the shapes that other languages and compiler passes give them.
constexpr std::array FUNCTION_NAMES{
    "main",           "count_words",   "print_word", "clamp",
    "drive",          "even",          "odd",        "_Z3fooi",
    "_ZTV4Base",      "f.llvm.17",     "f.part.0",   "g.__uniq.42",
    "g.cold.1",       "dir/a.c;local", "a.c:local",  "-[View draw:in:]",
    "$s4main3fooyyF", "?f@@YAXXZ",     "größe",      "go.(*T).m",
    "operator new",   "1234",          "_"};

class Choices
{
public:
    explicit Choices(llvm::StringRef bytes) : rest(bytes) {}

    // `limit` is at most 256.
    uint32_t below(size_t limit) { return static_cast<uint32_t>(bits(1) % limit); }

    bool one_in(size_t times) { return below(times) == times - 1; }

    template <typename Array> auto among(const Array &options)
    {
        return options[below(std::size(options))];
    }

    // Mostly small, and of every size.
    uint64_t count()
    {
        constexpr std::array widths{1U, 1U, 1U, 1U, 2U, 3U, 4U, 8U};
        return bits(among(widths));
    }

    const char *name() { return among(FUNCTION_NAMES); }

    // A hash or id: sometimes one of the two that LLVM's maps reserve.
    uint64_t key()
    {
        if (one_in(64)) {
            return UINT64_MAX - below(2);
        }
        return one_in(4) ? count() : llvm::MD5Hash(name());
    }

    template <typename Action> void up_to(size_t times, Action action)
    {
        for (uint32_t left = below(times + 1); left > 0; left--) {
            action();
        }
    }

private:
    uint64_t bits(size_t width)
    {
        uint64_t value = 0;
        for (const uint8_t byte : rest.take_front(width).bytes()) {
            value = value << 8 | byte;
        }
        rest = rest.substr(width);
        return value;
    }

    llvm::StringRef rest;
};

#endif

/* The demangler ends in time on any name, and keeps to its buffer. The input is also taken as the
 * words of a path, which are mangled in each scheme and must come back. */
#include "cli/names/demangle.h"
#include "cli/names/watchdog.h"
#include "fuzz/target.h"

#include <stdio.h>

enum { MOST_WORDS = 8, LONGEST_WORD = 40, PATH_SIZE = MOST_WORDS * (LONGEST_WORD + 4) };

struct path_forms {
    char mangled[PATH_SIZE];  /* "1a2bc" */
    char readable[PATH_SIZE]; /* "a::bc" */
    size_t word_count;
};

/* Each word is as long as its first byte says. */
static struct path_forms path_from(const uint8_t *data, size_t size)
{
    struct path_forms path = {0};
    for (size_t next = 0; next < size && path.word_count < MOST_WORDS; path.word_count++) {
        char word[LONGEST_WORD + 1] = "";
        const size_t wanted = 1U + data[next] % LONGEST_WORD;
        for (size_t i = 0; i < wanted && next < size; i++) {
            word[i] = (char)('a' + data[next++] % 26);
        }
        const size_t mangled = strlen(path.mangled);
        const size_t readable = strlen(path.readable);
        snprintf(path.mangled + mangled, PATH_SIZE - mangled, "%zu%s", strlen(word), word);
        snprintf(path.readable + readable, PATH_SIZE - readable, "%s%s", readable ? "::" : "",
                 word);
    }
    return path;
}

struct scheme {
    const char *mangled[2]; /* before and after the path */
    const char *readable[2];
};

static void require_round_trip(const struct path_forms *path, struct scheme scheme)
{
    char mangled[2 * PATH_SIZE];
    char expected[2 * PATH_SIZE];
    char readable[PROFCHECK_READABLE_NAME_SIZE];
    snprintf(mangled, sizeof mangled, "%s%s%s", scheme.mangled[0], path->mangled,
             scheme.mangled[1]);
    snprintf(expected, sizeof expected, "%s%s%s", scheme.readable[0], path->readable,
             scheme.readable[1]);
    require(text_fault("the name that was mangled",
                       demangle(mangled, readable) ? readable : mangled, expected));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Each input is a run of its own, with the time that a run has. */
    start_watchdog();
    char *name = strndup(size > 0 ? (const char *)data : "", size);
    char readable[PROFCHECK_READABLE_NAME_SIZE];
    if (name && demangle(name, readable)) {
        require(strstr(name, "_Z") || strstr(name, "_R") ? NULL : "a plain name is demangled");
        require(strlen(readable) < sizeof readable ? NULL : "the readable name has no end");
    }
    free(name);

    start_watchdog();
    const struct path_forms path = path_from(data, size);
    if (path.word_count > 1) {
        char v0[sizeof "_RC" + 2 * (size_t)MOST_WORDS];
        snprintf(v0, sizeof v0, "_R%.*sC", 2 * ((int)path.word_count - 1), "NvNvNvNvNvNvNv");
        require_round_trip(&path, (struct scheme){{v0, ""}, {"", ""}});
        require_round_trip(&path, (struct scheme){{"_ZN", "17h0123456789abcdefE"}, {"", ""}});
        require_round_trip(&path, (struct scheme){{"_ZN", "Ei"}, {"", "(int)"}});
        require_round_trip(&path, (struct scheme){{"_Z1f.c;_ZN", "Ev"}, {"_Z1f.c;", "()"}});
        require_round_trip(&path, (struct scheme){{"[f:1 @ _ZN", "Ev]"}, {"[f:1 @ ", "()]"}});
    }
    return 0;
}

/* A command line, response file or list means what it was made to mean. The input first chooses a
 * meaning, and then one of its many spellings. Any bytes are also given to each parser as they are.
 */
#include "cli/io/merge_list.h"
#include "cli/profdata/translation.h"
#include "codecs/base/reader.h"
#include "fuzz/target.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ITEMS = 24, TEXT_SIZE = 32 };

static struct reader choices;

/* 0 once the input is used up. */
static unsigned choose(unsigned count)
{
    return read_u8(&choices) % count;
}

#define ONE_OF(...)         \
    ((const char *const[]){ \
        __VA_ARGS__}[choose(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

struct text {
    char bytes[TEXT_SIZE];
};

/* Of ASCII, and at least `start`. */
static struct text any_text(const char *start, const char *forbidden)
{
    struct text text = {0};
    size_t size = (size_t)snprintf(text.bytes, sizeof text.bytes, "%s", start);
    for (unsigned left = choose(TEXT_SIZE / 2); left > 0; left--) {
        const char byte = (char)(1 + choose(127));
        text.bytes[size] = byte;
        size += !strchr(forbidden, byte);
    }
    text.bytes[size] = '\0';
    return text;
}

static uint64_t any_weight(void)
{
    const uint64_t weight = read_u64(&choices) >> choose(64);
    return weight > 0 ? weight : 1;
}

/* A merge, as its user thinks of it. */
struct meaning {
    struct text output;
    struct text list;
    struct text paths[MOST_ITEMS + 1];
    uint64_t weights[MOST_ITEMS + 1];
    bool has_weight[MOST_ITEMS + 1];
    size_t count;
    unsigned jobs;
    bool is_sparse;
    bool is_tolerant;
    bool is_text;
    bool is_sample;
};

enum syntax { OURS, LLVMS };

/* An option with its value, in one word or two. `letter` may be NULL. */
static void spell(struct words *words, enum syntax syntax, const char *name, const char *letter,
                  const char *value)
{
    const bool is_short = letter && choose(2);
    const bool is_joined = choose(2) && !(syntax == OURS && is_short);
    const char *dashes = syntax == LLVMS ? ONE_OF("-", "--") : (is_short ? "-" : "--");
    char word[4 * TEXT_SIZE];
    snprintf(word, sizeof word, "%s%s%s%s", dashes, is_short ? letter : name, is_joined ? "=" : "",
             is_joined ? value : "");
    words_add(words, word);
    if (!is_joined) {
        words_add(words, value);
    }
}

static void add_input(struct meaning *meaning, struct words *words, enum syntax syntax)
{
    const size_t i = meaning->count++;
    meaning->has_weight[i] = choose(2);
    meaning->weights[i] = meaning->has_weight[i] ? any_weight() : 1;
    meaning->paths[i] = any_text(meaning->has_weight[i] ? ONE_OF("p", "-p", ",", "@") : "p", "");
    if (meaning->has_weight[i]) {
        char value[2 * TEXT_SIZE];
        snprintf(value, sizeof value, "%" PRIu64 ",%s", meaning->weights[i],
                 meaning->paths[i].bytes);
        spell(words, syntax, "weighted-input", NULL, value);
    } else {
        words_add(words, meaning->paths[i].bytes);
    }
}

static void add_output(struct meaning *meaning, struct words *words, enum syntax syntax)
{
    meaning->output = any_text(ONE_OF("o", "-o", "--", "=", "-text"), "");
    spell(words, syntax, "output", "o", meaning->output.bytes);
}

static void add_jobs(struct meaning *meaning, struct words *words, enum syntax syntax)
{
    const unsigned base = syntax == LLVMS ? choose(3) : 0;
    char value[TEXT_SIZE];
    meaning->jobs = 1 + choose(200);
    snprintf(value, sizeof value, base == 0 ? "%u" : (base == 1 ? "0x%x" : "0%o"), meaning->jobs);
    spell(words, syntax, syntax == LLVMS ? "num-threads" : "jobs", "j", value);
}

static void add_our_option(struct meaning *meaning, struct words *words)
{
    switch (choose(3)) {
    case 0:
        meaning->is_sparse = true;
        words_add(words, "--sparse");
        break;
    case 1:
        meaning->is_tolerant = true;
        spell(words, OURS, "allow-refused", NULL, ONE_OF("100%", "100.0%", "1e2%"));
        break;
    default:
        meaning->is_text = choose(2);
        spell(words, OURS, "to", NULL, meaning->is_text ? "instr-text" : "instr-indexed:9");
    }
}

static void add_llvms_option(struct meaning *meaning, struct words *words)
{
    switch (choose(4)) {
    case 0:
        meaning->is_sparse = choose(2);
        words_add(words, meaning->is_sparse
                             ? ONE_OF("-sparse", "--sparse", "-sparse=true", "--sparse=1")
                             : ONE_OF("-sparse=false", "--sparse=0", "-sparse=FALSE"));
        break;
    case 1:
        meaning->is_tolerant = choose(2);
        spell(words, LLVMS, "failure-mode", NULL,
              meaning->is_tolerant ? ONE_OF("all", "warn") : "any");
        break;
    case 2:
        meaning->is_text = choose(2);
        words_add(words,
                  meaning->is_text ? ONE_OF("-text", "--text") : ONE_OF("-binary", "--extbinary"));
        break;
    default:
        meaning->is_sample = choose(2);
        words_add(words, meaning->is_sample ? "--sample" : "-instr");
    }
}

static void make_line(struct meaning *meaning, struct words *words, enum syntax syntax)
{
    add_output(meaning, words, syntax);
    add_input(meaning, words, syntax);
    for (unsigned left = choose(MOST_ITEMS); left > 0; left--) {
        const unsigned item = choose(6);
        if (item < 3) {
            (item == 0 ? add_input : (item == 1 ? add_output : add_jobs))(meaning, words, syntax);
        } else if (item == 3 && meaning->list.bytes[0] == '\0') {
            meaning->list = any_text("l", "");
            spell(words, syntax, "input-files", "f", meaning->list.bytes);
        } else {
            (syntax == LLVMS ? add_llvms_option : add_our_option)(meaning, words);
        }
    }
    if (choose(2)) {
        meaning->weights[meaning->count] = 1;
        meaning->paths[meaning->count] = any_text(ONE_OF("-o", "--"), "");
        words_add(words, "--");
        words_add(words, meaning->paths[meaning->count++].bytes);
    }
}

static void expect(bool holds, const char *fault)
{
    require(holds ? NULL : fault);
}

/* LLVM takes the weighted inputs after the others. */
static void expect_inputs(const struct arguments *found, const struct meaning *meant,
                          enum syntax syntax)
{
    require(number_fault("the number of inputs", found->operand_count, meant->count));
    const struct operand *next = found->operands;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < meant->count; i++) {
            if ((syntax == LLVMS && meant->has_weight[i]) == pass) {
                require(text_fault("an input", next->path, meant->paths[i].bytes));
                require(number_fault("a weight", next++->weight, meant->weights[i]));
            }
        }
    }
}

static void expect_meaning(const struct arguments *found, const struct meaning *meant,
                           enum syntax syntax)
{
    const char *format = found->target.format ? found->target.format : "instr-indexed";
    require(number_fault("the command", found->command, MERGE));
    require(text_fault("the output", found->output_paths[CONVERTED_FILE], meant->output.bytes));
    require(text_fault("the list", found->files_from, meant->list.bytes));
    require(number_fault("the number of threads", found->jobs, meant->jobs));
    require(
        number_fault("being sparse", found->target.sparse, meant->is_sparse && !meant->is_sample));
    require(
        number_fault("being tolerant", found->allowance.amount == WHOLE_SHARE, meant->is_tolerant));
    require(number_fault("being text", strstr(format, "-text") != NULL, meant->is_text));
    require(number_fault("being of samples", strstr(format, "sample-") != NULL, meant->is_sample));
    expect_inputs(found, meant, syntax);
}

static void try_our_line(void)
{
    struct meaning meaning = {0};
    struct words words = {0};
    words_add(&words, "profcheck");
    words_add(&words, "merge");
    make_line(&meaning, &words, OURS);
    struct arguments arguments;
    expect(parse_arguments((int)words.count, words.items, &arguments), "our line is refused");
    expect_meaning(&arguments, &meaning, OURS);
    arguments_free(&arguments);
    words_free(&words);
}

/* ---- Response files ---- */

struct response_file {
    FILE *stream;
    enum { PLAIN, UTF8, UTF16_LITTLE, UTF16_BIG, ENCODING_COUNT } encoding;
};

static void put(struct response_file file, char byte)
{
    const char unit[] = {'\0', byte, '\0'};
    fwrite(unit + (file.encoding != UTF16_BIG), file.encoding >= UTF16_LITTLE ? 2 : 1, 1,
           file.stream);
}

/* Each byte is written bare, after a backslash, or in quotes. */
static void put_word(struct response_file file, const char *word)
{
    char quote = '\0';
    for (; *word != '\0'; word++) {
        if (choose(4) == 3) {
            const char mark = quote != '\0' ? quote : *ONE_OF("'", "\"");
            put(file, mark);
            quote = (char)(mark ^ quote);
        }
        const bool is_special =
            *word == '\\' || (quote != '\0' ? *word == quote : strchr(" \t\r\n'\"", *word) != NULL);
        if (is_special || choose(8) == 7) {
            put(file, '\\');
        }
        put(file, *word);
    }
    if (quote != '\0') {
        put(file, quote);
    }
    for (const char *gap = ONE_OF(" ", "\n", "\r\n", "\t  "); *gap != '\0'; gap++) {
        put(file, *gap);
    }
}

static FILE *open_file(char argument[static TEXT_SIZE])
{
    const int descriptor = memfd_create("response", 0);
    snprintf(argument, TEXT_SIZE, "@/proc/self/fd/%d", descriptor);
    FILE *stream = fdopen(descriptor, "w");
    expect(stream != NULL, "no file can be made");
    return stream;
}

static void try_response_file(const struct words *written)
{
    static const char *const marks[] = {"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};
    char argument[TEXT_SIZE];
    const struct response_file file = {open_file(argument), choose(ENCODING_COUNT)};
    fputs(marks[file.encoding], file.stream);
    for (size_t i = 0; i < written->count; i++) {
        put_word(file, written->items[i]);
    }
    fflush(file.stream);
    struct words read = {0};
    expect(words_add_argument(&read, argument), "a response file is refused");
    require(number_fault("the words of a response file", read.count, written->count));
    for (size_t i = 0; i < read.count; i++) {
        require(text_fault("a word of a response file", read.items[i], written->items[i]));
    }
    words_free(&read);
    fclose(file.stream);
}

/* False if it is refused. The caller frees both. */
static bool take_llvms_line(const struct words *words, const char *own_options,
                            struct llvm_line *line, struct translation *translation)
{
    *translation = (struct translation){0};
    return parse_llvm_line(words->items, words->count, line) &&
           take_own_options(own_options, 0, translation) && translate(line, translation);
}

static void try_llvms_line(void)
{
    struct meaning meaning = {0};
    struct words words = {0};
    make_line(&meaning, &words, LLVMS);
    try_response_file(&words);
    struct llvm_line line;
    struct translation translation;
    expect(take_llvms_line(&words, "", &line, &translation), "LLVM's line is refused");
    expect_meaning(&translation.arguments, &meaning, LLVMS);
    translation_free(&translation);
    llvm_line_free(&line);
    words_free(&words);
}

/* ---- Lists ---- */

static void expect_entry(char *line, const char *path, uint64_t weight)
{
    uint64_t found_weight = 0;
    const char *found = merge_list_entry(line, &found_weight);
    require(found ? NULL : text_fault("the path in a list", "a refusal", path));
    assert(found);
    const bool has_dot = strncmp(found, "./", 2) == 0 && strcmp(found + 2, path) == 0;
    require(text_fault("the path in a list", has_dot ? found + 2 : found, path));
    require(*path != '\0' ? number_fault("the weight in a list", found_weight, weight) : NULL);
}

static void try_list(void)
{
    const uint64_t weight = any_weight();
    const struct text inner = any_text("p", "\n");
    const char *margin = ONE_OF("", " ", "\t\v", "\f\r");
    char path[2 * TEXT_SIZE];
    char line[4 * TEXT_SIZE] = "";
    snprintf(path, sizeof path, "%s.", inner.bytes);
    snprintf(line, sizeof line, "%s%" PRIu64 ",%s%s", margin, weight, path, margin);
    expect_entry(line, path, weight);
    snprintf(line, sizeof line, "%s#%s", margin, path);
    expect_entry(line, "", 0);

    const struct text any = any_text("", "");
    if (merge_list_can_name(any.bytes, false)) {
        FILE *list = fmemopen(line, sizeof line, "w");
        expect(list && merge_list_add(list, any.bytes, weight) && fclose(list) == 0,
               "a list cannot be written");
        *strchr(line, '\n') = '\0';
        expect_entry(line, any.bytes, weight);
    }
}

/* ---- Any bytes ---- */

/* Only the sanitizers judge these. A response file may name no other, so that none is opened. */
static void try_any_bytes(const uint8_t *data, size_t size)
{
    enum { LONGEST = 512 };
    size = size < LONGEST ? size : LONGEST;
    char text[LONGEST + 1] = "";
    for (size_t i = 0; i < size; i++) {
        text[i] = (char)(data[i] == '@' ? 'a' : data[i]);
    }
    char argument[TEXT_SIZE];
    FILE *file = open_file(argument);
    fwrite(text, 1, size, file);
    fflush(file);
    struct words words = {0};
    words_add_argument(&words, argument);
    fclose(file);

    struct llvm_line line;
    struct translation translation;
    take_llvms_line(&words, strchr(text, '\n') ? strchr(text, '\n') : "", &line, &translation);
    translation_free(&translation);
    llvm_line_free(&line);
    struct arguments arguments;
    parse_arguments((int)words.count, words.items, &arguments);
    arguments_free(&arguments);
    words_free(&words);
    merge_list_entry(text, &(uint64_t){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void (*const trials[])(void) = {try_our_line, try_llvms_line, try_list};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        choices = reader_over((struct bytes){data, size}, 0);
        trials[i]();
    }
    try_any_bytes(data, size);
    return 0;
}

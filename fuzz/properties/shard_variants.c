#include "fuzz/properties/shard_variants.h"

#include "codecs/base/key_map.h"
#include "codecs/base/writer.h"
#include "codecs/digest/name_hash.h"
#include "fuzz/target.h"

enum { WORD = 8, MOST_EDITS = 6 };

struct editor {
    uint64_t state;
    struct bytes file;
    const profcheck_result *described;
};

static uint64_t draw(struct editor *editor, uint64_t bound)
{
    return scatter_widely(++editor->state, 0) % bound;
}

/* An offset in any of the sections with that name; NO_INDEX if they are empty. */
static size_t draw_offset(struct editor *editor, const char *name)
{
    size_t offset = NO_INDEX;
    uint64_t seen = 0;
    const struct profcheck_section *section = NULL;
    for (size_t i = 0; (section = profcheck_section_at(editor->described, i)) != NULL; i++) {
        if (section->size > 0 && strcmp(section->name, name) == 0 && draw(editor, ++seen) == 0) {
            offset = (size_t)(section->offset + draw(editor, section->size));
        }
    }
    return offset < editor->file.size ? offset : NO_INDEX;
}

/* Copying a word of the records or values turns one call target, or address, into another. */
static void edit_word(struct editor *editor, uint8_t *word)
{
    const uint64_t choice = draw(editor, 8);
    const size_t from = draw_offset(editor, choice % 2 == 0 ? "records" : "values");
    if (choice < 3 && from != NO_INDEX && from - from % WORD + WORD <= editor->file.size) {
        memcpy(word, &editor->file.data[from - from % WORD], WORD);
    } else if (choice < 5) {
        memset(word, 0, WORD);
    } else {
        word[draw(editor, 4) == 0 ? draw(editor, WORD) : 0] = (uint8_t)draw(editor, 256);
    }
}

static void edit(struct editor *editor, uint8_t *copy)
{
    static const char *const sections[] = {"counters", "counters", "counters",   "counters",
                                           "values",   "values",   "values",     "bitmap",
                                           "bitmap",   "records",  "binary_ids", "header"};
    const size_t at = draw_offset(editor, sections[draw(editor, COUNT_OF(sections))]);
    if (at == NO_INDEX) {
        return;
    }
    if (draw(editor, 4) == 0 || at - at % WORD + WORD > editor->file.size) {
        copy[at] ^= (uint8_t)(1U << draw(editor, 8));
    } else {
        edit_word(editor, &copy[at - at % WORD]);
    }
}

static struct bytes make_variant(struct editor *editor, struct arena *arena)
{
    struct writer variant = writer_in(arena);
    const uint64_t profiles = draw(editor, 8) == 0 ? 2 : 1;
    for (uint64_t i = 0; i < profiles; i++) {
        const size_t start = variant.size;
        write_bytes(&variant, editor->file);
        for (uint64_t left = draw(editor, MOST_EDITS + 1); left > 0 && !writer_failed(&variant);
             left--) {
            edit(editor, &variant.data[start]);
        }
    }
    /* The copy ends where its allocation does. */
    return (struct bytes){arena_copy(arena, variant.data, variant.size, 1), variant.size};
}

void make_shard_variants(struct arena *arena, struct bytes file,
                         struct shard shards[static VARIANT_COUNT])
{
    struct profcheck_options options = fuzz_options();
    options.describe = true;
    profcheck_result *described = profcheck_check(file.data, file.size, &options);
    struct editor editor = {name_hash(file), file, described};
    for (size_t i = 0; i < VARIANT_COUNT; i++) {
        shards[i].file = make_variant(&editor, arena);
        shards[i].weight =
            draw(&editor, 16) == 0 ? UINT64_MAX >> draw(&editor, 32) : 1 + draw(&editor, 3);
    }
    profcheck_free(described);
}

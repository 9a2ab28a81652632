/* Damage to an encoded file, in the units that the formats use. */
#include "fuzz/mutator/mutator.h"

#include <ctype.h>
#include <elf.h>
#include <stdio.h>

/* A hash or id stays consistent if it changes wherever it stands. */
static void replace_everywhere(struct mutant *mutant, uint64_t old, uint64_t value)
{
    uint8_t pattern[sizeof old];
    store(pattern, old, sizeof old, false);
    uint8_t *place = mutant->data;
    const uint8_t *end = mutant->data + mutant->size;
    while ((place = memmem(place, (size_t)(end - place), pattern, sizeof pattern)) != NULL) {
        store(place, value, sizeof value, false);
        place += sizeof value;
    }
}

void damage_field(struct mutant *mutant, size_t offset, size_t size)
{
    static const size_t widths[] = {1, 1, 2, 4, 8, 8};
    size_t width = widths[random_below(mutant, COUNT_OF(widths))];
    width = width <= size ? width : 1;
    const size_t alignment = one_in(mutant, 3) ? 1 : width;
    const size_t start = random_below(mutant, size - width + 1);
    offset += start - start % alignment;

    struct reader field = reader_at(mutant, offset);
    field.big_endian = one_in(mutant, 16);
    const uint64_t old = read_uint(&field, width);
    struct reader other = reader_at(mutant, random_below(mutant, mutant->size) / width * width);
    const uint64_t value =
        one_in(mutant, 4) ? read_uint(&other, width) : telling_number(mutant, old);
    if (old > UINT32_MAX && one_in(mutant, 2)) {
        replace_everywhere(mutant, old, value);
    } else {
        store(mutant->data + offset, value, width, field.big_endian);
    }
}

static struct bytes random_line(struct mutant *mutant)
{
    size_t start = random_below(mutant, mutant->size);
    while (start > 0 && mutant->data[start - 1] != '\n') {
        start--;
    }
    struct reader rest = reader_at(mutant, start);
    bool has_end = false;
    const struct reader line = read_until(&rest, '\n', &has_end);
    return (struct bytes){line.next, line.left + has_end};
}

static void change_number(struct mutant *mutant)
{
    size_t start = random_below(mutant, mutant->size);
    while (start < mutant->size && !isdigit(mutant->data[start])) {
        start++;
    }
    uint64_t old = 0;
    size_t end = start;
    for (; end < mutant->size && isdigit(mutant->data[end]); end++) {
        old = 10 * old + mutant->data[end] - '0';
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%ju", telling_number(mutant, old));
    replace_bytes(mutant, start, end - start, bytes_of_string(digits));
}

void damage_text(struct mutant *mutant)
{
    const struct bytes line = random_line(mutant);
    const size_t offset = (size_t)(line.data - mutant->data);
    switch (random_below(mutant, 6)) {
    case 0:
        replace_bytes(mutant, offset, line.size, BYTES(""));
        break;
    case 1:
        replace_bytes(mutant, offset, 0, random_line(mutant));
        break;
    case 2:
        replace_bytes(mutant, offset, line.data[0] == ' ',
                      one_in(mutant, 2) ? BYTES("  ") : BYTES(""));
        break;
    default:
        change_number(mutant);
    }
}

/* Whatever looks like an offset behind the section, or like its size, is taken for one. */
void resize_section(struct mutant *mutant, size_t offset, size_t size)
{
    const size_t longest = one_in(mutant, 2) ? 4 : 32;
    const size_t length = 1 + random_below(mutant, size < longest ? size : longest);
    const size_t end = offset + size;
    const bool shrinks = one_in(mutant, 2);
    const uint64_t growth = shrinks ? 0 - (uint64_t)length : length;
    const size_t old_file_size = mutant->size;
    const struct bytes tail = {mutant->data + end - length, shrinks ? 0 : length};
    if (!replace_bytes(mutant, shrinks ? end - length : end, shrinks ? length : 0, tail)) {
        return;
    }
    for (size_t at = 8; at + 8 <= mutant->size; at++) {
        struct reader fields = reader_at(mutant, at - 8);
        const uint64_t previous = read_u64(&fields);
        const uint64_t value = read_u64(&fields);
        if ((value == size && previous == offset) || (value >= end && value <= old_file_size)) {
            store(mutant->data + at, value + growth, 8, false);
            at += 7;
        }
    }
    /* Many sections start with a count of their items. */
    if (length < size && one_in(mutant, 2)) {
        mutant->data[offset] = (uint8_t)(mutant->data[offset] + (shrinks ? -1 : 1));
    }
}

/* The section moves to the end of the file, so that nothing else has to. */
void resize_elf_section(struct mutant *mutant, size_t offset)
{
    struct reader header = reader_at(mutant, offsetof(Elf64_Ehdr, e_shoff));
    struct reader table = reader_at(mutant, read_u64(&header));
    while (table.left > 0) {
        struct reader entry =
            reader_from(read_span(&table, sizeof(Elf64_Shdr)), offsetof(Elf64_Shdr, sh_offset));
        const size_t fields = entry.offset;
        const bool is_wanted = read_u64(&entry) == offset;
        const struct reader old = reader_slice(reader_at(mutant, offset), 0, read_u64(&entry), 1);
        const size_t moved = offset + old.left == mutant->size ? offset : mutant->size;
        if (!is_wanted || old.left == 0 ||
            !replace_bytes(mutant, moved, mutant->size - moved, reader_bytes(old))) {
            continue;
        }
        const size_t from = random_below(mutant, old.left);
        const size_t to = random_below(mutant, old.left);
        const size_t length = 1 + random_below(mutant, old.left - from);
        if (one_in(mutant, 2)) {
            replace_bytes(mutant, moved + from, length, BYTES(""));
        } else {
            replace_bytes(mutant, moved + to, 0,
                          (struct bytes){mutant->data + moved + from, length});
        }
        if (fields < moved) {
            store(mutant->data + fields, moved, 8, false);
            store(mutant->data + fields + 8, mutant->size - moved, 8, false);
        }
        return;
    }
}

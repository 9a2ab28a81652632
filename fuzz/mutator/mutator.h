/* Mutations that get past offsets, hashes and checksums. They add to an engine's own. */
#ifndef FUZZ_MUTATOR_MUTATOR_H
#define FUZZ_MUTATOR_MUTATOR_H

#include "codecs/base/reader.h"

/* An input that is changed in place. */
struct mutant {
    uint8_t *data;
    size_t size;
    size_t capacity;
    uint64_t random;
};

/* Takes a profile, an ELF file or a dump. False if the bytes are none of these. */
bool mutate(struct mutant *mutant);

/* Hands out the next value for the field that `mutate` has chosen, if one is waiting. It replaces
 * the whole mutant. */
bool continue_with_field(struct mutant *mutant);

/* Repeats a part of a profile up to 2^`doublings` times, and compresses it if it can. False if the
 * result is refused or too large. */
bool scale_up(struct mutant *mutant, unsigned doublings);

/* Gives each zlib stream that is not compressed the checksum of what it now holds. */
void mend_checksums(struct mutant *mutant);

/* ---- The parts ---- */

/* `limit` is not 0. */
uint64_t random_below(struct mutant *mutant, uint64_t limit);

static inline bool one_in(struct mutant *mutant, uint64_t times)
{
    return random_below(mutant, times) == 0;
}

/* A neighbour of `old`, the edge of a type, or a key that LLVM's maps reserve. */
uint64_t telling_number(struct mutant *mutant, uint64_t old);

/* Replaces `size` bytes at `offset`. `with` may lie in the mutant. False if there is no room. */
bool replace_bytes(struct mutant *mutant, size_t offset, size_t size, struct bytes with);

bool append_bytes(struct mutant *mutant, struct bytes more);

struct reader reader_at(const struct mutant *mutant, size_t offset);
void store(uint8_t *place, uint64_t value, size_t width, bool big_endian);

/* While set, the encoders write zlib streams that are not compressed. */
void store_streams(bool wanted);

/* Changes one value or list of a dump, which stays well-formed CBOR. */
void edit_dump(struct mutant *dump, bool content_only);

/* Repeats one string or element of a dump's content. */
void scale_dump(struct mutant *dump, uint64_t times);

/* Chooses one of the fields that the decoders read, and tries its first value. False if none is
 * observed. */
bool begin_with_field(struct mutant *mutant);

/* Changes one field among `size` bytes at `offset`, which are at least one. */
void damage_field(struct mutant *mutant, size_t offset, size_t size);

/* Changes one number or line of a text. */
void damage_text(struct mutant *mutant);

/* Cuts or repeats the last few bytes of a section, and makes offsets and sizes fit again. */
void resize_section(struct mutant *mutant, size_t offset, size_t size);

/* Cuts or repeats any run of the ELF section at `offset`. */
void resize_elf_section(struct mutant *mutant, size_t offset);

#endif

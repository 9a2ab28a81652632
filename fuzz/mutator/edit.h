/* What the edits of a dump share. */
#ifndef FUZZ_MUTATOR_EDIT_H
#define FUZZ_MUTATOR_EDIT_H

#include "fuzz/items.h"
#include "fuzz/mutator/mutator.h"

enum { LONGEST_HEAD = 9 };

struct bytes encode_head(uint8_t room[static LONGEST_HEAD], enum item_type type, uint64_t value);

/* Replaces a part of what is inside an item, which then has `value` bytes, elements or entries. */
void change_inside(struct mutant *dump, struct item item, struct bytes part, struct bytes with,
                   uint64_t value);

/* Something at any depth in `item`. Here a short member is as likely as a long one. */
struct item random_part(struct mutant *dump, struct item item);

#endif

/* Locations and calling contexts as text spells them: `2.1` and `[main:3 @ f:2.1 @ leaf]`. */
#ifndef CODECS_SAMPLE_SPELLING_H
#define CODECS_SAMPLE_SPELLING_H

#include "codecs/base/writer.h"
#include "codecs/fields/text.h"
#include "codecs/sample/tables.h"

/* Advances past a location. False if none comes next. */
static inline bool read_sample_location(struct reader *text, struct sample_location *location)
{
    uint64_t line = 0;
    uint64_t discriminator = 0;
    const bool parsed =
        read_decimal(text, &line) && (!read_if(text, '.') || read_decimal(text, &discriminator));
    *location = (struct sample_location){(uint32_t)line, (uint32_t)discriminator};
    return parsed && (line | discriminator) <= UINT32_MAX;
}

struct spelled_context {
    struct reader rest;
    bool more;
};

struct spelled_frame {
    struct bytes name;
    bool has_location;
    struct sample_location location;
};

/* False unless the name is in brackets. */
MUST_USE bool spelled_context_open(struct bytes name, struct spelled_context *context);

/* There is at least one frame, though its name may be empty. False after the last. */
MUST_USE bool spelled_context_next(struct spelled_context *context, struct spelled_frame *frame);

/* The reverse of both. A frame's name is an index into `names`. */
void spell_location(struct writer *writer, struct sample_location location);
void spell_context(struct writer *writer, struct sample_frames frames, const struct bytes *names);

#endif

/* Decodes sample profiles in text, as LLVM's SampleProfileReaderText does. Indentation gives a line
 * its place in the tree, so decoding ends at the first line that cannot be understood. */
#ifndef CODECS_SAMPLE_TEXT_TEXT_H
#define CODECS_SAMPLE_TEXT_TEXT_H

#include "codecs/sample/item.h"

#define TEXT_CHECKSUM "!CFGChecksum:"
#define TEXT_ATTRIBUTES "!Attributes:"
#define TEXT_FLAT "!Flat"
#define TEXT_VTABLES "vtables "

enum likeness sample_text_detect(struct bytes file);

/* Gives the flags that follow from the lines. False, with a finding, if it stopped early. */
MUST_USE bool sample_text_decode(struct context *context, struct sample_sink sink, unsigned *flags);

struct sample_text_line {
    size_t indent;
    struct sample_item item; /* without its depth */
    struct reader targets;   /* the rest of a line or a vtable site */
};

/* These know one line and make no findings. They give NULL, or else what was expected. */
const char *parse_sample_line(struct bytes bytes, uint64_t offset, struct sample_text_line *line);
const char *parse_sample_call(struct reader *targets, struct sample_item *call);
const char *parse_sample_vtable(struct reader *targets, struct sample_item *vtable);

/* Advances past a run of spaces and returns its length. */
static inline size_t read_spaces(struct reader *text)
{
    size_t count = 0;
    while (peek_at(text, count) == ' ') {
        count++;
    }
    read_span(text, count);
    return count;
}

#endif

/* Takes untrusted CBOR apart, head by head. Nothing is allocated, whatever sizes it declares. */
#ifndef CODECS_DOCUMENT_CBOR_TOKEN_H
#define CODECS_DOCUMENT_CBOR_TOKEN_H

#include "codecs/base/reader.h"

enum token_kind {
    TOKEN_MALFORMED, /* or a string in pieces, a tag, or nesting that no dump has */
    TOKEN_CUT,
    TOKEN_NUMBER,
    TOKEN_STRING, /* of text or bytes */
    TOKEN_ARRAY,
    TOKEN_MAP,
    TOKEN_BOOL,
    TOKEN_NULL,
    TOKEN_OTHER, /* negative, floating-point or undefined */
    TOKEN_BREAK
};

/* The length of an array or map that a break ends. */
#define UNTIL_BREAK UINT64_MAX

struct token {
    enum token_kind kind;
    uint64_t value; /* a number, a truth value, or a length; a map's counts keys and values */
    struct bytes string;
};

static inline bool token_is_fault(enum token_kind kind)
{
    return kind == TOKEN_MALFORMED || kind == TOKEN_CUT;
}

/* Does not advance past a fault. */
struct token read_token(struct reader *from);

/* Advances past one item with all its parts, or up to its fault. Gives the kind of either. */
enum token_kind skip_item(struct reader *from);

#endif

/* libyaml's events, with byte offsets, and with findings for what LLVM would not take. The caller
 * descends by the profile's schema, so nesting beyond it is refused at its first bracket. */
#ifndef CODECS_FIELDS_YAML_H
#define CODECS_FIELDS_YAML_H

#include "codecs/report/context.h"

#include <yaml.h>

/* A family's rules for what can be wrong with its YAML. */
struct yaml_rules {
    enum rule syntax;
    enum rule key;           /* unknown, repeated or missing */
    enum rule value;         /* of the wrong kind, or out of range */
    enum rule feature;       /* a part of YAML that LLVM may read in its own way */
    enum rule documents;     /* there is a second one */
    enum rule final_newline; /* a closing marker lacks it */
};

/* After a fault every function returns false, so loops end by themselves. */
struct yaml_reader {
    struct context *context;
    const struct yaml_rules *rules;
    yaml_parser_t parser;
    yaml_event_t event;  /* the next one to be taken */
    uint64_t offset;     /* of that event */
    uint64_t scalar_end; /* of the last scalar */
    bool is_at_item;     /* of a list */
    bool failed;

    struct reader text; /* libyaml counts characters; this has passed `characters` of them */
    size_t characters;
    bool is_ascii;
};

/* Call yaml_close whatever yaml_open returns. It stops at the first document with content, or at
 * the end. */
MUST_USE bool yaml_open(struct context *context, const struct yaml_rules *rules,
                        struct yaml_reader *yaml);
void yaml_close(struct yaml_reader *yaml);

static inline bool yaml_is_at(const struct yaml_reader *yaml, yaml_event_type_t type)
{
    return !yaml->failed && yaml->event.type == type;
}

/* After the first document: whether the file has nothing more. */
MUST_USE bool yaml_finish(struct yaml_reader *yaml);

/* Whether the next value is left out altogether, as in "key:". It is then taken. */
bool yaml_take_nothing(struct yaml_reader *yaml);

/*     for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) take a value
 * A null counts as an empty list. */
MUST_USE bool yaml_first_item(struct yaml_reader *yaml);
MUST_USE bool yaml_next_item(struct yaml_reader *yaml);

struct yaml_mapping {
    const char *(*key_name)(int key); /* NULL past the last */
    const char *const *keys;          /* used if there is no such function; ends in NULL */
    uint32_t required;                /* a bit for each key */
    uint32_t seen;
    uint64_t offset;
    bool started;
};

/*     while (yaml_next_key(yaml, &mapping, &key)) take a value
 * Refuses a key that is unknown, repeated or, at the end, missing. */
MUST_USE bool yaml_next_key(struct yaml_reader *yaml, struct yaml_mapping *mapping, int *key);

/* The next value, which stays in libyaml's memory until yaml_advance. */
MUST_USE bool yaml_peek_scalar(struct yaml_reader *yaml, const char *what, struct bytes *scalar);
bool yaml_advance(struct yaml_reader *yaml);

/* Reports that the next value is not `what`. Always false. */
bool yaml_refuse_value(struct yaml_reader *yaml, const char *what);

/* These take a value, and yield 0 or nothing after a fault. */
uint64_t yaml_take_number(struct yaml_reader *yaml, size_t width);
MUST_USE bool yaml_take_boolean(struct yaml_reader *yaml);
struct bytes yaml_take_string(struct yaml_reader *yaml, struct arena *arena);

#endif

#include "codecs/report/facts.h"

#include "codecs/report/context.h"

void note_build_id(struct context *context, struct reader id)
{
    struct provenance *provenance = &context->facts.provenance;
    describe_build_id(context, id);
    if (provenance->wanted && id.left > 0) {
        (void)LIST_PUSH(context->arena, &provenance->build_ids,
                        (struct placed_bytes){reader_bytes(id), id.offset});
    }
}

void note_mapping(struct context *context, struct mapping mapping)
{
    struct provenance *provenance = &context->facts.provenance;
    if (provenance->wanted) {
        (void)LIST_PUSH(context->arena, &provenance->mappings, mapping);
    }
}

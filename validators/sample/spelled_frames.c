#include "validators/sample/spelled_frames.h"

#include "codecs/report/escape.h"

static void check_frame(struct context *context, const struct spelled_frame *frame, bool is_caller,
                        uint64_t offset)
{
    if (frame->name.size == 0) {
        report(context, RULE_SAMPLE_CONTEXT, offset, "a frame of the context has no name");
    } else if (bytes_contain(frame->name, ':') && is_caller && !frame->has_location) {
        report(context, RULE_SAMPLE_CONTEXT, offset,
               "a frame is %s; expected NAME:LINE or NAME:LINE.DISCRIMINATOR",
               quote(frame->name).text);
    } else if (bytes_contain(frame->name, ':')) {
        report(context, RULE_SAMPLE_TEXT_NAME, offset,
               "LLVM would cut the frame %s at its first colon", quote(frame->name).text);
    } else if (frame->location.line > SAMPLE_MAX_LINE) {
        report(context, RULE_SAMPLE_LINE, offset, "a frame is at line %u; expected at most %d",
               frame->location.line, SAMPLE_MAX_LINE);
    }
}

bool check_spelled_frames(struct context *context, struct bytes name, bool is_looked_up,
                          uint64_t offset)
{
    struct spelled_context frames;
    if (!spelled_context_open(name, &frames)) {
        report(context, RULE_SAMPLE_CONTEXT, offset, "the context does not end in \"]\"");
        return false;
    }
    for (struct spelled_frame frame; spelled_context_next(&frames, &frame);) {
        check_frame(context, &frame, frames.more, offset);
        if (is_looked_up && !frames.more && frame.has_location) {
            report(
                context, RULE_SAMPLE_TEXT_NAME, offset,
                "the last frame, %s, has a location, so the compiler would not find this function",
                quote(frame.name).text);
        }
    }
    return true;
}

#include "codecs/report/attempt.h"

void attempt_begin(struct attempt *attempt, struct context *parent)
{
    *attempt = (struct attempt){.context = *parent,
                                .parent = parent,
                                .budget_before = *parent->budget,
                                .scratch = arena_on(parent->budget),
                                .kept = arena_on(parent->budget)};
    attempt->context.arena = &attempt->scratch;
    attempt->context.kept = &attempt->kept;
}

bool attempt_end(struct attempt *attempt, bool succeeded)
{
    struct context *parent = attempt->parent;
    if (succeeded && is_spotless(&attempt->context)) {
        arena_take_over(parent->arena, &attempt->scratch);
        arena_take_over(parent->kept, &attempt->kept);
        parent->compatibility = attempt->context.compatibility;
        parent->facts = attempt->context.facts;
        parent->description = attempt->context.description;
        return true;
    }
    arena_clear(&attempt->scratch);
    arena_clear(&attempt->kept);
    if (!parent->budget->system_refused) {
        *parent->budget = attempt->budget_before;
    }
    return false;
}

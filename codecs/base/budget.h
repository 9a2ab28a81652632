/* What one operation on one file may cost. Once a resource runs out, every later request fails,
 * so the work stops by itself and the first cause is the one reported. */
#ifndef CODECS_BASE_BUDGET_H
#define CODECS_BASE_BUDGET_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

enum resource {
    RESOURCE_MEMORY,
    RESOURCE_INFLATED,
    RESOURCE_WORK,
    RESOURCE_NESTING,
    RESOURCE_EXPANSION, /* what the file would cost LLVM; see expansion.h */
    RESOURCE_COUNT
};

/* Tiny names compress a thousandfold, and each is hashed or sorted. */
enum { WORK_PER_NAME = 64 };

struct budget {
    uint64_t limit[RESOURCE_COUNT];
    uint64_t spent[RESOURCE_COUNT];
    uint64_t peak_memory;
    bool exhausted;
    enum resource lacking; /* the first to run out */
    bool system_refused;   /* memory ran out below the limit */
};

static inline struct budget budget_unlimited(void)
{
    struct budget budget = {0};
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        budget.limit[resource] = UINT64_MAX;
    }
    return budget;
}

static inline bool budget_spend(struct budget *budget, enum resource resource, uint64_t amount)
{
    if (budget->exhausted) {
        return false;
    }
    if (amount > budget->limit[resource] - budget->spent[resource]) {
        budget->exhausted = true;
        budget->lacking = resource;
        return false;
    }
    budget->spent[resource] += amount;
    return true;
}

static inline uint64_t budget_left(const struct budget *budget, enum resource resource)
{
    return budget->limit[resource] - budget->spent[resource];
}

static inline void budget_refund(struct budget *budget, enum resource resource, uint64_t amount)
{
    assert(amount <= budget->spent[resource]);
    budget->spent[resource] -= amount;
}

/* Allows the same work and inflating again, for a step that reads the input once more. */
static inline void budget_renew(struct budget *budget)
{
    budget->spent[RESOURCE_INFLATED] = 0;
    budget->spent[RESOURCE_WORK] = 0;
    budget->spent[RESOURCE_EXPANSION] = 0;
}

/* Passes on the failure of a budget that a part of the work had for itself. */
static inline void budget_exhaust_like(struct budget *budget, const struct budget *exhausted)
{
    budget->exhausted = true;
    budget->lacking = exhausted->lacking;
    budget->system_refused = exhausted->system_refused;
}

static inline void budget_allocation_failed(struct budget *budget)
{
    if (!budget->exhausted) {
        budget->exhausted = true;
        budget->lacking = RESOURCE_MEMORY;
        budget->system_refused = true;
    }
}

#endif

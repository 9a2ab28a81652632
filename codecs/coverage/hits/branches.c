#include "codecs/coverage/hits/branches.h"

/* NO_INDEX when memory ran out. */
static size_t site_at(struct branch_sites *sites, size_t parent, uint64_t position)
{
    const size_t count = sites->sites.count;
    const struct branch_site site = {.parent = parent, .position = position, .index = count};
    const size_t index =
        key_map_add(&sites->by_place, key_of_pair(parent, position, sites->by_place.seed), count);
    const bool is_there = index != count || LIST_PUSH(sites->by_place.arena, &sites->sites, site);
    return is_there && !sites->by_place.arena->budget->exhausted ? index : NO_INDEX;
}

static size_t site_in_source(struct branch_sites *sites, size_t source, const struct region *region)
{
    return site_at(sites, site_at(sites, NO_INDEX, source), start_of(region));
}

/* A side without a counter cannot be taken, since the condition is constant. */
static bool can_be_taken(const struct region *region, size_t side)
{
    return is_branch(region) && region->counters[side] != 0;
}

static bool is_listed(const struct region *region)
{
    return can_be_taken(region, 0) || can_be_taken(region, 1);
}

static void add_to_site(struct branch_sites *sites, size_t index, struct region_counts counts)
{
    if (index != NO_INDEX) {
        struct branch_site *site = &sites->sites.items[index];
        site->has_branch = true;
        site->counts[0] += counts.of[0];
        site->counts[1] += counts.of[1];
    }
}

static void add_where_written(struct branch_sites *sites, const struct intake_function *function)
{
    const struct function_mapping *mapping = &function->mapping;
    for (size_t id = 0; id < mapping->files.count; id++) {
        const struct mapped_file *file = &mapping->files.items[id];
        for (size_t i = file->first_region; i < file->first_region + file->region_count; i++) {
            const struct region *region = &mapping->regions.items[i];
            if (is_listed(region)) {
                add_to_site(sites, site_in_source(sites, function->sources.items[id], region),
                            function->counts.regions.items[i]);
            }
        }
    }
}

static void visit_file(struct branch_sites *sites, const struct intake_function *function,
                       struct expansion_visit visit, struct profcheck_covered *covered)
{
    const struct mapped_file *file = &function->mapping.files.items[visit.file];
    for (size_t i = file->first_region; i < file->first_region + file->region_count; i++) {
        const struct region *region = &function->mapping.regions.items[i];
        const struct region_counts counts = function->counts.regions.items[i];
        if (region->kind == REGION_EXPANSION) {
            const struct expansion_visit inner = {region->parameters[EXPANDED_FILE],
                                                  site_at(sites, visit.site, start_of(region))};
            (void)LIST_PUSH(sites->by_place.arena, &sites->visits, inner);
        } else if (is_listed(region) && visit.file != function->own_file) {
            add_to_site(sites, visit.site, counts);
        }
        for (size_t side = 0; side < COUNT_OF(counts.of); side++) {
            covered->total += can_be_taken(region, side);
            covered->hit += can_be_taken(region, side) && at_least_zero(counts.of[side]) > 0;
        }
    }
}

struct profcheck_covered add_branches(struct branch_sites *sites,
                                      const struct intake_function *function)
{
    add_where_written(sites, function);
    struct profcheck_covered covered = {0};
    const struct expansion_visit own = {
        function->own_file, site_at(sites, NO_INDEX, function->sources.items[function->own_file])};
    sites->visits.count = 0;
    (void)LIST_PUSH(sites->by_place.arena, &sites->visits, own);
    for (size_t i = 0; i < sites->visits.count; i++) {
        visit_file(sites, function, sites->visits.items[i], &covered);
    }
    return covered;
}

static int compare_sites(const void *left, const void *right)
{
    const struct branch_site *a = left;
    const struct branch_site *b = right;
    const int order = compare_u64(a->parent, b->parent);
    return order != 0 ? order : compare_u64(b->position, a->position);
}

/* The children of a site then lie together, from the last to the first. */
void sort_branch_sites(struct branch_sites *sites)
{
    LIST_SORT(&sites->sites, compare_sites);
}

/* The first child comes to be on top. */
static void push_children(struct branch_sites *sites, size_t parent)
{
    size_t first = 0;
    for (size_t end = sites->sites.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (sites->sites.items[middle].parent < parent) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (size_t i = first; i < sites->sites.count && sites->sites.items[i].parent == parent; i++) {
        (void)LIST_PUSH(sites->by_place.arena, &sites->pending, i);
    }
}

void list_branches(struct branch_sites *sites, size_t source, struct source_hits *hits)
{
    const size_t root =
        key_map_find(&sites->by_place, key_of_pair(NO_INDEX, source, sites->by_place.seed));
    if (root == NO_INDEX) {
        return;
    }
    struct branch_hits next = {0};
    push_children(sites, root);
    while (sites->pending.count > 0) {
        const struct branch_site *site =
            &sites->sites.items[sites->pending.items[--sites->pending.count]];
        if (site->parent == root && line_of(site->position) != next.line) {
            next = (struct branch_hits){.line = line_of(site->position)};
        }
        if (site->has_branch) {
            next.counts[0] = at_least_zero(site->counts[0]);
            next.counts[1] = at_least_zero(site->counts[1]);
            (void)LIST_PUSH(sites->by_place.arena, &hits->branches, next);
            next.number++;
        }
        push_children(sites, site->index);
    }
}

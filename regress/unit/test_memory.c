/* The arena, and what is built in it. */
#include "codecs/base/interner.h"
#include "codecs/base/key_set.h"
#include "codecs/base/ranking.h"
#include "codecs/document/tree.h"
#include "regress/support/support.h"

static void assert_written(const struct writer *writer, struct bytes expected)
{
    assert_int_equal(writer->size, expected.size);
    assert_memory_equal(writer->data, expected.data, expected.size);
}

static void memory_is_charged_and_refunded(void **state)
{
    (void)state;
    struct budget budget = {.limit[RESOURCE_MEMORY] = 100000};
    struct arena arena = arena_on(&budget);
    assert_non_null(arena_alloc(&arena, 100000, 1));
    arena_clear(&arena);
    assert_int_equal(budget.spent[RESOURCE_MEMORY], 0);
    assert_null(arena_alloc(&arena, 100001, 1));
    assert_true(budget.exhausted && !budget.system_refused);
}

static void an_overflowing_size_is_refused(void **state)
{
    (void)state;
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    assert_null(arena_alloc(&arena, UINT64_C(1) << 61, 8));
    assert_true(budget.exhausted);
}

static void lists_and_maps_keep_their_contents_as_they_grow(void **state)
{
    (void)state;
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    LIST(uint64_t) keys = {0};
    struct key_map map = key_map_in(&arena, 1);
    for (size_t i = 0; i < 10000; i++) {
        const uint64_t key = (uint64_t)i << 40;
        assert_true(LIST_PUSH(&arena, &keys, key));
        assert_int_equal(key_map_add(&map, key, i), i);
    }
    for (size_t i = 0; i < keys.count; i++) {
        assert_int_equal(key_map_add(&map, keys.items[i], 0), i);
        assert_int_equal(key_map_find(&map, keys.items[i] + 1), NO_INDEX);
    }
    arena_clear(&arena);
}

#ifdef __SANITIZE_ADDRESS__
static void the_item_past_a_list_is_poisoned(void **state)
{
    (void)state;
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    LIST(uint64_t) list = {0};
    LIST_RESERVE(&arena, &list, 3);
    assert_true(__asan_address_is_poisoned(list.items));
    for (int round = 0; round < 2; round++, list.count = 0) {
        while (list.count < 100) {
            assert_true(LIST_PUSH(&arena, &list, 1));
            assert_false(__asan_address_is_poisoned(&list.items[list.count - 1]));
            assert_true(__asan_address_is_poisoned(&list.items[list.count]));
        }
    }
    arena_clear(&arena);
}
#endif

/* The first key and 0 are what a free slot could be taken for. */
static void a_set_has_its_keys_and_no_others(void **state)
{
    (void)state;
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    uint64_t keys[260];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        keys[i] = (uint64_t)i << 40;
    }
    for (size_t first = 0; first < 2; first++) {
        for (size_t count = 0; first + count <= COUNT_OF(keys); count++) {
            const struct key_set set = key_set_of(&arena, count, keys + first, count);
            for (size_t i = 0; i < COUNT_OF(keys); i++) {
                assert_int_equal(key_set_has(&set, keys[i]), i >= first && i < first + count);
            }
        }
    }
    arena_clear(&arena);
}

static void a_patch_stays_inside_what_was_written(void **state)
{
    (void)state;
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct writer writer = writer_in(&arena);
    writer.big_endian = true;
    write_u32(&writer, 0x01020304);
    write_uleb128(&writer, 300);
    patch_uint(&writer, 2, 0xaabb, 2);
    patch_uint(&writer, 5, 0xffff, 2);
    assert_written(&writer, BYTES("\x01\x02\xaa\xbb\xac\x02"));
    arena_clear(&arena);
}

static void a_document_has_two_encodings(void **state)
{
    (void)state;
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct node *root = document_new(&arena);
    add_number(root, "bb", UINT64_MAX);
    struct node *names = add_array(root, "c");
    add_name(names, NULL, BYTES("\"\\\n"));
    add_name(names, NULL, BYTES("\xff"));
    add_blob(root, "ab", BYTES("\x0f"));

    struct writer json = writer_in(&arena);
    assert_true(write_document(&json, root, PROFCHECK_JSON));
    assert_written(&json,
                   BYTES("{\"bb\": 18446744073709551615, "
                         "\"c\": [\"\\\"\\\\\\u000a\", {\"hex\": \"ff\"}], \"ab\": \"0f\"}\n"));
    struct writer cbor = writer_in(&arena);
    assert_true(write_document(&cbor, root, PROFCHECK_CBOR));
    assert_written(&cbor, BYTES("\xa3\141c\x82\x43\"\\\n\x41\xff\142ab\x41\x0f"
                                "\142bb\x1b\xff\xff\xff\xff\xff\xff\xff\xff"));
    arena_clear(&arena);
}

static void produce_numbers(struct node *array, const void *source, size_t count)
{
    (void)source;
    for (size_t i = 0; i < count; i++) {
        add_number(array, NULL, i);
    }
}

static void produce_rows(struct node *array, const void *source, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_stream(add_map(array, NULL), "n", produce_numbers, source, i);
    }
}

static void streams_nest(void **state)
{
    (void)state;
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct node *root = document_new(&arena);
    add_stream(root, "r", produce_rows, NULL, 3);
    struct writer json = writer_in(&arena);
    assert_true(write_document(&json, root, PROFCHECK_JSON));
    assert_written(&json, BYTES("{\"r\": [{\"n\": []}, {\"n\": [0]}, {\"n\": [0, 1]}]}\n"));
    struct writer cbor = writer_in(&arena);
    assert_true(write_document(&cbor, root, PROFCHECK_CBOR));
    assert_written(&cbor, BYTES("\xa1\141r\x83\xa1\141n\x80\xa1\141n\x81\0\xa1\141n\x82\0\1"));
    arena_clear(&arena);
}

struct receiver {
    size_t room;
    unsigned refusals;
};

static bool receive(void *state, const void *data, size_t size)
{
    (void)data;
    struct receiver *receiver = state;
    const bool fits = size <= receiver->room;
    receiver->room -= fits ? size : 0;
    receiver->refusals += !fits;
    return fits;
}

static void a_sink_gets_more_than_memory_holds_until_it_refuses(void **state)
{
    (void)state;
    enum { MEMORY = 200000, ROOM = 10 * MEMORY };
    struct budget budget = {.limit[RESOURCE_MEMORY] = MEMORY};
    struct arena arena = arena_on(&budget);
    struct node *root = document_new(&arena);
    add_stream(root, "r", produce_rows, NULL, 2000);
    struct receiver receiver = {.room = ROOM};
    struct writer buffer = writer_in(&arena);
    assert_false(
        send_document(&buffer, root, PROFCHECK_JSON, &(struct profcheck_sink){receive, &receiver}));
    assert_true(receiver.room < MEMORY && receiver.refusals == 1 && !budget.exhausted);
    arena_clear(&arena);
}

/* They are zeros and ones that end around the edges of the sort's keys, with many repeats. */
static void strings_are_ranked_as_they_compare(void **state)
{
    (void)state;
    enum { COUNT = 3000, LONGEST = 24 };
    static uint8_t texts[COUNT][LONGEST];
    static struct placed_bytes strings[COUNT];
    static struct bytes expected[COUNT];
    static size_t ranks[COUNT];
    static size_t sizes[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        texts[i][scatter(i, 1) % LONGEST] = (uint8_t)(scatter(i, 2) % 3 * 127);
        sizes[i] = scatter(i, 3) % (LONGEST + 1);
        expected[i] = (struct bytes){texts[i], sizes[i]};
        strings[i] = (struct placed_bytes){expected[i], i};
    }
    struct budget budget = budget_unlimited();
    const size_t count = rank_strings(&budget, strings, COUNT, ranks);
    assert_int_equal(count, distinct_strings(expected, COUNT));
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(ranks[i],
                         find_string(expected, count, (struct bytes){texts[i], sizes[i]}));
        assert_true(bytes_equal(strings[ranks[i]].value, expected[ranks[i]]));
    }
}

static void huge_blocks_grow_and_are_released_in_any_order(void **state)
{
    (void)state;
    enum { SIZE = 5 << 20, COUNT = 3 };
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    uint8_t *blocks[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        size_t capacity = SIZE;
        blocks[i] = arena_alloc(&arena, SIZE, 1);
        assert_int_equal(blocks[i][SIZE - 1]++, 0);
        blocks[i] = arena_grow(&arena, blocks[i], &capacity, SIZE + 1, 1);
        assert_int_equal(blocks[i][SIZE - 1], 1);
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(budget.spent[RESOURCE_MEMORY], (COUNT - i) * 2 * SIZE);
        arena_release(&arena, blocks[(i + 1) % COUNT], 2 * (size_t)SIZE);
    }
    assert_null(arena.blocks);
}

static void strings_interned_together_get_the_numbers_that_they_get_singly(void **state)
{
    (void)state;
    enum { COUNT = 1000, KINDS = 300 };
    static const uint8_t text[KINDS];
    static struct bytes strings[COUNT];
    static size_t numbers[COUNT];
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct interner together = interner_in(&arena, 1);
    struct interner singly = interner_in(&arena, 2);
    for (size_t i = 0; i < COUNT; i++) {
        strings[i] = (struct bytes){text, scatter(i, 1) % KINDS};
    }
    intern_all(&together, strings, COUNT, numbers);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(numbers[i], intern(&singly, strings[i]));
    }
    arena_clear(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_charged_and_refunded),
        cmocka_unit_test(an_overflowing_size_is_refused),
        cmocka_unit_test(lists_and_maps_keep_their_contents_as_they_grow),
#ifdef __SANITIZE_ADDRESS__
        cmocka_unit_test(the_item_past_a_list_is_poisoned),
#endif
        cmocka_unit_test(a_set_has_its_keys_and_no_others),
        cmocka_unit_test(a_patch_stays_inside_what_was_written),
        cmocka_unit_test(a_document_has_two_encodings),
        cmocka_unit_test(streams_nest),
        cmocka_unit_test(a_sink_gets_more_than_memory_holds_until_it_refuses),
        cmocka_unit_test(strings_are_ranked_as_they_compare),
        cmocka_unit_test(huge_blocks_grow_and_are_released_in_any_order),
        cmocka_unit_test(strings_interned_together_get_the_numbers_that_they_get_singly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}

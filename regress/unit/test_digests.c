/* Batches of messages hash as each does alone. libmd gives the single MD5, and test_memprof_llvm
 * holds the single BLAKE3 against LLVM's. */
#include "codecs/digest/blake3.h"
#include "regress/support/support.h"

/* Past two chunks of BLAKE3, and past the lengths by which lanes are grouped. */
enum { TEXT_SIZE = 2203 };

/* The sizes fall on both sides of each block's end, and the counts leave lanes idle. */
static struct bytes message_number(size_t number)
{
    static uint8_t text[TEXT_SIZE];
    for (size_t i = 0; text[TEXT_SIZE - 1] == 0 && i < TEXT_SIZE; i++) {
        text[i] = (uint8_t)(i * 167 + i / 256);
    }
    const size_t size = 77 * number % (number % 5 == 0 ? TEXT_SIZE : 199);
    return (struct bytes){text + TEXT_SIZE - size, size};
}

static void assert_batches_agree(batch_digest *batch, uint64_t (*single)(struct bytes))
{
    for (size_t count = 0, made = 0; count <= DIGEST_BATCH; count += count < 40 ? 1 : 9) {
        struct bytes messages[DIGEST_BATCH] = {0};
        uint64_t hashes[DIGEST_BATCH];
        for (size_t i = 0; i < count; i++) {
            messages[i] = message_number(made++);
        }
        batch(messages, count, hashes);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(hashes[i], single(messages[i]));
        }
    }
}

static void well_known_hashes(void **state)
{
    (void)state;
    assert_int_equal(name_hash(BYTES("main")), 0xdb956436e78dd5fa);
    assert_int_equal(blake3_hash((struct bytes){0}), 0xa6a1f9f5b94913af);
}

static void md5_in_batches(void **state)
{
    (void)state;
    assert_batches_agree(md5_batch, name_hash);
    assert_batches_agree(md5_batch_without_avx512, name_hash);
    assert_batches_agree(md5_batch_portably, name_hash);
}

static void blake3_in_batches(void **state)
{
    (void)state;
    assert_batches_agree(blake3_batch, blake3_hash);
    assert_batches_agree(blake3_batch_portably, blake3_hash);
}

static void more_names_than_one_batch(void **state)
{
    (void)state;
    struct hashed_name names[2 * DIGEST_BATCH + 1];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        names[i] = (struct hashed_name){.name = message_number(i)};
    }
    hash_names(names, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(names[i].hash, name_hash(names[i].name));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(well_known_hashes),
        cmocka_unit_test(md5_in_batches),
        cmocka_unit_test(blake3_in_batches),
        cmocka_unit_test(more_names_than_one_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}

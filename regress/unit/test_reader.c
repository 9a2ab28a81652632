#include "codecs/fields/fields.h"
#include "codecs/fields/text.h"
#include "codecs/report/escape.h"
#include "regress/support/support.h"

static void integers_follow_the_byte_order(void **state)
{
    (void)state;
    struct reader little = reader_over(BYTES("\1\2\3\4\5\6\7\10\11\12\13\14\15\16"), 100);
    struct reader big = little;
    big.big_endian = true;
    assert_int_equal(read_u16(&little), 0x0201);
    assert_int_equal(read_u32(&little), 0x06050403);
    assert_int_equal(read_u64(&little), 0x0e0d0c0b0a090807);
    assert_int_equal(read_u16(&big), 0x0102);
    assert_int_equal(read_u32(&big), 0x03040506);
    assert_int_equal(read_u64(&big), 0x0708090a0b0c0d0e);
    assert_int_equal(big.offset, 114);
    assert_false(big.failed);
}

static void a_short_read_fails_for_good(void **state)
{
    (void)state;
    struct reader reader = reader_over(BYTES("\1\2\3"), 0);
    assert_int_equal(read_u32(&reader), 0);
    assert_int_equal(read_u8(&reader), 0);
    assert_true(read_span(&reader, 0).failed);
    assert_int_equal(reader.offset, 0);
}

static void a_span_cannot_see_past_its_end(void **state)
{
    (void)state;
    struct reader whole = reader_over(BYTES("\1\2\3\4"), 0);
    struct reader span = read_span(&whole, 1);
    assert_int_equal(read_u16(&span), 0);
    assert_true(span.failed);
    assert_int_equal(read_u8(&whole), 2);
}

static void sizes_cannot_wrap(void **state)
{
    (void)state;
    const struct reader whole = reader_over(BYTES("12345678"), 0);
    assert_false(reader_slice(whole, 0, 1, 8).failed);
    assert_true(reader_slice(whole, 1, 1, 8).failed);
    assert_true(reader_slice(whole, 0, (UINT64_C(1) << 61) + 1, 8).failed);
    assert_true(reader_slice(whole, UINT64_MAX, 2, 1).failed);
}

static void uleb128_fits_64_bits_or_fails(void **state)
{
    (void)state;
    const struct {
        struct bytes bytes;
        bool valid;
        uint64_t value;
    } examples[] = {
        {BYTES("\x7f"), true, 127},
        {BYTES("\xe5\x8e\x26"), true, 624485},
        {BYTES("\x81\x80\x00"), true, 1}, /* padded */
        {BYTES("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"), true, UINT64_MAX},
        {BYTES("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02"), false, 0},     /* 65 bits */
        {BYTES("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00"), false, 0}, /* 11 bytes */
        {BYTES("\x80"), false, 0},                                         /* cut off */
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct reader reader = reader_over(examples[i].bytes, 0);
        assert_int_equal(read_uleb128(&reader), examples[i].value);
        assert_int_equal(reader.failed, !examples[i].valid);
    }
}

static void lines_skip_blanks_and_comments(void **state)
{
    (void)state;
    struct reader text = reader_over(BYTES("\r\n# note\na\r\n\n #\nb\r"), 0);
    const struct bytes expected[] = {BYTES("a"), BYTES(" #"), BYTES("b\r")};
    struct reader line;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_true(read_line(&text, &line));
        assert_true(bytes_equal(reader_bytes(line), expected[i]));
    }
    assert_false(read_line(&text, &line));
}

static void prefixes_choose_the_radix(void **state)
{
    (void)state;
    const struct {
        const char *text;
        bool valid;
        uint64_t value;
    } examples[] = {{"0", true, 0},     {"0XfF", true, 255}, {"0b101", true, 5}, {"017", true, 15},
                    {"0o17", true, 15}, {"0x", false, 0},    {"08", false, 0},   {"", false, 0},
                    {"1f", false, 0},   {"0x@", false, 0},   {"+1", false, 0},   {"0xg", false, 0}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        uint64_t value = 0;
        const struct reader text = reader_over(bytes_of_string(examples[i].text), 0);
        assert_int_equal(parse_number(text, PREFIXED, &value), examples[i].valid);
        assert_int_equal(value, examples[i].value);
    }
}

static void only_harmless_utf8_passes_unescaped(void **state)
{
    (void)state;
    const char *const examples[][2] = {
        {"caf\xc3\xa9 \xf0\x9f\xa6\x80", "\"caf\xc3\xa9 \xf0\x9f\xa6\x80\""},
        {"a\nb\x7f", "\"a\\x0ab\\x7f\""},
        {"\xc2\x9b", "\"\\xc2\\x9b\""},                   /* the C1 form of ESC [ */
        {"\xc0\xaf", "\"\\xc0\\xaf\""},                   /* overlong */
        {"\xed\xa0\x80", "\"\\xed\\xa0\\x80\""},          /* a surrogate */
        {"\xf4\x90\x80\x80", "\"\\xf4\\x90\\x80\\x80\""}, /* above U+10FFFF */
        {"\xe2\x82", "\"\\xe2\\x82\""},                   /* cut off */
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const struct quoted quoted = quote(bytes_of_string(examples[i][0]));
        assert_string_equal(quoted.text, examples[i][1]);
    }
}

static void escaping_never_splits_a_character(void **state)
{
    (void)state;
    char text[4];
    assert_int_equal(escape_text(text, sizeof text, BYTES("ab\xc3\xa9")), 2);
    assert_string_equal(text, "ab");
}

static void sleb128_keeps_its_sign_and_fits_64_bits_or_fails(void **state)
{
    (void)state;
    struct reader reader = reader_over(BYTES("\x3f\x40\xff\x7f"
                                             "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f"
                                             "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"),
                                       0);
    assert_true(read_sleb128(&reader) == 63);
    assert_true(read_sleb128(&reader) == -64);
    assert_true(read_sleb128(&reader) == -1);
    assert_true(read_sleb128(&reader) == INT64_MIN);
    read_sleb128(&reader);
    assert_true(reader.failed);
}

/* Every mix of telling bytes, in numbers of 1 to 5 bytes that are followed by others or by none. */
static void a_sample_number_is_any_uleb128(void **state)
{
    (void)state;
    static const uint8_t digits[4] = {0, 1, 0x2a, 0x7f};
    for (size_t size = 1; size <= 5; size++) {
        for (unsigned mix = 0; mix < 2U << 2 * size; mix++) {
            uint8_t bytes[8] = {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
            uint64_t value = 0;
            for (size_t i = 0; i < size; i++) {
                const uint8_t digit = digits[mix >> (2 * i + 1) & 3];
                bytes[i] = i + 1 < size ? digit | 0x80 : digit;
                value |= (uint64_t)digit << 7 * i;
            }
            const struct bytes stored = {bytes, mix % 2 == 0 ? size : sizeof bytes};
            struct fields fields = {.rest = reader_over(stored, 0)};
            assert_int_equal(take_uleb64(&fields, "a number"), value);
            assert_int_equal(fields.rest.offset, size);
        }
    }
}

/* Every length, with each byte in turn just below and above the digits. */
static void a_long_number_reads_like_any_other(void **state)
{
    (void)state;
    static const uint8_t others[] = {'0' - 1, '9' + 1, '0' + 0x80, 0xff, '9'};
    for (size_t size = 0; size <= 21; size++) {
        for (size_t i = 0; i < size * COUNT_OF(others); i++) {
            uint8_t text[] = "184467440737095516150";
            text[i / COUNT_OF(others)] = others[i % COUNT_OF(others)];
            struct reader plain = reader_over((struct bytes){text, size}, 0);
            struct reader fast = plain;
            uint64_t expected = 0;
            uint64_t found = 0;
            assert_int_equal(read_long_decimal(&fast, &found), read_decimal(&plain, &expected));
            assert_int_equal(found, expected);
            assert_int_equal(fast.offset, plain.offset);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_follow_the_byte_order),
        cmocka_unit_test(a_short_read_fails_for_good),
        cmocka_unit_test(a_span_cannot_see_past_its_end),
        cmocka_unit_test(sizes_cannot_wrap),
        cmocka_unit_test(uleb128_fits_64_bits_or_fails),
        cmocka_unit_test(sleb128_keeps_its_sign_and_fits_64_bits_or_fails),
        cmocka_unit_test(a_sample_number_is_any_uleb128),
        cmocka_unit_test(lines_skip_blanks_and_comments),
        cmocka_unit_test(prefixes_choose_the_radix),
        cmocka_unit_test(a_long_number_reads_like_any_other),
        cmocka_unit_test(only_harmless_utf8_passes_unescaped),
        cmocka_unit_test(escaping_never_splits_a_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}

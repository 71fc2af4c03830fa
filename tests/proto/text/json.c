#include "proto/text/json.h"

#include "core/math/real.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static void assert_reads_as(const void *bytes, size_t size, const char *wanted) {
    camber_buffer out = {0};
    camber_error error;
    ck_assert_msg(json_read(bytes, size, &out, &error), "%s", error.message);
    ck_assert_ptr_nonnull(camber_value_check(out.data, out.size).at);
    ck_assert_str_eq(fixture_text(camber_value_in(&out)), wanted);
    camber_buffer_free(&out);
}

static camber_error error_of(const void *bytes, size_t size) {
    camber_buffer out = {0};
    camber_error error;
    ck_assert(!json_read(bytes, size, &out, &error));
    ck_assert_uint_eq(out.size, 0);
    camber_buffer_free(&out);
    return error;
}

static void repeat(camber_buffer *text, const char *piece, size_t times) {
    while (times--)
        camber_buffer_append(text, piece, strlen(piece));
}

TEST(every_kind_survives_in_the_order_written) {
    assert_reads_as(
        LITERAL("{\"z\": [null, true, false, -0, 1.50, 1E2], \"a\": {\"\": \"\\u00e9\"}}"),
        "{'z':[null,true,false,-0.0,1.5,100],'a':{'':'é'}}");
    assert_reads_as(LITERAL("18446744073709551616"), "18446744073709552000");
}

TEST(comments_and_trailing_commas_change_nothing) {
    assert_reads_as(
        LITERAL("// one\n{ # two \"\n\"a\"/* é\n*/: [1/**/, 2, /* ] */ ], // x\n}// end"),
        "{'a':[1,2]}");
}

TEST(what_looks_like_a_comment_inside_text_stays) {
    assert_reads_as(LITERAL("[\"http://a/*b*/#c\", \",]\", \"\\\\\", \"\\\"//\"]"),
                    "['http://a/*b*/#c',',]','\\\\','\\'//']");
}

TEST(encodings_and_line_ends_change_nothing) {
    assert_reads_as(LITERAL("\xef\xbb\xbf[1, // a\r\n2, // b\r3]\r\n"), "[1,2,3]");
    assert_reads_as(LITERAL("\xff\xfe\"\0\xe9\0\xac\x20\x3d\xd8\x97\xde\"\0"), "'é€🚗'");
    assert_reads_as(LITERAL("\xfe\xff\0\"\0\xe9\x20\xac\xd8\x3d\xde\x97\0\""), "'é€🚗'");
    assert_reads_as(LITERAL("1 // Latin-1: \xe9\xb0"), "1");
}

TEST(errors_give_the_true_line_and_column) {
    static const char *const cases[][2] = {
        {"", "is empty"},
        {" \n// nothing\n", "is empty"},
        {"{\n  \"a\": 1\n  \"b\": 2\n}", "line 3, column 3: '}' expected"},
        {"{\r\n\"a\":\r\n  oops}", "line 3, column 3: invalid token near 'oops'"},
        {"/* 1\n 2 é€ */ [\"é\", ?]", "line 2, column 16: "},
        {"\xef\xbb\xbf[x]", "line 1, column 2: "},
        {"[1,,]", "line 1, column 4: "},
        {"[,]", "line 1, column 2: "},
        {"{\"a\":,}", "line 1, column 6: "},
        {"{\"a\": [1, 2\n\n", "line 1, column 12: the JSON is cut short"},
        {"[\"open", "line 1, column 7: the JSON is cut short"},
        {"[\"open\n]", "line 1, column 2: unexpected newline"},
        {"[1]\n /* open", "line 2, column 2: this comment is never closed"},
        {"{} {}", "line 1, column 4: end of file expected"},
        {"[\"\\q\"]", "line 1, column 2: invalid escape"},
        {"[\"\\ud800\"]", "line 1, column 2: invalid Unicode"},
        {"[\"a\\u0000\"]", "line 1, column 2: text may not hold \\u0000"},
        {"{\"a\\u0000\": 1}", "line 1, column 2: text may not hold \\u0000"},
        {"[\"caf\xe9\"]", "line 1, column 6: this is not UTF-8"},
        {"[1e999]", "line 1, column 2: real number overflow"},
        {"[0, NaN]", "line 1, column 5: invalid token near 'NaN'; numbers must be finite"},
        {"{'a': 1}", "straight double quotes"},
        {"{“a”: 1}", "straight double quotes"},
        {"[True]", "write true"},
        {"[1 / 2]", "line 1, column 4: "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        camber_error error = error_of(cases[i][0], strlen(cases[i][0]));
        assert_contains(error.message, cases[i][1]);
        ck_assert_int_eq(error.status, CAMBER_INVALID);
    }
}

TEST(broken_encodings_are_named) {
    camber_error errors[] = {error_of(LITERAL("[\0001\0]\0")), error_of(LITERAL("\xff\xfe[\0]")),
                             error_of(LITERAL("\xff\xfe\n\0\x3d\xd8")),
                             error_of(LITERAL("\xff\xfe\x97\xde\x97\xde"))};
    assert_contains(errors[0].message, "line 1: holds a NUL byte");
    assert_contains(errors[1].message, "line 1: the UTF-16 text has half a character");
    assert_contains(errors[2].message, "line 2: the UTF-16 text has half a character");
    assert_contains(errors[3].message, "line 1: the UTF-16 text has half a character");
}

TEST(a_duplicate_key_is_given_with_its_path) {
    camber_error error = error_of(LITERAL(
        "{\"A\": {\"x\": \"y\"}, \"B\": {\"p\": [{}, {\"x\": 1, \"y\": \"z\",\n \"x\": 2}]}}"));
    ck_assert_str_eq(error.message, "line 2, column 2: B.p[1].x: duplicate key; give it once");
}

TEST(depth_is_limited_exactly) {
    camber_buffer text = {0};
    repeat(&text, "[", CAMBER_MAX_DEPTH + 1);
    repeat(&text, "]", CAMBER_MAX_DEPTH + 1);
    camber_error error = error_of(text.data, text.size);
    ck_assert_int_eq(error.status, CAMBER_LIMIT);
    ck_assert_str_eq(error.message, "line 1, column 33: lists and maps may nest 32 deep");
    text.data[text.size - 1] = '\0';
    assert_reads_as(text.data + 1, text.size - 2, (char *)text.data + 1);
    camber_buffer_free(&text);
}

TEST(size_and_count_are_limited) {
    camber_buffer text = {0};
    repeat(&text, "[", 1);
    repeat(&text, "0,", JSON_MAX_ITEMS);
    camber_error error = error_of(text.data, text.size);
    assert_contains(error.message, "may hold 2097152 values");

    camber_buffer_clear(&text);
    memset(camber_buffer_extend(&text, JSON_MAX_BYTES + 1), ' ', JSON_MAX_BYTES + 1);
    text.data[0] = '7';
    assert_reads_as(text.data, JSON_MAX_BYTES, "7");
    ck_assert_int_eq(error_of(text.data, text.size).status, CAMBER_LIMIT);
    camber_buffer_free(&text);
}

TEST(every_cut_and_every_changed_byte_is_read_or_refused) {
    char text[] = "{\"a\": [1.5e3, \"é\\n\\u20ac\", {\"b\": null,},], /* c */ \"d\": true // e\n}";
    for (size_t at = 0; at < sizeof text - 1; at++) {
        ck_assert_int_eq(error_of(text, at).status, CAMBER_INVALID);
        char kept = text[at];
        bool sound = true;
        for (int byte = 0; byte < 256; byte++) {
            camber_buffer out = {0};
            camber_error error;
            text[at] = (char)byte;
            sound &= json_read(text, sizeof text - 1, &out, &error)
                         ? camber_value_check(out.data, out.size).at != NULL
                         : strncmp(error.message, "line ", 5) == 0;
            camber_buffer_free(&out);
        }
        ck_assert_msg(sound, "at byte %zu", at);
        text[at] = kept;
    }
}

TEST(a_failed_allocation_is_reported) {
    for (size_t n = 0;; n++) {
        camber_buffer out = {0};
        camber_error error;
        allocation_fail_after(n);
        bool read = json_read(LITERAL("{\"a\": [1, 2]}"), &out, &error);
        camber_buffer_free(&out);
        if (!allocation_stop_failing()) {
            ck_assert(read && n >= 2);
            break;
        }
        ck_assert(!read && error.status == CAMBER_NO_MEMORY);
    }
}

TEST(writing_escapes_text_and_spells_out_what_json_lacks) {
    camber_buffer value = {0};
    size_t map = camber_open_map(&value, NULL);
    camber_put_text(&value, "a\tb", "\\\n\x1b\x7f é");
    camber_put_number(&value, "nan", NAN);
    camber_put_bytes(&value, "bytes", "\x00\xfe", 2);
    camber_close(&value, map);
    ck_assert_str_eq(fixture_text(camber_value_in(&value)),
                     "{'a\\tb':'\\\\\\n\\u001b\\u007f é','nan':null,'bytes':'00fe'}");
    camber_buffer_free(&value);
}

TEST(indenting_keeps_plain_lists_on_one_line) {
    camber_buffer text = {0};
    json_write_indented(fixture_value("{'at': [1, 2], 'none': {}, 'rows': [{'x': 1}, []]}"), &text);
    camber_buffer_append(&text, "", 1);
    ck_assert_str_eq((char *)text.data, "{\n  \"at\": [1, 2],\n  \"none\": {},\n  \"rows\": [\n"
                                        "    {\n      \"x\": 1\n    },\n    []\n  ]\n}");
    camber_buffer_free(&text);
}

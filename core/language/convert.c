#include "core/language/convert.h"

#include "core/language/collection.h"
#include "core/language/numeral.h"
#include "core/language/text.h"

const char *js_type_phrase(js_value value) {
    static const char *const phrases[] = {"undefined", "null",      "a boolean",
                                          "a number",  "a text",    "an array",
                                          "an object", "an object", "a function"};
    return phrases[value.type < JS_NATIVE  ? value.type
                   : js_is_callable(value) ? JS_FUNCTION
                                           : JS_OBJECT];
}

const js_text *js_array_to_text(js_machine *m, const js_array *array, const js_text *between) {
    enum { DEPTH = 50 }; /* which also ends an array that holds itself */
    js_array *texts = js_array_make(m, array->items, array->count);
    if (m->depth + DEPTH > JS_MAX_DEPTH)
        js_fail(m, "this array nests too deep to be made a text");
    m->depth += DEPTH;
    for (uint32_t i = 0; !m->failed && i < texts->count; i++)
        texts->items[i] = js_of_text(
            js_is_nullish(texts->items[i]) ? js_text_from(m, "") : js_to_text(m, texts->items[i]));
    m->depth -= DEPTH;
    return m->failed ? NULL : js_text_join(m, texts->items, texts->count, between);
}

static bool convert_is_plain(js_machine *m, const js_object *object) {
    if (!js_spend(m, object->count))
        return false;
    for (const js_property *own = object->properties; own < object->properties + object->count;
         own++)
        if (js_text_is(own->key, "toString") || js_text_is(own->key, "valueOf"))
            return false;
    return true;
}

js_value js_to_primitive(js_machine *m, js_value value) {
    if (js_is_primitive(value))
        return value;
    if (value.type == JS_ARRAY)
        return js_of_text(js_array_to_text(m, value.array, js_text_from(m, ",")));
    if (value.type == JS_HOST || (value.type == JS_OBJECT && convert_is_plain(m, value.object)))
        return js_of_text(js_text_from(m, "[object Object]"));
    return js_fail(m, "%s cannot stand for a number or a text here", js_type_phrase(value));
}

const js_text *js_to_text(js_machine *m, js_value value) {
    char digits[NUMERAL_MAX_BYTES];
    value = js_to_primitive(m, value);
    if (value.type == JS_TEXT)
        return value.text;
    if (value.type == JS_BOOL)
        return js_text_from(m, js_truthy(value) ? "true" : "false");
    if (value.type != JS_NUMBER)
        return js_text_from(m, js_type_phrase(value));
    if (!js_spend(m, numeral_work(value.number)))
        return NULL;
    numeral_write(value.number, digits);
    return js_text_from(m, digits);
}

/* What is left of a text while a number is read from it. */
typedef struct unread {
    const uint16_t *at, *end;
} unread;

static unread convert_trim(js_machine *m, const js_text *text) {
    unread left = {text->units, text->units + (js_spend(m, text->length / 2) ? text->length : 0)};
    while (left.at < left.end && js_is_space(*left.at))
        left.at++;
    while (left.at < left.end && js_is_space(left.end[-1]))
        left.end--;
    return left;
}

static bool convert_take(unread *left, const char *word) {
    size_t length = strlen(word);
    for (size_t i = 0; i < length; i++)
        if (left->at + i == left->end || left->at[i] != (uint8_t)word[i])
            return false;
    left->at += length;
    return true;
}

static double convert_take_sign(unread *left) {
    return convert_take(left, "+") || !convert_take(left, "-") ? 1 : -1;
}

static double convert_take_decimal(js_machine *m, unread *left) {
    double sign = convert_take_sign(left), number = NAN;
    if (convert_take(left, "Infinity"))
        return sign * INFINITY;
    int64_t work = 4;
    left->at += numeral_read(left->at, (size_t)(left->end - left->at), &number, &work);
    js_spend(m, work);
    return sign * number;
}

static double convert_take_whole(js_machine *m, unread *left, int radix) {
    double number;
    size_t digits = numeral_read_whole(left->at, (size_t)(left->end - left->at), radix, &number);
    if (number >= 0x1p53)
        js_fail(m, "a whole number that is read from a text must be below 2^53");
    left->at += digits;
    return digits ? number : NAN;
}

static double convert_read_number(js_machine *m, const js_text *text) {
    unread left = convert_trim(m, text);
    if (left.at == left.end)
        return 0;
    int radix = numeral_radix(left.at, (size_t)(left.end - left.at));
    left.at += radix == 10 ? 0 : 2;
    double number =
        radix == 10 ? convert_take_decimal(m, &left) : convert_take_whole(m, &left, radix);
    return left.at == left.end ? number : NAN;
}

double js_parse_number(js_machine *m, const js_text *text, int radix) {
    unread left = convert_trim(m, text);
    if (!radix)
        return convert_take_decimal(m, &left);
    double sign = convert_take_sign(&left);
    if ((radix == 16 || radix < 0) && (convert_take(&left, "0x") || convert_take(&left, "0X")))
        radix = 16;
    return sign * convert_take_whole(m, &left, radix < 0 ? 10 : radix);
}

double js_to_number(js_machine *m, js_value value) {
    value = js_to_primitive(m, value);
    if (value.type == JS_TEXT)
        return convert_read_number(m, value.text);
    return value.type == JS_UNDEFINED ? NAN : value.type == JS_NULL ? 0 : value.number;
}

double js_to_whole(js_machine *m, js_value value, double otherwise) {
    if (value.type == JS_UNDEFINED)
        return otherwise;
    double number = js_to_number(m, value);
    return number >= 1 ? floor(number) : number <= -1 ? -floor(-number) : 0;
}

uint32_t js_to_place(js_machine *m, js_value value, uint32_t length, uint32_t otherwise) {
    double place = js_to_whole(m, value, otherwise);
    return (uint32_t)real_clamp(place < 0 ? place + length : place, 0, length);
}

uint32_t js_to_bits(double number) {
    if (!real_finite(number))
        return 0;
    double whole = floor(fabs(number));
    uint32_t bits = (uint32_t)(whole - floor(whole * 0x1p-32) * 0x1p32);
    return number < 0 ? 0U - bits : bits;
}

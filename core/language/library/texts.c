/* The methods of texts and of numbers. */
#include "core/language/collection.h"
#include "core/language/convert.h"
#include "core/language/library/library.h"
#include "core/language/numeral.h"
#include "core/language/text.h"

enum { AT_START = 1, AT_END = 2 };
enum { FROM_EITHER_END, CHARACTER, CODE };
enum { FIRST_PLACE, LAST_PLACE, ANY_PLACE };
enum { FIRST_MATCH, EVERY_MATCH };

static const js_text *texts_argument(js_machine *m, const js_arguments *args, uint32_t index) {
    return js_to_text(m, js_argument(args, index));
}

/* A place that is kept within the text, and does not count from its end. */
static uint32_t texts_place(js_machine *m, const js_arguments *args, uint32_t index,
                            uint32_t otherwise) {
    return (uint32_t)real_clamp(js_to_whole(m, js_argument(args, index), otherwise), 0,
                                args->self.text->length);
}

static bool texts_match(js_machine *m, const js_text *text, int64_t at, const js_text *part) {
    if (m->failed || at < 0 || at + part->length > text->length)
        return false;
    bool may = !part->length || text->units[at] == part->units[0];
    return js_spend(m, may ? 1 + part->length / 8 : (uint32_t)(at % 4 == 0)) && may &&
           memcmp(text->units + at, part->units, 2 * (size_t)part->length) == 0;
}

/* The place of `part`, from `at` on by `step`, or -1. */
static int64_t texts_find(js_machine *m, const js_text *text, int64_t at, int step,
                          const js_text *part) {
    for (; !m->failed && at >= 0 && at + part->length <= text->length; at += step)
        if (texts_match(m, text, at, part))
            return at;
    return -1;
}

static js_value texts_at(js_machine *m, const js_arguments *args) {
    const js_text *self = args->self.text;
    double at = js_to_whole(m, js_argument(args, 0), 0);
    at += at < 0 && args->variant == FROM_EITHER_END ? self->length : 0;
    bool inside = at >= 0 && at < self->length;
    if (args->variant == CODE)
        return js_number(inside ? (double)self->units[(uint32_t)at] : NAN);
    if (inside)
        return js_of_text(js_text_part(m, self, (uint32_t)at, (uint32_t)at + 1));
    return args->variant == CHARACTER ? js_of_text(js_text_make(m, 0)) : JS_NOTHING;
}

static js_value texts_slice(js_machine *m, const js_arguments *args) {
    const js_text *self = args->self.text;
    uint32_t from = js_to_place(m, js_argument(args, 0), self->length, 0);
    uint32_t to = js_to_place(m, js_argument(args, 1), self->length, self->length);
    return js_of_text(js_text_part(m, self, from, to));
}

static js_value texts_substring(js_machine *m, const js_arguments *args) {
    uint32_t a = texts_place(m, args, 0, 0);
    uint32_t b = texts_place(m, args, 1, args->self.text->length);
    return js_of_text(js_text_part(m, args->self.text, a < b ? a : b, a < b ? b : a));
}

static js_value texts_search(js_machine *m, const js_arguments *args) {
    const js_text *self = args->self.text, *part = texts_argument(m, args, 0);
    if (!part)
        return JS_NOTHING;
    if (args->variant == LAST_PLACE) {
        double from = js_to_number(m, js_argument(args, 1)),
               last = (double)self->length - part->length;
        from = isnan(from) ? last : real_min(real_max(from, 0), last);
        return js_number((double)texts_find(m, self, real_floor_int(from), -1, part));
    }
    int64_t at = texts_find(m, self, texts_place(m, args, 1, 0), 1, part);
    return args->variant == ANY_PLACE ? js_bool(at >= 0) : js_number((double)at);
}

static js_value texts_has_end(js_machine *m, const js_arguments *args) {
    const js_text *self = args->self.text, *part = texts_argument(m, args, 0);
    int64_t at = texts_place(m, args, 1, args->variant == AT_END ? self->length : 0);
    return js_bool(part &&
                   texts_match(m, self, args->variant == AT_END ? at - part->length : at, part));
}

/* The pieces between the first `most` matches of a `part` that is not empty. */
static js_array *texts_cut(js_machine *m, const js_text *text, const js_text *part, uint32_t most) {
    js_array *pieces = js_array_make(m, NULL, 0);
    uint32_t from = 0;
    for (int64_t at; most && (at = texts_find(m, text, from, 1, part)) >= 0; most--) {
        js_array_push(m, pieces, js_of_text(js_text_part(m, text, from, (uint32_t)at)));
        from = (uint32_t)at + part->length;
    }
    js_array_push(m, pieces, js_of_text(js_text_part(m, text, from, text->length)));
    return m->failed ? NULL : pieces;
}

static js_value texts_split(js_machine *m, const js_arguments *args) {
    const js_text *self = args->self.text, *part = texts_argument(m, args, 0);
    js_value limit = js_argument(args, 1);
    uint32_t most = limit.type == JS_UNDEFINED ? UINT32_MAX : js_to_bits(js_to_number(m, limit));
    if (!part)
        return JS_NOTHING;
    js_array *pieces = !part->length
                           ? js_array_make(m, NULL, self->length)
                           : texts_cut(m, self, part, js_argument(args, 0).type ? most : 0);
    for (uint32_t i = 0; pieces && !part->length && i < self->length; i++)
        pieces->items[i] = js_of_text(js_text_part(m, self, i, i + 1));
    if (pieces && pieces->count > most)
        pieces->count = most;
    return js_of_array(pieces);
}

static js_value texts_replace(js_machine *m, const js_arguments *args) {
    const js_text *part = texts_argument(m, args, 0);
    const js_text *with = texts_argument(m, args, 1);
    if (m->failed || !part->length)
        return js_fail(m, "what is replaced must not be empty");
    for (uint32_t i = 0; i + 1 < with->length && js_spend(m, 1); i++)
        if (with->units[i] == '$' && with->units[i + 1] && with->units[i + 1] < 0x80 &&
            strchr("$&`'", with->units[i + 1]))
            return js_fail(m, "a replacement cannot hold \"$%c\"; use split and join",
                           with->units[i + 1]);
    js_array *pieces =
        texts_cut(m, args->self.text, part, args->variant == EVERY_MATCH ? UINT32_MAX : 1);
    return js_of_text(pieces ? js_text_join(m, pieces->items, pieces->count, with) : NULL);
}

/* `unit` over and over, to this length. */
static js_value texts_fill(js_machine *m, const js_text *unit, double length) {
    js_text *filled = unit ? js_text_make(m, unit->length ? real_max(length, 0) : 0) : NULL;
    for (uint32_t i = 0; filled && unit->length && i < filled->length; i++)
        filled->units[i] = i < unit->length ? unit->units[i] : filled->units[i - unit->length];
    return js_of_text(filled);
}

static js_value texts_repeat(js_machine *m, const js_arguments *args) {
    double times = js_to_whole(m, js_argument(args, 0), 0);
    if (times < 0 || !real_finite(times))
        return js_fail(m, "a text cannot be repeated so many times");
    return texts_fill(m, args->self.text, times * args->self.text->length);
}

static js_value texts_pad(js_machine *m, const js_arguments *args) {
    double lacking = js_to_whole(m, js_argument(args, 0), 0) - args->self.text->length;
    const js_text *unit =
        js_argument(args, 1).type ? texts_argument(m, args, 1) : js_text_from(m, " ");
    js_value both[2] = {args->self, args->self};
    both[args->variant == AT_END] = texts_fill(m, unit, lacking);
    return js_of_text(js_text_join(m, both, 2, NULL));
}

static js_value texts_trim(js_machine *m, const js_arguments *args) {
    const js_text *self = args->self.text;
    uint32_t from = 0, to = js_spend(m, self->length / 4) ? self->length : 0;
    while (args->variant & AT_START && from < to && js_is_space(self->units[from]))
        from++;
    while (args->variant & AT_END && from < to && js_is_space(self->units[to - 1]))
        to--;
    return js_of_text(js_text_part(m, self, from, to));
}

/* The variant is the first letter of the case that goes. Unicode's tables change over the years. */
static js_value texts_change_case(js_machine *m, const js_arguments *args) {
    const js_text *self = args->self.text;
    js_text *changed = js_text_make(m, self->length);
    for (uint32_t i = 0; changed && i < self->length; i++) {
        uint16_t unit = self->units[i];
        if (unit >= 0x80)
            return js_fail(m, "only a text of ASCII can change its case");
        changed->units[i] = unit >= args->variant && unit < args->variant + 26 ? unit ^ 0x20 : unit;
    }
    return js_of_text(changed);
}

static js_value texts_self(js_machine *m, const js_arguments *args) {
    (void)m;
    return args->self;
}

const js_native js_text_methods[] = {
    {"at", texts_at, .variant = FROM_EITHER_END},
    {"charAt", texts_at, .variant = CHARACTER},
    {"charCodeAt", texts_at, .variant = CODE},
    {"slice", .call = texts_slice},
    {"substring", .call = texts_substring},
    {"indexOf", texts_search, .variant = FIRST_PLACE},
    {"lastIndexOf", texts_search, .variant = LAST_PLACE},
    {"includes", texts_search, .variant = ANY_PLACE},
    {"startsWith", texts_has_end, .variant = AT_START},
    {"endsWith", texts_has_end, .variant = AT_END},
    {"split", .call = texts_split},
    {"replace", texts_replace, .variant = FIRST_MATCH},
    {"replaceAll", texts_replace, .variant = EVERY_MATCH},
    {"repeat", .call = texts_repeat},
    {"padStart", texts_pad, .variant = AT_START},
    {"padEnd", texts_pad, .variant = AT_END},
    {"trim", texts_trim, .variant = AT_START | AT_END},
    {"trimStart", texts_trim, .variant = AT_START},
    {"trimEnd", texts_trim, .variant = AT_END},
    {"toUpperCase", texts_change_case, .variant = 'a'},
    {"toLowerCase", texts_change_case, .variant = 'A'},
    {"toString", .call = texts_self},
    {0},
};

static js_value texts_to_fixed(js_machine *m, const js_arguments *args) {
    char digits[NUMERAL_MAX_BYTES];
    double places = js_to_whole(m, js_argument(args, 0), 0);
    if (places < 0 || places > NUMERAL_MAX_PLACES)
        return js_fail(m, "toFixed takes 0 to %d places", NUMERAL_MAX_PLACES);
    if (!js_spend(m, 50 + numeral_work(args->self.number)))
        return JS_NOTHING;
    numeral_write_fixed(args->self.number, (int)places, digits);
    return js_of_text(js_text_from(m, digits));
}

static js_value texts_in_radix(js_machine *m, const js_arguments *args) {
    double radix = js_to_whole(m, js_argument(args, 0), 10), number = args->self.number;
    if (radix == 10)
        return js_of_text(js_to_text(m, args->self));
    if (radix < 2 || radix > 36 || number != floor(number) || fabs(number) >= 0x1p53)
        return js_fail(m, "toString takes a radix from 2 to 36, and for any but 10 a whole number");
    char digits[56], *first = digits + sizeof digits - 1;
    *first = '\0';
    for (uint64_t left = (uint64_t)fabs(number); left || !*first; left /= (uint64_t)radix)
        *--first = "0123456789abcdefghijklmnopqrstuvwxyz"[left % (uint64_t)radix];
    if (number < 0)
        *--first = '-';
    js_spend(m, digits + sizeof digits - first);
    return js_of_text(js_text_from(m, first));
}

const js_native js_number_methods[] = {
    {"toFixed", .call = texts_to_fixed}, {"toString", .call = texts_in_radix}, {0}};

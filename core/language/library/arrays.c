/* The methods of arrays. */
#include "core/language/collection.h"
#include "core/language/convert.h"
#include "core/language/library/library.h"
#include "core/language/operator.h"
#include "core/language/text.h"

enum { AT_END, AT_START };
enum { IN_PLACE, IN_A_COPY };
enum { FIRST_PLACE, LAST_PLACE, ANY_PLACE };
enum { EACH, MAP, FLAT_MAP, FILTER, SOME, EVERY, FIND, FIND_INDEX, FIND_LAST, FIND_LAST_INDEX };

/* ---- Reading ---- */

static js_value arrays_at(js_machine *m, const js_arguments *args) {
    const js_array *self = args->self.array;
    double at = js_to_whole(m, js_argument(args, 0), 0);
    at += at < 0 ? self->count : 0;
    return at >= 0 && at < self->count ? self->items[(uint32_t)at] : JS_NOTHING;
}

static js_value arrays_slice(js_machine *m, const js_arguments *args) {
    const js_array *self = args->self.array;
    uint32_t from = js_to_place(m, js_argument(args, 0), self->count, 0);
    uint32_t to = js_to_place(m, js_argument(args, 1), self->count, self->count);
    return js_of_array(js_array_make(m, self->items + from, to > from ? to - from : 0));
}

/* Adds a value, or the items of an array down to `depth`. */
static void arrays_add_flat(js_machine *m, js_array *to, js_value value, double depth, int level) {
    enum { MAX_LEVEL = 32 };
    if (value.type != JS_ARRAY || level >= depth) {
        js_array_push(m, to, value);
        return;
    }
    if (level == MAX_LEVEL)
        js_fail(m, "an array may be flattened %d deep", MAX_LEVEL);
    for (uint32_t i = 0; i < value.array->count && js_spend(m, 1); i++)
        arrays_add_flat(m, to, value.array->items[i], depth, level + 1);
}

static js_value arrays_concat(js_machine *m, const js_arguments *args) {
    js_array *all = js_array_make(m, args->self.array->items, args->self.array->count);
    for (uint32_t i = 0; i < args->count; i++)
        arrays_add_flat(m, all, args->values[i], 1, 0);
    return js_of_array(all);
}

static js_value arrays_flat(js_machine *m, const js_arguments *args) {
    js_array *all = js_array_make(m, NULL, 0);
    arrays_add_flat(m, all, args->self, 1 + real_max(js_to_whole(m, js_argument(args, 0), 1), 0),
                    0);
    return js_of_array(all);
}

static js_value arrays_search(js_machine *m, const js_arguments *args) {
    const js_array *self = args->self.array;
    js_value wanted = js_argument(args, 0);
    bool backward = args->variant == LAST_PLACE;
    bool for_nan = args->variant == ANY_PLACE && wanted.type == JS_NUMBER && isnan(wanted.number);
    double from = args->count > 1 ? js_to_whole(m, args->values[1], 0) : backward ? -1 : 0;
    from += from < 0 ? self->count : 0;
    int64_t at = (int64_t)(backward ? real_clamp(from, -1, self->count - 1.0)
                                    : real_clamp(from, 0, self->count));
    for (; at >= 0 && at < self->count && js_spend(m, 1); at += backward ? -1 : 1) {
        js_value item = self->items[at];
        if (for_nan ? item.type == JS_NUMBER && isnan(item.number) : js_equal(m, item, wanted))
            break;
    }
    bool found = at >= 0 && at < self->count;
    return args->variant == ANY_PLACE ? js_bool(found) : js_number(found ? (double)at : -1);
}

static js_value arrays_join(js_machine *m, const js_arguments *args) {
    js_value given = args->variant ? JS_NOTHING : js_argument(args, 0);
    const js_text *between =
        given.type == JS_UNDEFINED ? js_text_from(m, ",") : js_to_text(m, given);
    return js_of_text(js_array_to_text(m, args->self.array, between));
}

/* ---- Changing ---- */

static js_value arrays_add(js_machine *m, const js_arguments *args) {
    js_array *self = args->self.array;
    js_array_splice(m, self, args->variant == AT_END ? self->count : 0, 0, args->values,
                    args->count);
    return js_number(self->count);
}

static js_value arrays_take(js_machine *m, const js_arguments *args) {
    js_array *self = args->self.array;
    uint32_t at = args->variant == AT_END && self->count ? self->count - 1 : 0;
    js_value taken = self->count ? self->items[at] : JS_NOTHING;
    js_array_splice(m, self, at, self->count > 0, NULL, 0);
    return taken;
}

static js_value arrays_splice(js_machine *m, const js_arguments *args) {
    js_array *self = args->self.array;
    uint32_t at = js_to_place(m, js_argument(args, 0), self->count, 0);
    double asked = args->count == 1 ? self->count : js_to_whole(m, js_argument(args, 1), 0);
    uint32_t removed = (uint32_t)real_clamp(asked, 0, self->count - at);
    uint32_t added = args->count > 2 ? args->count - 2 : 0;
    js_array *gone = js_array_make(m, self->items + at, removed);
    js_array_splice(m, self, at, removed, args->values + (args->count - added), added);
    return js_of_array(gone);
}

static js_value arrays_fill(js_machine *m, const js_arguments *args) {
    js_array *self = args->self.array;
    uint32_t from = js_to_place(m, js_argument(args, 1), self->count, 0);
    uint32_t to = js_to_place(m, js_argument(args, 2), self->count, self->count);
    for (; from < to && js_spend(m, 1) && js_array_may_change(m, self, false); from++)
        self->items[from] = js_argument(args, 0);
    js_array_changed(m, self);
    return args->self;
}

/* The array to rearrange: the method's own, or a copy. NULL on failure. */
static js_array *arrays_to_rearrange(js_machine *m, const js_arguments *args) {
    js_array *self = args->self.array;
    if (args->variant == IN_A_COPY)
        return js_array_make(m, self->items, self->count);
    return js_array_may_change(m, self, false) && js_spend(m, self->count) ? self : NULL;
}

static js_value arrays_reverse(js_machine *m, const js_arguments *args) {
    js_array *array = arrays_to_rearrange(m, args);
    if (!array)
        return JS_NOTHING;
    for (uint32_t i = 0; i < array->count / 2; i++) {
        js_value first = array->items[i];
        array->items[i] = array->items[array->count - 1 - i];
        array->items[array->count - 1 - i] = first;
    }
    js_array_changed(m, array);
    return js_of_array(array);
}

static bool arrays_goes_before(js_machine *m, js_value order, js_value a, js_value b) {
    if (!js_spend(m, 4) || a.type == JS_UNDEFINED || b.type == JS_UNDEFINED)
        return a.type != JS_UNDEFINED;
    if (order.type != JS_UNDEFINED)
        return js_to_number(m, js_call(m, order, (js_value[]){a, b}, 2)) < 0;
    a = js_of_text(js_to_text(m, a));
    b = js_of_text(js_to_text(m, b));
    return js_truthy(js_apply_binary(m, OP_LESS, a, b));
}

/* By insertion, with a binary search. It is stable, and sorts a copy that `order` cannot reach. */
static js_value arrays_sort(js_machine *m, const js_arguments *args) {
    js_value order = js_argument(args, 0);
    if (order.type != JS_UNDEFINED && !js_is_callable(order))
        return js_fail(m, "sorting takes a function, got %s", js_type_phrase(order));
    js_array *array = arrays_to_rearrange(m, args);
    js_array *sorted = array ? js_array_make(m, array->items, array->count) : NULL;
    for (uint32_t next = 1; sorted && next < sorted->count && js_spend(m, 1 + next / 16); next++) {
        js_value item = sorted->items[next];
        uint32_t low = 0;
        for (uint32_t high = next; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (arrays_goes_before(m, order, item, sorted->items[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        memmove(sorted->items + low + 1, sorted->items + low, (next - low) * sizeof item);
        sorted->items[low] = item;
    }
    if (sorted)
        js_array_splice(m, array, 0, array->count < sorted->count ? array->count : sorted->count,
                        sorted->items, sorted->count);
    return js_of_array(array);
}

/* ---- With a function for each item ---- */

static bool arrays_check_function(js_machine *m, js_value function) {
    if (!js_is_callable(function))
        js_fail(m, "this method takes a function, got %s", js_type_phrase(function));
    return !m->failed;
}

/* Items that the function adds are not visited, and nor are those that it has taken away. */
static js_value arrays_visit(js_machine *m, const js_arguments *args) {
    js_array *self = args->self.array;
    int kind = args->variant;
    js_array *made = kind >= MAP && kind <= FILTER ? js_array_make(m, NULL, 0) : NULL;
    arrays_check_function(m, js_argument(args, 0));
    for (uint32_t i = 0, count = self->count; i < count && js_spend(m, 1); i++) {
        uint32_t at = kind >= FIND_LAST ? count - 1 - i : i;
        if (at >= self->count && kind == MAP)
            return js_fail(m, "the array has become shorter while it is mapped");
        if (at >= self->count && kind < FIND)
            continue;
        js_value item = at < self->count ? self->items[at] : JS_NOTHING;
        js_value answer =
            js_call(m, args->values[0], (js_value[]){item, js_number(at), args->self}, 3);
        if (kind == MAP || kind == FLAT_MAP)
            arrays_add_flat(m, made, answer, kind == FLAT_MAP, 0);
        else if (kind == FILTER && js_truthy(answer))
            js_array_push(m, made, item);
        else if (kind >= SOME && js_truthy(answer) == (kind != EVERY))
            return kind <= EVERY                       ? js_bool(kind == SOME)
                   : kind == FIND || kind == FIND_LAST ? item
                                                       : js_number(at);
    }
    if (kind == SOME || kind == EVERY)
        return js_bool(kind == EVERY);
    return kind == FIND_INDEX || kind == FIND_LAST_INDEX ? js_number(-1) : js_of_array(made);
}

static js_value arrays_reduce(js_machine *m, const js_arguments *args) {
    const js_array *self = args->self.array;
    if (!arrays_check_function(m, js_argument(args, 0)) || (args->count < 2 && !self->count))
        return js_fail(m, "reducing an empty array takes a first value");
    js_value sum = args->count < 2 ? self->items[0] : args->values[1];
    for (uint32_t at = args->count < 2, count = self->count;
         at < count && at < self->count && js_spend(m, 1); at++)
        sum = js_call(m, args->values[0],
                      (js_value[]){sum, self->items[at], js_number(at), args->self}, 4);
    return sum;
}

const js_native js_array_methods[] = {
    {"at", .call = arrays_at},
    {"slice", .call = arrays_slice},
    {"concat", .call = arrays_concat},
    {"flat", .call = arrays_flat},
    {"indexOf", arrays_search, .variant = FIRST_PLACE},
    {"lastIndexOf", arrays_search, .variant = LAST_PLACE},
    {"includes", arrays_search, .variant = ANY_PLACE},
    {"join", .call = arrays_join},
    {"toString", arrays_join, .variant = 1},
    {"push", arrays_add, .variant = AT_END},
    {"unshift", arrays_add, .variant = AT_START},
    {"pop", arrays_take, .variant = AT_END},
    {"shift", arrays_take, .variant = AT_START},
    {"splice", .call = arrays_splice},
    {"fill", .call = arrays_fill},
    {"reverse", arrays_reverse, .variant = IN_PLACE},
    {"toReversed", arrays_reverse, .variant = IN_A_COPY},
    {"sort", arrays_sort, .variant = IN_PLACE},
    {"toSorted", arrays_sort, .variant = IN_A_COPY},
    {"forEach", arrays_visit, .variant = EACH},
    {"map", arrays_visit, .variant = MAP},
    {"flatMap", arrays_visit, .variant = FLAT_MAP},
    {"filter", arrays_visit, .variant = FILTER},
    {"some", arrays_visit, .variant = SOME},
    {"every", arrays_visit, .variant = EVERY},
    {"find", arrays_visit, .variant = FIND},
    {"findIndex", arrays_visit, .variant = FIND_INDEX},
    {"findLast", arrays_visit, .variant = FIND_LAST},
    {"findLastIndex", arrays_visit, .variant = FIND_LAST_INDEX},
    {"reduce", .call = arrays_reduce},
    {0},
};

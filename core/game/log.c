/* console.log. It does the same work whether or not anyone hears, so hearing changes nothing. */
#include "core/game/api.h"
#include "core/language/access.h"
#include "core/language/convert.h"
#include "core/language/text.h"

enum { LINE_BYTES = 1024, MAX_DEPTH = 3 };

typedef struct log_line {
    js_machine *machine;
    char text[LINE_BYTES];
    size_t size;
} log_line;

static bool log_has_room(const log_line *line) {
    return line->size + 8 < LINE_BYTES && !line->machine->failed;
}

static void log_put(log_line *line, const char *text) {
    while (*text && line->size + 1 < LINE_BYTES)
        line->text[line->size++] = *text++;
    line->text[line->size] = '\0';
}

static void log_put_text(log_line *line, const js_text *text) {
    if (text)
        js_text_to_utf8(text, line->text + line->size, LINE_BYTES - line->size);
    line->size += strlen(line->text + line->size);
}

static void log_value(log_line *line, js_value value, int depth);

static void log_array(log_line *line, const js_array *array, int depth) {
    log_put(line, "[");
    for (uint32_t i = 0; i < array->count && log_has_room(line); i++) {
        log_put(line, i ? ", " : " ");
        log_value(line, array->items[i], depth);
    }
    log_put(line, array->count ? " ]" : "]");
}

static void log_object(log_line *line, const js_object *object, int depth) {
    log_put(line, "{");
    for (uint32_t i = 0; object && i < object->count && log_has_room(line); i++) {
        log_put(line, i ? ", " : " ");
        log_put_text(line, object->properties[i].key);
        log_put(line, ": ");
        log_value(line, object->properties[i].value, depth);
    }
    log_put(line, object && object->count ? " }" : "}");
}

static void log_value(log_line *line, js_value value, int depth) {
    js_machine *m = line->machine;
    js_spend(m, 4);
    const char *quote = depth && value.type == JS_TEXT ? "'" : "";
    if (depth && value.type == JS_HOST && game_side_of(value) == SIDE_ENTITY)
        value = m->host->packed(m, value);
    if (value.type == JS_NUMBER && real_bits(value.number) == real_bits(-0.0)) {
        log_put(line, "-0");
    } else if (js_is_primitive(value)) {
        log_put(line, quote);
        log_put_text(line, js_to_text(m, value));
        log_put(line, quote);
    } else if (value.type >= JS_FUNCTION || depth == MAX_DEPTH) {
        log_put(line, js_is_callable(value)    ? "[Function]"
                      : value.type == JS_ARRAY ? "[Array]"
                                               : "[Object]");
    } else if (value.type == JS_ARRAY) {
        log_array(line, value.array, depth + 1);
    } else {
        log_object(line, js_own_properties(m, value), depth + 1);
    }
}

js_value game_console_log(js_machine *m, const js_arguments *args) {
    const camber_world *world = ((game_context *)m->context)->world;
    log_line line;
    line.machine = m;
    line.size = 0;
    log_put(&line, "");
    for (uint32_t i = 0; i < args->count && log_has_room(&line); i++) {
        log_put(&line, i ? " " : "");
        log_value(&line, args->values[i], 0);
    }
    if (js_spend(m, (int64_t)line.size) && world && world->log.hear) {
        text_make_printable(line.text);
        world->log.hear(world->log.context, (uint64_t)world->state.tick, m->place.line, line.text);
    }
    return JS_NOTHING;
}

#include "core/language/machine.h"

#include <stdarg.h>

void js_machine_clear(js_machine *m) {
    m->frame = m->top = m->stack;
    m->heap = m->heap_end = (char *)(m->stack + m->max_items / 2);
    m->items_left = m->max_items;
    m->failed = false;
}

js_value js_fail(js_machine *m, const char *format, ...) {
    if (m->failed)
        return JS_NOTHING;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&m->error, CAMBER_INVALID, format, arguments);
    va_end(arguments);
    m->failed = true;
    return JS_NOTHING;
}

void js_run_out_of_work(js_machine *m) {
    js_fail(m, "the script has used up its work for this tick; does a loop never end?");
}

bool js_count_items(js_machine *m, int64_t items) {
    m->items_left -= items;
    if (m->items_left < 0)
        js_fail(m, "a handler may make %u items of arrays, objects and text", m->max_items);
    return !m->failed && js_spend(m, items);
}

void *js_allocate(js_machine *m, size_t bytes) {
    void *memory = m->heap_end;
    m->heap_end += (bytes + 7) / 8 * 8;
    return memory;
}

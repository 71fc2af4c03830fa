#include "core/language/syntax/compiler.h"

#include <stdarg.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 32 * 1024 };

void compiler_fail(js_compiler *c, js_place place, const char *format, ...) {
    if (c->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    error_vset(c->error, CAMBER_INVALID, format, arguments);
    va_end(arguments);
    error_prefix(c->error, "line %u, column %u", place.line, place.column);
    c->failed = true;
}

void *compiler_allocate(js_compiler *c, size_t bytes) {
    bytes = (bytes + 7) / 8 * 8;
    if (!c->failed && (!c->blocks || c->blocks->used + bytes > c->blocks->size)) {
        size_t size = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        js_block *block = malloc(sizeof *block + size);
        c->failed = !block;
        if (!block) {
            error_no_memory(c->error);
        } else {
            *block = (js_block){.previous = c->blocks, .size = size};
            c->blocks = block;
        }
    }
    if (c->failed)
        return NULL;
    c->blocks->used += bytes;
    return memset(c->blocks->bytes + c->blocks->used - bytes, 0, bytes);
}

void compiler_free_blocks(js_block *blocks) {
    while (blocks) {
        js_block *previous = blocks->previous;
        free(blocks);
        blocks = previous;
    }
}

#include "core/language/program.h"

#include "core/language/interpreter.h"
#include "core/language/syntax/compiler.h"

#include <stdlib.h>

struct js_program {
    const js_host *host;
    js_block *blocks; /* this among them */
    const js_node *tree;
    const js_text **atoms;
    uint32_t atom_count;
    js_value *globals;
    void *memory; /* holds what the top level has made */
};

js_program *js_compile(const char *source, const js_host *host, js_fault *fault) {
    camber_error *error = fault->error;
    if (strlen(source) > JS_MAX_SOURCE_BYTES) {
        error_set(error, CAMBER_LIMIT, "a script may have %d bytes, got %zu", JS_MAX_SOURCE_BYTES,
                  strlen(source));
        return NULL;
    }
    js_compiler c = {.error = error};
    lexer_run(&c, source);
    js_node *tree = c.failed ? NULL : parse_program(&c);
    uint32_t global_count = c.failed ? 0 : resolve_program(&c, tree, host, fault);
    js_value *globals = compiler_allocate(&c, global_count * sizeof *globals);
    js_program *program = compiler_allocate(&c, sizeof *program);
    camber_buffer_free(&c.tokens);
    if (program)
        *program = (js_program){host, c.blocks, tree, c.atoms, c.atom_count, globals, NULL};
    else
        compiler_free_blocks(c.blocks);
    return program;
}

void js_machine_start(js_machine *m, const js_program *program, void *context, void *memory,
                      uint32_t max_items) {
    m->host = program->host;
    m->context = context;
    m->globals = program->globals;
    m->stack = memory;
    m->max_items = max_items;
    m->closure = NULL;
    m->depth = 0;
    js_machine_clear(m);
}

bool js_takes_arguments(js_value function) {
    return function.type != JS_FUNCTION || function.closure->function->a->a;
}

bool js_run_top_level(js_program *program, void *context, js_fault *fault) {
    program->memory = malloc(JS_MEMORY_BYTES(JS_MAX_ITEMS));
    if (!program->memory)
        return error_no_memory(fault->error);
    js_machine m;
    js_machine_start(&m, program, context, program->memory, JS_MAX_ITEMS);
    m.work_left = JS_MAX_WORK;
    m.place = program->tree->place;
    js_call(&m, js_make_closure(&m, program->tree), NULL, 0);
    if (m.failed)
        js_fault_note(fault, m.place, "%s", m.error.message);
    return !m.failed;
}

void js_program_destroy(js_program *program) {
    if (!program)
        return;
    free(program->memory);
    compiler_free_blocks(program->blocks);
}

const js_node *js_program_tree(const js_program *program) {
    return program->tree;
}

uint32_t js_program_atom_count(const js_program *program) {
    return program->atom_count;
}

const js_text *js_program_atom(const js_program *program, uint32_t atom) {
    return program->atoms[atom - 1];
}

/* What the stages of compiling share: the tokens, the memory of the result, and the one error.
 *
 * After a failure every token reads as the end and every node is a stand-in, so that a stage can
 * run out without checking at each step. */
#ifndef CORE_LANGUAGE_SYNTAX_COMPILER_H
#define CORE_LANGUAGE_SYNTAX_COMPILER_H

#include "core/language/syntax/fault.h"

enum { JS_MAX_SOURCE_BYTES = 128 * 1024, JS_MAX_NESTING = 200 };

typedef enum js_token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_SIGN,
    TOKEN_LITERAL,
    TOKEN_TEMPLATE /* from a backtick or `}`, to a backtick or `${` */
} js_token_kind;

typedef struct js_token {
    js_token_kind kind;
    bool after_newline;
    uint32_t size;
    uint32_t mate; /* of an opening bracket: the place of the token that closes it */
    const char *at;
    js_place place;
    js_value value; /* a word's is its text */
} js_token;

/* Memory that is freed all at once. */
typedef struct js_block {
    struct js_block *previous;
    size_t used, size;
    _Alignas(8) char bytes[];
} js_block;

typedef struct js_compiler {
    js_block *blocks;
    camber_buffer tokens;  /* of js_token; the last is the end */
    const js_text **atoms; /* in order; atom 1 is the first */
    uint32_t atom_count;

    bool failed;
    camber_error *error;

    /* The parser's. */
    uint32_t next;   /* token */
    uint32_t nested; /* tokens that statements have already counted as their own */
    uint32_t depth;
    bool in_loop, in_switch, in_function;
    js_node stand_in;
} js_compiler;

/* Sets "line L, column C: message", for a fault that leaves no tree to check further. */
PRINTF_LIKE(3) void compiler_fail(js_compiler *c, js_place place, const char *format, ...);

/* Zeroed. Returns NULL after any failure. */
void *compiler_allocate(js_compiler *c, size_t bytes);
void compiler_free_blocks(js_block *blocks);

/* The stages, in order. `source` is valid UTF-8. */
void lexer_run(js_compiler *c, const char *source);
js_node *parse_program(js_compiler *c); /* gives a function */
/* Counts globals. Wrong names go to `fault`, and do not stop it. */
uint32_t resolve_program(js_compiler *c, js_node *program, const js_host *host, js_fault *fault);

#endif

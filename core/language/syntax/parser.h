/* From tokens to a tree: reading tokens, and the parts of the grammar that call each other. */
#ifndef CORE_LANGUAGE_SYNTAX_PARSER_H
#define CORE_LANGUAGE_SYNTAX_PARSER_H

#include "core/language/syntax/compiler.h"

/* The token `ahead` of the next, or the end. */
const js_token *parser_peek(const js_compiler *c, uint32_t ahead);
const js_token *parser_take(js_compiler *c);

/* The token after the bracket that closes the next. */
const js_token *parser_past_brackets(const js_compiler *c);

/* Of a word or a sign. */
bool parser_token_is(const js_token *token, const char *spelling);
bool parser_sees(const js_compiler *c, const char *spelling);
bool parser_accept(js_compiler *c, const char *spelling);
void parser_expect(js_compiler *c, const char *spelling);

/* Between the items of a list: takes a comma, or else the `closer`. Returns whether more follows.
 */
bool parser_list_goes_on(js_compiler *c, const char *closer);

/* Fails at the next token, with what to write instead if that is JavaScript beyond the subset. */
void parser_refuse(js_compiler *c, const char *wanted);

/* A node that stands at the next token. */
js_node *parser_node(js_compiler *c, js_node_kind kind);
js_node *parser_name(js_compiler *c);

/* Around each part of the grammar that can hold itself. */
void parser_descend(js_compiler *c);
js_node *parser_ascend(js_compiler *c, js_node *node);

typedef struct js_list {
    js_node *first, *last;
} js_list;

void parser_append(js_list *list, js_node *node);

/* Returns the tokens from `first` on that no statement among them has counted, and counts them. */
typedef struct js_span {
    uint32_t first, nested;
} js_span;

js_span parser_open_span(const js_compiler *c);
uint32_t parser_close_span(js_compiler *c, js_span span);

/* ---- parse_expression.c ---- */

js_node *parse_expression(js_compiler *c);
js_node *parse_assignment(js_compiler *c); /* an expression with no comma */
js_node *parse_postfix(js_compiler *c);
void parse_check_target(js_compiler *c, const js_node *target);

/* ---- parse_value.c ---- */

js_node *parse_primary(js_compiler *c);
js_node *parse_items(js_compiler *c, const char *closer); /* of an array or a call */

/* A name or a pattern that `declares` variables, or else anything that can be assigned to. */
js_node *parse_target(js_compiler *c, bool declares);
js_node *parse_function(js_compiler *c, bool arrow); /* from its parameters on */

/* ---- parse_statement.c ---- */

js_node *parse_block(js_compiler *c);

#endif

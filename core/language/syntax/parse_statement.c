/* Statements, with the semicolons that JavaScript lets a writer leave out. */
#include "core/language/syntax/parser.h"

static js_node *parse_statement(js_compiler *c, bool may_declare);

static bool parse_is_at_end(const js_compiler *c) {
    const js_token *next = parser_peek(c, 0);
    return next->after_newline || next->kind == TOKEN_END || parser_sees(c, "}") ||
           parser_sees(c, ";");
}

static void parse_end(js_compiler *c) {
    if (!parse_is_at_end(c))
        parser_refuse(c, "\";\" or a new line");
    parser_accept(c, ";");
}

static bool parse_sees_declaration(const js_compiler *c) {
    return parser_sees(c, "const") || parser_sees(c, "let");
}

/* In a loop's head it ends before an `of`, and has no values then. */
static js_node *parse_declaration(js_compiler *c, bool in_head) {
    js_node *node = parser_node(c, NODE_DECLARE);
    js_list entries = {0};
    node->constant = parser_token_is(parser_take(c), "const");
    do {
        js_node *entry = parser_node(c, NODE_ENTRY);
        parser_append(&entries, entry);
        entry->b = parse_target(c, true);
        if (in_head && parser_sees(c, "in"))
            compiler_fail(c, node->place, "a script has no \"for…in\"; use \"of Object.keys(…)\"");
        if (in_head && entries.first == entry && parser_sees(c, "of"))
            break;
        if (node->constant || entry->b->kind != NODE_NAME || parser_sees(c, "=")) {
            parser_expect(c, "=");
            entry->c = parse_assignment(c);
        }
    } while (parser_accept(c, ","));
    node->a = entries.first;
    return node;
}

static js_node *parse_condition(js_compiler *c) {
    parser_expect(c, "(");
    js_node *condition = parse_expression(c);
    parser_expect(c, ")");
    return condition;
}

static js_node *parse_loop_body(js_compiler *c) {
    bool in_loop = c->in_loop;
    c->in_loop = true;
    js_node *body = parse_statement(c, false);
    c->in_loop = in_loop;
    return body;
}

static js_node *parse_first_of_head(js_compiler *c) {
    if (parse_sees_declaration(c))
        return parse_declaration(c, true);
    js_node *first = parser_node(c, NODE_EXPRESSION);
    if (!parser_sees(c, ";"))
        first->a = parse_expression(c);
    if (parser_sees(c, "of") || parser_sees(c, ")"))
        compiler_fail(c, first->place, "write \"for (const x of …)\" or \"for (…; …; …)\"");
    return first;
}

static void parse_for(js_compiler *c, js_node *node) {
    parser_expect(c, "(");
    node->a = parse_first_of_head(c);
    if (parser_sees(c, "of") && !node->a->a->c && !node->a->a->next) {
        parser_take(c);
        node->kind = NODE_FOR_OF;
        node->b = parse_assignment(c);
    } else {
        parser_expect(c, ";");
        node->b = parser_sees(c, ";") ? NULL : parse_expression(c);
        parser_expect(c, ";");
        node->c = parser_sees(c, ")") ? NULL : parse_expression(c);
    }
    parser_expect(c, ")");
    node->d = parse_loop_body(c);
}

static void parse_while(js_compiler *c, js_node *node) {
    node->b = parse_condition(c);
    node->d = parse_loop_body(c);
}

static void parse_do(js_compiler *c, js_node *node) {
    node->d = parse_loop_body(c);
    parser_expect(c, "while");
    node->b = parse_condition(c);
    parser_accept(c, ";");
}

static void parse_if(js_compiler *c, js_node *node) {
    node->a = parse_condition(c);
    node->b = parse_statement(c, false);
    if (parser_accept(c, "else"))
        node->c = parse_statement(c, false);
}

static js_node *parse_statements(js_compiler *c) {
    js_list statements = {0};
    while (parser_peek(c, 0)->kind != TOKEN_END && !parser_sees(c, "}") &&
           !parser_sees(c, "case") && !parser_sees(c, "default"))
        parser_append(&statements, parse_statement(c, true));
    return statements.first;
}

static void parse_switch(js_compiler *c, js_node *node) {
    bool in_switch = c->in_switch, has_default = false;
    js_list cases = {0};
    node->a = parse_condition(c);
    parser_expect(c, "{");
    c->in_switch = true;
    while (!c->failed && !parser_accept(c, "}")) {
        js_node *one = parser_node(c, NODE_CASE);
        parser_append(&cases, one);
        if (!has_default && parser_accept(c, "default")) {
            has_default = true;
        } else {
            parser_expect(c, "case");
            one->a = parse_expression(c);
        }
        parser_expect(c, ":");
        one->b = parse_statements(c);
    }
    c->in_switch = in_switch;
    node->b = cases.first;
}

static void parse_jump(js_compiler *c, js_node *node) {
    bool allowed = node->kind == NODE_RETURN
                       ? c->in_function
                       : c->in_loop || (node->kind == NODE_BREAK && c->in_switch);
    if (!allowed)
        compiler_fail(c, node->place, "there is no %s here to leave",
                      node->kind == NODE_RETURN ? "function" : "loop");
    if (node->kind == NODE_RETURN && !parse_is_at_end(c))
        node->a = parse_expression(c);
    parse_end(c);
}

static void parse_hoisted(js_compiler *c, js_node *node) {
    if (!parser_sees(c, "*")) {
        node->a = parser_name(c);
        node->a->declares = true;
    }
    node->b = parse_function(c, false);
}

static const struct parse_keyword {
    const char *word;
    js_node_kind kind;
    void (*parse)(js_compiler *c, js_node *node);
} parse_keywords[] = {
    {"if", NODE_IF, parse_if},
    {"for", NODE_FOR, parse_for},
    {"while", NODE_FOR, parse_while},
    {"do", NODE_DO, parse_do},
    {"switch", NODE_SWITCH, parse_switch},
    {"return", NODE_RETURN, parse_jump},
    {"break", NODE_BREAK, parse_jump},
    {"continue", NODE_CONTINUE, parse_jump},
    {"function", NODE_HOISTED, parse_hoisted},
};

static js_node *parse_any_statement(js_compiler *c) {
    for (size_t i = 0; i < COUNT_OF(parse_keywords); i++) {
        if (parser_sees(c, parse_keywords[i].word)) {
            js_node *node = parser_node(c, parse_keywords[i].kind);
            parser_take(c);
            parse_keywords[i].parse(c, node);
            return node;
        }
    }
    if (parser_peek(c, 0)->kind == TOKEN_WORD && parser_token_is(parser_peek(c, 1), ":"))
        compiler_fail(
            c, parser_peek(c, 0)->place,
            "a script has no labels; use a function and \"return\", or put an object in brackets");
    bool declares = parse_sees_declaration(c);
    js_node *node = declares ? parse_declaration(c, false) : parser_node(c, NODE_EXPRESSION);
    if (!declares && !parser_sees(c, ";"))
        node->a = parse_expression(c);
    parse_end(c);
    return node;
}

static js_node *parse_statement(js_compiler *c, bool may_declare) {
    if (parser_sees(c, "{"))
        return parse_block(c);
    if (!may_declare && (parse_sees_declaration(c) || parser_sees(c, "function")))
        compiler_fail(c, parser_peek(c, 0)->place,
                      "a declaration here needs \"{\" and \"}\" around it");
    parser_descend(c);
    js_span span = parser_open_span(c);
    js_node *node = parse_any_statement(c);
    node->work = parser_close_span(c, span);
    return parser_ascend(c, node);
}

js_node *parse_block(js_compiler *c) {
    parser_descend(c);
    js_span span = parser_open_span(c);
    js_node *block = parser_node(c, NODE_BLOCK);
    parser_expect(c, "{");
    block->a = parse_statements(c);
    parser_expect(c, "}");
    block->work = parser_close_span(c, span);
    return parser_ascend(c, block);
}

js_node *parse_program(js_compiler *c) {
    js_node *program = parser_node(c, NODE_FUNCTION), *body = parser_node(c, NODE_BLOCK);
    program->a = parser_node(c, NODE_ARRAY_PATTERN);
    program->b = body;
    body->a = parse_statements(c);
    if (parser_peek(c, 0)->kind != TOKEN_END)
        parser_refuse(c, "a statement");
    return program;
}

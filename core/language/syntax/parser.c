#include "core/language/syntax/parser.h"

/* JavaScript that a script cannot have. */
static const struct parser_refusal {
    const char *spelling, *advice;
} parser_refusals[] = {
    {"var", "write \"const\" or \"let\""},
    {"==", "write \"===\""},
    {"!=", "write \"!==\""},
    {"this", "pass the object as an argument"},
    {"class", "use plain objects and functions"},
    {"new", "use [] or {}, or a function that returns one"},
    {"instanceof", "use typeof or Array.isArray"},
    {"async", "use after() for what comes later"},
    {"await", "use after() for what comes later"},
    {"yield", "return an array"},
    {"try", "test for the case with \"if\""},
    {"throw", "return early, or emit() an event"},
    {"import", "a game is one file"},
    {"export", "a game is one file, so leave it out"},
    {"void", "write \"undefined\""},
    {"with", "name the object each time"},
    {"debugger", "use console.log"},
};

static const char *const parser_reserved[] = {
    "arguments", "break", "case",     "catch",   "const",      "continue", "default",
    "delete",    "do",    "else",     "enum",    "eval",       "extends",  "false",
    "finally",   "for",   "function", "if",      "implements", "in",       "interface",
    "let",       "null",  "package",  "private", "protected",  "public",   "return",
    "static",    "super", "switch",   "true",    "typeof",     "while"};

const js_token *parser_peek(const js_compiler *c, uint32_t ahead) {
    size_t last = c->tokens.size / sizeof(js_token) - 1, at = c->next + ahead;
    return (const js_token *)(const void *)c->tokens.data + (c->failed || at > last ? last : at);
}

const js_token *parser_take(js_compiler *c) {
    const js_token *token = parser_peek(c, 0);
    c->next += token->kind != TOKEN_END;
    return token;
}

const js_token *parser_past_brackets(const js_compiler *c) {
    return parser_peek(c, parser_peek(c, 0)->mate + 1 - c->next);
}

bool parser_token_is(const js_token *token, const char *spelling) {
    return (token->kind == TOKEN_WORD || token->kind == TOKEN_SIGN) && *token->at == *spelling &&
           strncmp(token->at, spelling, token->size) == 0 && !spelling[token->size];
}

bool parser_sees(const js_compiler *c, const char *spelling) {
    return parser_token_is(parser_peek(c, 0), spelling);
}

bool parser_accept(js_compiler *c, const char *spelling) {
    return parser_sees(c, spelling) && parser_take(c);
}

static const struct parser_refusal *parser_refusal_of(const js_token *token) {
    for (size_t i = 0; i < COUNT_OF(parser_refusals); i++)
        if (parser_token_is(token, parser_refusals[i].spelling))
            return &parser_refusals[i];
    return NULL;
}

static void parser_refuse_for(js_compiler *c, const char *quote, const char *wanted) {
    const js_token *token = parser_peek(c, 0);
    const struct parser_refusal *known = parser_refusal_of(token);
    if (known)
        compiler_fail(c, token->place, "a script has no \"%s\"; %s", known->spelling,
                      known->advice);
    else if (token->kind == TOKEN_END)
        compiler_fail(c, token->place, "expected %s%s%s, but the script ends", quote, wanted,
                      quote);
    else
        compiler_fail(c, token->place, "expected %s%s%s, got \"%.*s\"", quote, wanted, quote,
                      token->size < 40 ? (int)token->size : 40, token->at);
}

void parser_refuse(js_compiler *c, const char *wanted) {
    parser_refuse_for(c, "", wanted);
}

void parser_expect(js_compiler *c, const char *spelling) {
    if (!parser_accept(c, spelling))
        parser_refuse_for(c, "\"", spelling);
}

bool parser_list_goes_on(js_compiler *c, const char *closer) {
    if (parser_accept(c, ",") && !parser_sees(c, closer))
        return true;
    parser_expect(c, closer);
    return false;
}

js_node *parser_node(js_compiler *c, js_node_kind kind) {
    js_node *node = compiler_allocate(c, sizeof *node);
    node = node ? node : &c->stand_in;
    node->kind = kind;
    node->place = parser_peek(c, 0)->place;
    return node;
}

js_node *parser_name(js_compiler *c) {
    const js_token *token = parser_peek(c, 0);
    bool is_name = token->kind == TOKEN_WORD && !parser_refusal_of(token);
    for (size_t i = 0; is_name && i < COUNT_OF(parser_reserved); i++)
        is_name = !parser_token_is(token, parser_reserved[i]);
    if (!is_name)
        parser_refuse(c, "a name");
    js_node *name = parser_node(c, NODE_NAME);
    name->value = parser_take(c)->value;
    return name;
}

void parser_descend(js_compiler *c) {
    if (++c->depth > JS_MAX_NESTING)
        compiler_fail(c, parser_peek(c, 0)->place, "a script may nest %d deep", JS_MAX_NESTING);
}

js_node *parser_ascend(js_compiler *c, js_node *node) {
    c->depth--;
    return node;
}

void parser_append(js_list *list, js_node *node) {
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

js_span parser_open_span(const js_compiler *c) {
    return (js_span){c->next, c->nested};
}

uint32_t parser_close_span(js_compiler *c, js_span span) {
    uint32_t own = (c->next - span.first) - (c->nested - span.nested);
    c->nested += own;
    return own;
}

/* What makes a value or takes one apart: literals, patterns and functions. */
#include "core/language/syntax/parser.h"

static js_node *parse_constant(js_compiler *c, js_value value) {
    js_node *node = parser_node(c, NODE_CONSTANT);
    parser_take(c);
    node->value = value;
    return node;
}

static js_node *parse_spread_or_value(js_compiler *c) {
    if (!parser_sees(c, "..."))
        return parse_assignment(c);
    js_node *spread = parser_node(c, NODE_SPREAD);
    parser_take(c);
    spread->a = parse_assignment(c);
    return spread;
}

js_node *parse_items(js_compiler *c, const char *closer) {
    js_list items = {0};
    for (bool more = !parser_accept(c, closer); more; more = parser_list_goes_on(c, closer))
        parser_append(&items, parse_spread_or_value(c));
    return items.first;
}

static js_node *parse_template(js_compiler *c) {
    js_node *node = parser_node(c, NODE_TEMPLATE);
    js_list parts = {0};
    while (!c->failed) {
        const js_token *piece = parser_peek(c, 0);
        if (piece->kind != TOKEN_TEMPLATE || (*piece->at == '`') != !parts.first)
            parser_refuse(c, "\"}\"");
        parser_append(&parts, parse_constant(c, piece->value));
        if (!piece->mate)
            break;
        parser_append(&parts, parse_expression(c));
    }
    node->a = parts.first;
    return parts.first && parts.first == parts.last ? parts.first : node;
}

static js_node *parse_key(js_compiler *c) {
    const js_token *token = parser_peek(c, 0);
    if (token->kind == TOKEN_WORD || token->kind == TOKEN_LITERAL)
        return parse_constant(c, token->value);
    if (!parser_accept(c, "["))
        parser_refuse(c, "a key");
    js_node *key = parse_assignment(c);
    parser_expect(c, "]");
    return key;
}

/* A key that stands for the variable of its name too, as in `{ x, z }`. */
static bool parse_shorthand(js_compiler *c, js_node *entry) {
    const js_token *next = parser_peek(c, 1);
    if (parser_peek(c, 0)->kind != TOKEN_WORD ||
        !(parser_token_is(next, ",") || parser_token_is(next, "}") || parser_token_is(next, "=")))
        return false;
    entry->a = parser_node(c, NODE_CONSTANT);
    entry->a->value = parser_peek(c, 0)->value;
    entry->b = parser_name(c);
    return true;
}

static js_node *parse_property(js_compiler *c) {
    if (parser_sees(c, "..."))
        return parse_spread_or_value(c);
    js_node *entry = parser_node(c, NODE_ENTRY);
    if ((parser_sees(c, "get") || parser_sees(c, "set") || parser_sees(c, "async")) &&
        parser_peek(c, 1)->kind == TOKEN_WORD)
        compiler_fail(c, entry->place,
                      "a script has no getters, setters or async; write a plain function");
    if (parse_shorthand(c, entry))
        return entry;
    entry->a = parse_key(c);
    if (parser_sees(c, "(")) {
        entry->b = parse_function(c, false);
    } else {
        parser_expect(c, ":");
        entry->b = parse_assignment(c);
    }
    return entry;
}

static js_node *parse_object(js_compiler *c) {
    js_node *node = parser_node(c, NODE_OBJECT);
    js_list properties = {0};
    parser_take(c);
    for (bool more = !parser_accept(c, "}"); more; more = parser_list_goes_on(c, "}"))
        parser_append(&properties, parse_property(c));
    node->a = properties.first;
    return node;
}

static js_node *parse_function_value(js_compiler *c) {
    js_node *name = parser_sees(c, "(") ? NULL : parser_name(c);
    js_node *function = parse_function(c, false);
    function->c = name;
    if (name)
        name->declares = true;
    return function;
}

js_node *parse_primary(js_compiler *c) {
    const js_token *token = parser_peek(c, 0);
    if (token->kind == TOKEN_LITERAL)
        return parse_constant(c, token->value);
    if (token->kind == TOKEN_TEMPLATE && *token->at == '`')
        return parse_template(c);
    if (parser_sees(c, "true") || parser_sees(c, "false") || parser_sees(c, "null"))
        return parse_constant(c,
                              parser_sees(c, "null") ? js_null() : js_bool(parser_sees(c, "true")));
    if (parser_accept(c, "function"))
        return parse_function_value(c);
    if (parser_sees(c, "{"))
        return parse_object(c);
    if (parser_sees(c, "[")) {
        js_node *array = parser_node(c, NODE_ARRAY);
        parser_take(c);
        array->a = parse_items(c, "]");
        return array;
    }
    if (parser_accept(c, "(")) {
        js_node *inner = parse_expression(c);
        parser_expect(c, ")");
        return inner;
    }
    if (token->kind != TOKEN_WORD)
        parser_refuse(c, "a value");
    return parser_name(c);
}

/* ---- Patterns ---- */

static js_node *parse_pattern_entry(js_compiler *c, js_node_kind pattern, const char *closer,
                                    bool declares) {
    js_node *entry = parser_node(c, parser_sees(c, "...") ? NODE_SPREAD : NODE_ENTRY);
    if (parser_accept(c, "...")) {
        if (pattern == NODE_OBJECT_PATTERN && parser_peek(c, 0)->kind != TOKEN_WORD)
            parser_refuse(c, "a name");
        entry->a = parse_target(c, declares);
        if (!parser_sees(c, closer))
            compiler_fail(c, entry->place, "nothing may follow the rest, not even a comma");
        return entry;
    }
    if (*closer == ']' && parser_sees(c, ","))
        return entry;
    if (pattern == NODE_ARRAY_PATTERN) {
        entry->b = parse_target(c, declares);
    } else if (parse_shorthand(c, entry)) {
        entry->b->declares = declares;
    } else {
        entry->a = parse_key(c);
        parser_expect(c, ":");
        entry->b = parse_target(c, declares);
    }
    if (parser_accept(c, "="))
        entry->c = parse_assignment(c);
    return entry;
}

static js_node *parse_pattern(js_compiler *c, const char *opener, const char *closer,
                              bool declares) {
    parser_descend(c);
    js_node_kind kind = *opener == '{' ? NODE_OBJECT_PATTERN : NODE_ARRAY_PATTERN;
    js_node *pattern = parser_node(c, kind);
    js_list entries = {0};
    parser_expect(c, opener);
    for (bool more = !c->failed && !parser_accept(c, closer); more;
         more = parser_list_goes_on(c, closer))
        parser_append(&entries, parse_pattern_entry(c, kind, closer, declares));
    pattern->a = entries.first;
    return parser_ascend(c, pattern);
}

js_node *parse_target(js_compiler *c, bool declares) {
    if (parser_sees(c, "[") || parser_sees(c, "{"))
        return parser_sees(c, "[") ? parse_pattern(c, "[", "]", declares)
                                   : parse_pattern(c, "{", "}", declares);
    js_node *target = declares ? parser_name(c) : parse_postfix(c);
    parse_check_target(c, target);
    target->declares = declares;
    return target;
}

/* ---- Functions ---- */

static js_node *parse_parameters(js_compiler *c, bool arrow) {
    if (parser_sees(c, "*"))
        compiler_fail(c, parser_peek(c, 0)->place, "a script has no generators; return an array");
    if (!arrow || parser_sees(c, "("))
        return parse_pattern(c, "(", ")", true);
    js_node *pattern = parser_node(c, NODE_ARRAY_PATTERN), *entry = parser_node(c, NODE_ENTRY);
    pattern->a = entry;
    entry->b = parse_target(c, true);
    return pattern;
}

js_node *parse_function(js_compiler *c, bool arrow) {
    js_node *function = parser_node(c, NODE_FUNCTION);
    js_span span = parser_open_span(c);
    bool in_loop = c->in_loop, in_switch = c->in_switch, in_function = c->in_function;
    c->in_loop = c->in_switch = false;
    c->in_function = true;
    function->a = parse_parameters(c, arrow);
    if (arrow && parser_peek(c, 0)->after_newline)
        compiler_fail(c, parser_peek(c, 0)->place, "\"=>\" must be on the line of its parameters");
    if (arrow)
        parser_expect(c, "=>");
    if (arrow && !parser_sees(c, "{")) {
        js_node *body = function->b = parser_node(c, NODE_RETURN);
        body->a = parse_assignment(c);
    } else {
        function->b = parse_block(c);
    }
    c->in_loop = in_loop;
    c->in_switch = in_switch;
    c->in_function = in_function;
    function->work = parser_close_span(c, span);
    return function;
}

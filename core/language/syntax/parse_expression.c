/* Expressions: operators, from the loosest to members and calls. */
#include "core/language/syntax/parser.h"

typedef struct parse_operator {
    const char *spelling, *assigning;
    js_operator op;
    int binding;
} parse_operator;

enum { BINDING_OTHERWISE = 1, BINDING_BITS = 4 };

static const parse_operator parse_binaries[] = {
    {"??", "?\?=", OP_OTHERWISE, BINDING_OTHERWISE},
    {"||", "||=", OP_OR, 2},
    {"&&", "&&=", OP_AND, 3},
    {"|", "|=", OP_BIT_OR, BINDING_BITS},
    {"^", "^=", OP_BIT_XOR, 5},
    {"&", "&=", OP_BIT_AND, 6},
    {"===", "", OP_EQUAL, 7},
    {"!==", "", OP_UNEQUAL, 7},
    {"<", "", OP_LESS, 8},
    {"<=", "", OP_LESS_OR_EQUAL, 8},
    {">", "", OP_GREATER, 8},
    {">=", "", OP_GREATER_OR_EQUAL, 8},
    {"in", "", OP_IN, 8},
    {"<<", "<<=", OP_SHIFT_LEFT, 9},
    {">>", ">>=", OP_SHIFT_RIGHT, 9},
    {">>>", ">>>=", OP_SHIFT_BITS, 9},
    {"+", "+=", OP_ADD, 10},
    {"-", "-=", OP_SUBTRACT, 10},
    {"*", "*=", OP_MULTIPLY, 11},
    {"/", "/=", OP_DIVIDE, 11},
    {"%", "%=", OP_REMAINDER, 11},
    {"**", "**=", OP_POWER, 12},
    {"", "=", OP_NONE, 0},
};

static const parse_operator parse_unaries[] = {
    {"!", "", OP_NOT, 0},     {"-", "", OP_NEGATE, 0},      {"+", "", OP_PLUS, 0},
    {"~", "", OP_BIT_NOT, 0}, {"typeof", "", OP_TYPEOF, 0}, {"delete", "", OP_NONE, 0}};

static const parse_operator *parse_find(const js_compiler *c, const parse_operator *table,
                                        size_t count, bool assigning) {
    const js_token *token = parser_peek(c, 0);
    for (size_t i = 0; i < count; i++)
        if (parser_token_is(token, assigning ? table[i].assigning : table[i].spelling))
            return &table[i];
    return NULL;
}

#define FIND(c, table, assigning) parse_find(c, table, COUNT_OF(table), assigning)

/* A node at the next token, which it takes, with `first` as its first child. */
static js_node *parse_joint(js_compiler *c, js_node_kind kind, js_operator op, js_node *first) {
    js_node *node = parser_node(c, kind);
    parser_take(c);
    node->op = op;
    node->a = first;
    return node;
}

void parse_check_target(js_compiler *c, const js_node *target) {
    if (target->kind != NODE_NAME && target->kind != NODE_MEMBER)
        compiler_fail(c, target->place, "only a variable or a property can be assigned to");
}

/* What follows `.` or `?.`, or the brackets of an index or a call. */
static js_node *parse_link(js_compiler *c, js_node *left, bool dotted) {
    js_node *link = parser_node(c, !dotted && parser_sees(c, "(") ? NODE_CALL : NODE_MEMBER);
    link->a = left;
    if (link->kind == NODE_CALL) {
        parser_take(c);
        link->place = left->place;
        link->b = parse_items(c, ")");
    } else if (!dotted && parser_accept(c, "[")) {
        link->b = parse_expression(c);
        parser_expect(c, "]");
    } else {
        if (parser_peek(c, 0)->kind != TOKEN_WORD)
            parser_refuse(c, "the name of a property");
        link->b = parser_node(c, NODE_CONSTANT);
        link->b->value = parser_take(c)->value;
    }
    return link;
}

static js_node *parse_chain(js_compiler *c) {
    js_node *node = parse_primary(c);
    bool any_optional = false;
    for (;;) {
        bool optional = parser_accept(c, "?."), dotted = !optional && parser_accept(c, ".");
        if (!optional && !dotted && !parser_sees(c, "[") && !parser_sees(c, "("))
            break;
        node = parse_link(c, node, dotted);
        node->optional = optional;
        any_optional |= optional;
    }
    const js_token *next = parser_peek(c, 0);
    if (next->kind == TOKEN_TEMPLATE && *next->at == '`')
        compiler_fail(c, next->place,
                      "a script has no tagged templates; is a \";\" or a \"(\" missing?");
    if (!any_optional)
        return node;
    js_node *chain = parser_node(c, NODE_CHAIN);
    chain->place = node->place;
    chain->a = node;
    return chain;
}

static js_operator parse_step(const js_compiler *c) {
    return parser_sees(c, "++") ? OP_ADD : parser_sees(c, "--") ? OP_SUBTRACT : OP_NONE;
}

js_node *parse_postfix(js_compiler *c) {
    js_node *node = parse_chain(c);
    if (!parse_step(c) || parser_peek(c, 0)->after_newline)
        return node;
    parse_check_target(c, node);
    node = parse_joint(c, NODE_UPDATE, parse_step(c), node);
    node->postfix = true;
    return node;
}

static js_node *parse_unary(js_compiler *c) {
    const parse_operator *unary = FIND(c, parse_unaries, false);
    if (!unary && !parse_step(c))
        return parse_postfix(c);
    parser_descend(c);
    js_node *node = unary ? parse_joint(c, unary->op ? NODE_UNARY : NODE_DELETE, unary->op, NULL)
                          : parse_joint(c, NODE_UPDATE, parse_step(c), NULL);
    js_node *operand = node->a = parse_unary(c);
    if (!unary)
        parse_check_target(c, operand);
    else if (!unary->op && operand->kind != NODE_MEMBER)
        compiler_fail(c, node->place, "only a property can be deleted, and with no \"?.\"");
    else if (parser_sees(c, "**"))
        compiler_fail(c, node->place, "put brackets around this, or around the power after it");
    return parser_ascend(c, node);
}

/* Of operators that bind at least as tightly as `least`. */
static js_node *parse_binary(js_compiler *c, int least) {
    js_node *left = parse_unary(c);
    js_operator logical = OP_NONE;
    for (const parse_operator *found;
         (found = FIND(c, parse_binaries, false)) && found->binding >= least;) {
        bool is_logical = found->binding < BINDING_BITS;
        if (is_logical && logical && (logical == OP_OTHERWISE) != (found->op == OP_OTHERWISE))
            compiler_fail(c, parser_peek(c, 0)->place,
                          "\"??\" beside \"&&\" or \"||\" needs brackets");
        logical = is_logical ? found->op : logical;
        parser_descend(c);
        left = parse_joint(c, is_logical ? NODE_LOGICAL : NODE_BINARY, found->op, left);
        left->b = parser_ascend(c, parse_binary(c, found->op == OP_OTHERWISE
                                                       ? BINDING_BITS
                                                       : found->binding + (found->op != OP_POWER)));
    }
    if (parser_sees(c, "==") || parser_sees(c, "!=") || parser_sees(c, "instanceof"))
        parser_refuse(c, "an operator");
    return left;
}

static js_node *parse_choice(js_compiler *c) {
    js_node *node = parse_binary(c, BINDING_OTHERWISE);
    if (!parser_sees(c, "?"))
        return node;
    node = parse_joint(c, NODE_CHOICE, OP_NONE, node);
    node->b = parse_assignment(c);
    parser_expect(c, ":");
    node->c = parse_assignment(c);
    return node;
}

js_node *parse_assignment(js_compiler *c) {
    parser_descend(c);
    if (parser_token_is(parser_sees(c, "(") ? parser_past_brackets(c) : parser_peek(c, 1), "=>"))
        return parser_ascend(c, parse_function(c, true));
    bool is_pattern = (parser_sees(c, "[") || parser_sees(c, "{")) &&
                      parser_token_is(parser_past_brackets(c), "=");
    js_node *node = is_pattern ? parse_target(c, false) : parse_choice(c);
    const parse_operator *assigning = FIND(c, parse_binaries, true);
    if (assigning) {
        if (!is_pattern)
            parse_check_target(c, node);
        node = parse_joint(c, NODE_ASSIGN, assigning->op, node);
        node->b = parse_assignment(c);
    }
    return parser_ascend(c, node);
}

js_node *parse_expression(js_compiler *c) {
    js_node *node = parse_assignment(c);
    while (parser_sees(c, ",")) {
        node = parse_joint(c, NODE_BINARY, OP_COMMA, node);
        node->b = parse_assignment(c);
    }
    return node;
}

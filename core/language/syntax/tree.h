/* A script as a tree. The parser builds it, the resolver finishes it, and then it never changes. */
#ifndef CORE_LANGUAGE_SYNTAX_TREE_H
#define CORE_LANGUAGE_SYNTAX_TREE_H

#include "core/language/operator.h"

/* After each kind stand the members that it uses. A list is its first node, and then each `next`.
 */
typedef enum js_node_kind {
    NODE_CONSTANT, /* value */
    NODE_NAME,     /* value: the name. The resolver makes it a constant or one of the next four. */
    NODE_LOCAL,    /* slot */
    NODE_CAPTURED, /* slot */
    NODE_GLOBAL,   /* slot */
    NODE_GETTER,   /* value: a native */
    NODE_TEMPLATE, /* a: the list of parts */
    NODE_ARRAY,    /* a: the list of items */
    NODE_OBJECT,   /* a: a list of entries and spreads */
    NODE_FUNCTION, /* a: the array pattern of its parameters, b: its body, c: its own name */
    NODE_MEMBER,   /* a[b] */
    NODE_CALL,     /* a(b…) */
    NODE_CHAIN,    /* a: members and calls, some of them `optional` */
    NODE_UNARY,    /* op a */
    NODE_BINARY,   /* a op b */
    NODE_LOGICAL,  /* a op b */
    NODE_CHOICE,   /* a ? b : c */
    NODE_ASSIGN,   /* a op= b */
    NODE_UPDATE,   /* ++a or --a, by `op`, or their `postfix` forms */
    NODE_DELETE,   /* delete a */

    NODE_SPREAD,         /* ...a */
    NODE_ENTRY,          /* a: the key, b: the value or the target, c: the default; any may lack */
    NODE_ARRAY_PATTERN,  /* a: a list of entries, and perhaps a spread */
    NODE_OBJECT_PATTERN, /* the same */

    NODE_EXPRESSION, /* a, which an empty statement lacks */
    NODE_DECLARE,    /* a: a list of entries */
    NODE_HOISTED,    /* a: the name, b: the function */
    NODE_BLOCK,      /* a: the list of statements */
    NODE_IF,         /* if (a) b else c */
    NODE_FOR,        /* for (a; b; c) d, and `while` */
    NODE_DO,         /* do d while (b) */
    NODE_FOR_OF,     /* for (a of b) d */
    NODE_SWITCH,     /* a: the subject, b: the list of cases */
    NODE_CASE,       /* a: the value, which `default` lacks, b: the list of statements */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN /* a */
} js_node_kind;

typedef struct js_node js_node;

typedef struct js_variable {
    const js_text *name;
    const js_node *scope, *function; /* that it belongs to */
    const js_node *hoisted;          /* the function that it starts out as, or NULL */
    uint32_t slot;
    bool constant, global, captured;
    struct js_variable *next;     /* of its scope */
    struct js_variable *shadowed; /* that has the same name further out */
} js_variable;

/* A variable that a function takes from the one around it. */
typedef struct js_capture {
    const js_variable *variable;
    bool from_local; /* else from what that one has captured */
    uint32_t from_slot;
    struct js_capture *next;
} js_capture;

/* What a built-in method does for each type that has it. */
typedef struct js_method {
    const js_native *of_array, *of_text, *of_number;
} js_method;

struct js_node {
    js_node_kind kind;
    js_operator op;
    bool optional;    /* a member or a call after `?.` */
    bool postfix;     /* an update */
    bool constant;    /* a declaration */
    bool declares;    /* a name, which is then given its first value */
    bool changed;     /* a member that is assigned to or deleted */
    bool with_places; /* a `for…of` over `entries()` */
    uint32_t work;    /* of a statement or a function: its own tokens, and its variables */
    uint32_t slot;
    js_place place;
    js_node *a, *b, *c, *d, *next;
    js_value value;
    js_variable *variables; /* that a block, a loop, a switch or a function declares */
    union {
        js_method method; /* of a call of a member */
        struct {          /* of a function */
            js_capture *captures;
            uint32_t capture_count, slot_count, depth;
        };
    };
};

#define JS_EACH(node, list)                                                                        \
    for (js_node *node = (list); node;                                                             \
         (node) = (node)->next) /* NOLINT(bugprone-macro-parentheses) */

/* The text of a node that is a constant one, or NULL. `node` may be NULL. */
static inline const js_text *js_node_text(const js_node *node) {
    return node && node->kind == NODE_CONSTANT && node->value.type == JS_TEXT ? node->value.text
                                                                              : NULL;
}

#endif

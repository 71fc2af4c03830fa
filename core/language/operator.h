/* The operators that only take values and give one. */
#ifndef CORE_LANGUAGE_OPERATOR_H
#define CORE_LANGUAGE_OPERATOR_H

#include "core/language/machine.h"

typedef enum js_operator {
    OP_NONE,
    /* Of two values. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_POWER,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_SHIFT_BITS,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_GREATER,
    OP_GREATER_OR_EQUAL,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_IN,
    OP_COMMA,
    /* These decide whether there is a second. */
    OP_AND,
    OP_OR,
    OP_OTHERWISE,
    /* Of one value. */
    OP_NOT,
    OP_NEGATE,
    OP_PLUS,
    OP_BIT_NOT,
    OP_TYPEOF
} js_operator;

enum { JS_POWER_WORK = 300 }; /* what a power or a logarithm counts as */

js_value js_apply_unary(js_machine *m, js_operator op, js_value a);
js_value js_apply_binary(js_machine *m, js_operator op, js_value a, js_value b);

/* As `===`. */
bool js_equal(js_machine *m, js_value a, js_value b);

/* Whether `&&`, `||` or `??` gives its first value. */
static inline bool js_settles(js_operator op, js_value first) {
    return op == OP_OTHERWISE ? !js_is_nullish(first) : js_truthy(first) == (op == OP_OR);
}

#endif

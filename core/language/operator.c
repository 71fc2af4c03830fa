#include "core/language/operator.h"

#include "core/language/access.h"
#include "core/language/convert.h"
#include "core/language/text.h"
#include "core/math/power.h"

bool js_equal(js_machine *m, js_value a, js_value b) {
    if (a.type != b.type)
        return false;
    switch (a.type) {
    case JS_BOOL:
    case JS_NUMBER:
        return a.number == b.number;
    case JS_TEXT:
        return js_spend(m, a.text->length / 8) && js_text_same(a.text, b.text);
    case JS_HOST:
        return a.tag == b.tag && a.id == b.id;
    case JS_NATIVE: /* parseInt is Number.parseInt */
        return a.native->call == b.native->call && a.native->variant == b.native->variant &&
               a.native->members == b.native->members;
    default:
        return js_is_nullish(a) || a.array == b.array;
    }
}

static double operator_signed(uint32_t bits) {
    return bits >> 31 ? bits - 0x1p32 : bits;
}

static double operator_on_bits(js_operator op, uint32_t a, uint32_t b) {
    switch (op) {
    case OP_BIT_AND:
        return operator_signed(a & b);
    case OP_BIT_OR:
        return operator_signed(a | b);
    case OP_BIT_XOR:
        return operator_signed(a ^ b);
    case OP_SHIFT_LEFT:
        return operator_signed(a << b % 32);
    case OP_SHIFT_RIGHT:
        return operator_signed(a >> 31 ? ~(~a >> b % 32) : a >> b % 32);
    default:
        return a >> b % 32;
    }
}

/* One for every two doublings from the divisor to the dividend. */
static int64_t operator_remainder_work(double a, double b) {
    return fabs(a) > fabs(b) ? (int64_t)((real_bits(fabs(a)) - real_bits(fabs(b))) >> 53) : 0;
}

static js_value operator_on_numbers(js_machine *m, js_operator op, double a, double b) {
    switch (op) {
    case OP_ADD:
        return js_number(a + b);
    case OP_SUBTRACT:
        return js_number(a - b);
    case OP_MULTIPLY:
        return js_number(a * b);
    case OP_DIVIDE:
        return js_number(a / b);
    case OP_REMAINDER:
        return js_number(js_spend(m, operator_remainder_work(a, b)) ? real_remainder(a, b) : 0);
    case OP_POWER:
        return js_number(js_spend(m, b == 2 ? 0 : JS_POWER_WORK) ? real_pow(a, b) : 0);
    case OP_LESS:
        return js_bool(a < b);
    case OP_LESS_OR_EQUAL:
        return js_bool(a <= b);
    case OP_GREATER:
        return js_bool(a > b);
    case OP_GREATER_OR_EQUAL:
        return js_bool(a >= b);
    default:
        return js_number(operator_on_bits(op, js_to_bits(a), js_to_bits(b)));
    }
}

static js_value operator_on_others(js_machine *m, js_operator op, js_value a, js_value b) {
    a = js_to_primitive(m, a);
    b = js_to_primitive(m, b);
    if (op == OP_ADD && (a.type == JS_TEXT || b.type == JS_TEXT)) {
        js_value texts[2];
        texts[0] = js_of_text(js_to_text(m, a));
        texts[1] = js_of_text(js_to_text(m, b));
        return js_of_text(js_text_join(m, texts, 2, NULL));
    }
    if (op >= OP_LESS && a.type == JS_TEXT && b.type == JS_TEXT)
        return js_spend(m, a.text->length / 8)
                   ? operator_on_numbers(m, op, js_text_compare(a.text, b.text), 0)
                   : JS_NOTHING;
    double first = js_to_number(m, a);
    return operator_on_numbers(m, op, first, js_to_number(m, b));
}

js_value js_apply_binary(js_machine *m, js_operator op, js_value a, js_value b) {
    if (op < OP_EQUAL)
        return a.type == JS_NUMBER && b.type == JS_NUMBER
                   ? operator_on_numbers(m, op, a.number, b.number)
                   : operator_on_others(m, op, a, b);
    if (op == OP_EQUAL || op == OP_UNEQUAL)
        return js_bool(js_equal(m, a, b) == (op == OP_EQUAL));
    return op == OP_IN ? js_bool(js_has(m, b, a, false)) : b;
}

/* Object and Array are functions in JavaScript, though no script can call them. */
static bool operator_is_function(js_value value) {
    return js_is_callable(value) ||
           (value.type == JS_NATIVE &&
            (!strcmp(value.native->name, "Object") || !strcmp(value.native->name, "Array")));
}

static const char *operator_type_name(js_value value) {
    static const char *const names[] = {"undefined", "object", "boolean", "number", "string"};
    return js_is_primitive(value)        ? names[value.type]
           : operator_is_function(value) ? "function"
                                         : "object";
}

js_value js_apply_unary(js_machine *m, js_operator op, js_value a) {
    if (op == OP_NOT)
        return js_bool(!js_truthy(a));
    if (op == OP_TYPEOF)
        return js_of_text(js_text_from(m, operator_type_name(a)));
    double number = js_to_number(m, a);
    return js_number(op == OP_PLUS     ? number
                     : op == OP_NEGATE ? -number
                                       : operator_signed(~js_to_bits(number)));
}

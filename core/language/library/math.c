/* Math, from the core's own arithmetic. */
#include "core/language/convert.h"
#include "core/language/library/library.h"
#include "core/language/operator.h"
#include "core/math/elementary.h"
#include "core/math/power.h"

enum { ANGLE_WORK = 10 };

enum { ABS, FLOOR, CEIL, TRUNC, ROUND, SIGN, SQRT, FROUND };
enum { SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2 };
enum { EXP, LOG, LOG2, LOG10, CBRT };
enum { LEAST = -1, MOST = 1 };

static double math_argument(js_machine *m, const js_arguments *args, uint32_t index) {
    js_value value = js_argument(args, index);
    return value.type == JS_NUMBER ? value.number : js_to_number(m, value);
}

static bool math_is_negative(double x) {
    return real_bits(x) >> 63;
}

static double math_with_sign_of(double x, double size) {
    return math_is_negative(x) ? -fabs(size) : fabs(size);
}

static js_value math_exact(js_machine *m, const js_arguments *args) {
    double x = math_argument(m, args, 0);
    switch (args->variant) {
    case ABS:
        return js_number(fabs(x));
    case FLOOR:
        return js_number(floor(x));
    case CEIL:
        return js_number(-floor(-x));
    case TRUNC:
        return js_number(math_with_sign_of(x, floor(fabs(x))));
    case ROUND:
        return js_number(math_with_sign_of(x, floor(x) + (x - floor(x) >= 0.5)));
    case SIGN:
        return js_number(x > 0 ? 1 : x < 0 ? -1 : x);
    case SQRT:
        return js_number(sqrt(x));
    default:
        return js_number(fabs(x) >= 0x1.ffffffp127 ? x * INFINITY : (double)(float)x);
    }
}

static double math_atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    if (!real_finite(x) && !real_finite(y))
        return math_with_sign_of(y, REAL_PI * (x > 0 ? 0.25 : 0.75));
    return math_with_sign_of(y, y == 0 ? (math_is_negative(x) ? REAL_PI : 0) : real_atan2(y, x));
}

static js_value math_angle(js_machine *m, const js_arguments *args) {
    double x = math_argument(m, args, 0), other = sqrt((1 - x) * (1 + x));
    js_spend(m, ANGLE_WORK);
    if (args->variant == ATAN || args->variant == ATAN2)
        return js_number(math_atan2(x, args->variant == ATAN ? 1 : math_argument(m, args, 1)));
    if (args->variant == ASIN || args->variant == ACOS)
        return js_number(args->variant == ASIN ? math_atan2(x, other) : math_atan2(other, x));
    if (!real_finite(x))
        return js_number(NAN);
    if (fabs(x) > 1e15)
        return js_fail(m, "an angle must be within 1e15 radians of 0");
    sin_cos of = x == 0 ? (sin_cos){x, 1} : real_sin_cos(x);
    return js_number(args->variant == SIN   ? of.sin
                     : args->variant == COS ? of.cos
                                            : of.sin / of.cos);
}

static js_value math_logarithmic(js_machine *m, const js_arguments *args) {
    double x = math_argument(m, args, 0);
    js_spend(m, JS_POWER_WORK);
    if (args->variant == LOG2 || args->variant == LOG10)
        return js_number(real_log_to(args->variant == LOG2 ? 2 : 10, x));
    return js_number(args->variant == EXP   ? real_exp(x)
                     : args->variant == LOG ? real_log(x)
                                            : real_cube_root(x));
}

static js_value math_pow(js_machine *m, const js_arguments *args) {
    js_value base = js_number(math_argument(m, args, 0));
    return js_apply_binary(m, OP_POWER, base, js_number(math_argument(m, args, 1)));
}

static js_value math_extreme(js_machine *m, const js_arguments *args) {
    double way = args->variant, best = -INFINITY;
    for (uint32_t i = 0; i < args->count; i++) {
        double x = way * math_argument(m, args, i);
        best = isnan(x) || x > best || (x == best && !math_is_negative(x)) ? x : best;
    }
    return js_number(way * best);
}

static js_value math_hypot(js_machine *m, const js_arguments *args) {
    double largest = 0, sum = 0;
    for (uint32_t i = 0; i < args->count; i++)
        largest = real_max(fabs(math_argument(m, args, i)), largest);
    double scale = largest > 0x1p500 ? 0x1p-600 : largest < 0x1p-500 ? 0x1p600 : 1;
    for (uint32_t i = 0; i < args->count; i++) {
        double x = scale * math_argument(m, args, i);
        sum += x * x;
    }
    return js_number(real_finite(largest) ? sqrt(sum) / scale : largest);
}

static js_value math_imul(js_machine *m, const js_arguments *args) {
    uint32_t first = js_to_bits(math_argument(m, args, 0));
    js_value product = js_number(first * js_to_bits(math_argument(m, args, 1)));
    return js_apply_binary(m, OP_BIT_OR, product, js_number(0));
}

static js_value math_random(js_machine *m, const js_arguments *args) {
    (void)args;
    return js_number(m->host->random(m));
}

const js_native js_math[] = {
    {"abs", math_exact, .variant = ABS},
    {"floor", math_exact, .variant = FLOOR},
    {"ceil", math_exact, .variant = CEIL},
    {"trunc", math_exact, .variant = TRUNC},
    {"round", math_exact, .variant = ROUND},
    {"sign", math_exact, .variant = SIGN},
    {"sqrt", math_exact, .variant = SQRT},
    {"fround", math_exact, .variant = FROUND},
    {"sin", math_angle, .variant = SIN},
    {"cos", math_angle, .variant = COS},
    {"tan", math_angle, .variant = TAN},
    {"asin", math_angle, .variant = ASIN},
    {"acos", math_angle, .variant = ACOS},
    {"atan", math_angle, .variant = ATAN},
    {"atan2", math_angle, .variant = ATAN2},
    {"exp", math_logarithmic, .variant = EXP},
    {"log", math_logarithmic, .variant = LOG},
    {"log2", math_logarithmic, .variant = LOG2},
    {"log10", math_logarithmic, .variant = LOG10},
    {"cbrt", math_logarithmic, .variant = CBRT},
    {"pow", .call = math_pow},
    {"min", math_extreme, .variant = LEAST},
    {"max", math_extreme, .variant = MOST},
    {"hypot", .call = math_hypot},
    {"imul", .call = math_imul},
    {"random", .call = math_random},
    {"PI", .number = REAL_PI},
    {"E", .number = 2.718281828459045},
    {"LN2", .number = 0.6931471805599453},
    {"LN10", .number = 2.302585092994046},
    {"SQRT2", .number = 1.4142135623730951},
    {"SQRT1_2", .number = 0.7071067811865476},
    {0},
};

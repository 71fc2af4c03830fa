/* Powers and logarithms from +, -, * and / alone, for any arguments, with the special cases that
 * IEEE 754 gives them. They are worked out to twice a double's precision, so a result that a double
 * can hold, such as that of 10² or log₂ 8, is exact. */
#ifndef CORE_MATH_POWER_H
#define CORE_MATH_POWER_H

double real_exp(double x);
double real_log(double x);
double real_log_to(double base, double x); /* for a base above 1 */
double real_cube_root(double x);

/* As JavaScript has it: 1 to an infinite or NaN power is NaN. */
double real_pow(double x, double y);

/* The exact remainder, with the sign of `x`. */
double real_remainder(double x, double y);

#endif

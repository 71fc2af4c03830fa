/* Doubles as the shortest decimal text that reads back to the same bits, whatever the locale.
 *
 * jansson 2.14 writes 0.1 as 0.10000000000000001, and trying printf's precisions in turn is over
 * ten times slower than this, in traces that are nearly all numbers. */
#ifndef PROTO_TEXT_DECIMAL_H
#define PROTO_TEXT_DECIMAL_H

#include <stddef.h>

enum { DECIMAL_MAX_BYTES = 32 };

/* Writes a finite number as JavaScript does (12, 0.25, 1e-7, 1e+21), except that negative zero is
 * "-0.0". Ends it with NUL, and returns its length. */
size_t decimal_format(double number, char text[DECIMAL_MAX_BYTES]);

#endif

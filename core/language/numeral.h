/* Numbers as decimal text and back, exactly as JavaScript has them. The C library's conversions
 * depend on the locale, and the wasm build has none. */
#ifndef CORE_LANGUAGE_NUMERAL_H
#define CORE_LANGUAGE_NUMERAL_H

#include <stddef.h>
#include <stdint.h>

enum { NUMERAL_MAX_PLACES = 100, NUMERAL_MAX_BYTES = 128 };

/* As String(number). */
void numeral_write(double number, char text[NUMERAL_MAX_BYTES]);

/* As number.toFixed(places). */
void numeral_write_fixed(double number, int places, char text[NUMERAL_MAX_BYTES]);

/* Reads as much of `units` as makes digits, a fraction and an exponent. Returns how much, and adds
 * to `work`. */
size_t numeral_read(const uint16_t *units, size_t count, double *number, int64_t *work);

/* The same for a whole number in a radix up to 36. Above 2^53 it may be off in its last bits. */
size_t numeral_read_whole(const uint16_t *units, size_t count, int radix, double *number);

/* The radix that a prefix such as "0x" gives, or 10. */
int numeral_radix(const uint16_t *units, size_t count);

/* The units of work that writing the number counts as. */
int64_t numeral_work(double number);

#endif

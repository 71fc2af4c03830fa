/* From one type of value to another, as JavaScript does it. Where that would call the script's own
 * code, or show a function's source, these fail. */
#ifndef CORE_LANGUAGE_CONVERT_H
#define CORE_LANGUAGE_CONVERT_H

#include "core/language/machine.h"

js_value js_to_primitive(js_machine *m, js_value value);
double js_to_number(js_machine *m, js_value value);
const js_text *js_to_text(js_machine *m, js_value value);
const js_text *js_array_to_text(js_machine *m, const js_array *array, const js_text *between);

/* Rounded towards 0, with 0 for NaN and `otherwise` for undefined. */
double js_to_whole(js_machine *m, js_value value, double otherwise);

/* A place from 0 to `length`, where one below 0 counts from the end. */
uint32_t js_to_place(js_machine *m, js_value value, uint32_t length, uint32_t otherwise);

uint32_t js_to_bits(double number);

/* As parseFloat with a `radix` of 0, and as parseInt with any other; -1 lets a "0x" choose. */
double js_parse_number(js_machine *m, const js_text *text, int radix);

/* For a message: "a number", "undefined". */
const char *js_type_phrase(js_value value);

#endif

/* Writing SVG into a buffer. Markup goes through print_into, and all that a user wrote through
 * svg_escape. Failure is the buffer's: check `failed` once at the end. */
#ifndef PROTO_EXPORT_SVG_H
#define PROTO_EXPORT_SVG_H

#include "proto/text/print.h"

/* Starts a picture of this size in pixels, on white, with 12-pixel sans-serif text. */
void svg_open(camber_buffer *out, double width, double height, const char *title);
void svg_close(camber_buffer *out);

/* Any bytes as text, fit for an element or a quoted attribute. What XML forbids becomes '?'. */
void svg_escape(camber_buffer *out, const char *text);

/* A <text> element. `attributes` is markup, such as "text-anchor='end'", or "". */
void svg_text(camber_buffer *out, double x, double y, const char *attributes, const char *text);

#endif

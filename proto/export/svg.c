#include "proto/export/svg.h"

#include "core/data/text.h"

#include <string.h>

static void svg_escape_valid(camber_buffer *out, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (strchr("&<>\"'", text[i])) {
            print_into(out, "&#%d;", text[i]);
        } else if ((unsigned char)text[i] < ' ') {
            print_into(out, "?");
        } else if (!strncmp(text + i, "\xef\xbf\xbe", 3) || !strncmp(text + i, "\xef\xbf\xbf", 3)) {
            print_into(out, "?"); /* U+FFFE and U+FFFF are UTF-8, but not XML */
            i += 2;
        } else {
            camber_buffer_append(out, text + i, 1);
        }
    }
}

void svg_escape(camber_buffer *out, const char *text) {
    const char *end = text + strlen(text);
    while (text < end) {
        size_t valid = text_valid_prefix(text, (size_t)(end - text));
        if (valid)
            svg_escape_valid(out, text, valid);
        else
            print_into(out, "?");
        text += valid ? valid : 1;
    }
}

void svg_text(camber_buffer *out, double x, double y, const char *attributes, const char *text) {
    print_into(out, "<text x='%.1f' y='%.1f' %s>", x, y, attributes);
    svg_escape(out, text);
    print_into(out, "</text>\n");
}

void svg_open(camber_buffer *out, double width, double height, const char *title) {
    print_into(out,
               "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%.0f' "
               "viewBox='0 0 %.0f %.0f' font-family='sans-serif' font-size='12'>\n<title>",
               width, height, width, height);
    svg_escape(out, title);
    print_into(out, "</title>\n<rect width='100%%' height='100%%' fill='#fff'/>\n");
}

void svg_close(camber_buffer *out) {
    print_into(out, "</svg>\n");
}

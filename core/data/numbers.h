/* Writing an array of numbers as a value. */
#ifndef CORE_DATA_NUMBERS_H
#define CORE_DATA_NUMBERS_H

#include "core/camber/value.h"

static inline void numbers_put(camber_buffer *out, const char *key, const double *numbers,
                               size_t count) {
    size_t list = camber_open_list(out, key);
    for (size_t i = 0; i < count; i++)
        camber_put_number(out, NULL, numbers[i]);
    camber_close(out, list);
}

#endif

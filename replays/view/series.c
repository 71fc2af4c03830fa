#include "replays/view/series.h"

#include "core/math/real.h"

#include <stdlib.h>
#include <string.h>

typedef struct series_sample {
    double low, high; /* `low` is above `high` until it has been given something */
} series_sample;

typedef struct series {
    const char *group;
    char *name, *text; /* after the samples; a number has no text */
    series_sample samples[];
} series;

static series *series_create(uint32_t samples, const char *group, const char *name,
                             const char *text) {
    size_t name_size = strlen(name) + 1, text_size = text ? strlen(text) + 1 : 0;
    series *self = malloc(sizeof *self + samples * sizeof *self->samples + name_size + text_size);
    if (!self)
        return NULL;
    self->group = group;
    self->name = memcpy(self->samples + samples, name, name_size);
    self->text = text ? memcpy(self->name + name_size, text, text_size) : NULL;
    for (uint32_t i = 0; i < samples; i++)
        self->samples[i] = (series_sample){INFINITY, -INFINITY};
    return self;
}

static bool series_is(const series *self, const char *group, const char *name, const char *text) {
    return strcmp(self->name, name) == 0 && strcmp(self->group, group) == 0 &&
           (text && self->text ? strcmp(self->text, text) == 0 : text == self->text);
}

/* Each tick names them in much the same order, so the search starts after the last one found. */
static series *series_find(series_set *set, const char *group, const char *name, const char *text) {
    for (uint32_t tried = 0; tried < set->count; tried++) {
        series *each = set->all[set->next];
        set->next = (set->next + 1) % set->count;
        if (series_is(each, group, name, text))
            return each;
    }
    if (set->count == SERIES_MAX) {
        set->truncated = true;
        return NULL;
    }
    series *fresh = series_create(set->samples, group, name, text);
    set->failed |= !fresh;
    if (fresh)
        set->all[set->count++] = fresh;
    return fresh;
}

static void series_widen(series *self, uint32_t at, double number) {
    if (self)
        self->samples[at] = (series_sample){real_min(self->samples[at].low, number),
                                            real_max(self->samples[at].high, number)};
}

void series_add_number(series_set *set, const char *group, const char *name, double number) {
    series_widen(series_find(set, group, name, NULL), set->at, number);
}

void series_add_state(series_set *set, const char *group, const char *name, const char *text) {
    series_widen(series_find(set, group, name, text), set->at, 1);
}

typedef enum series_column { SERIES_LOW, SERIES_HIGH, SERIES_ON } series_column;

static void series_write_column(const series *self, uint32_t samples, series_column column,
                                camber_buffer *out) {
    static const char *const keys[] = {"low", "high", "on"};
    size_t list = camber_open_list(out, keys[column]);
    for (const series_sample *each = self->samples; each < self->samples + samples; each++) {
        bool given = each->low <= each->high;
        if (column == SERIES_ON)
            camber_put_bool(out, NULL, given);
        else if (given)
            camber_put_number(out, NULL, column == SERIES_LOW ? each->low : each->high);
        else
            camber_put_null(out, NULL);
    }
    camber_close(out, list);
}

static void series_write_kind(const series_set *set, bool states, camber_buffer *out) {
    size_t list = camber_open_list(out, states ? "states" : "numbers");
    for (uint32_t i = 0; i < set->count; i++) {
        const series *each = set->all[i];
        if (states != (each->text != NULL))
            continue;
        size_t map = camber_open_map(out, NULL);
        camber_put_text(out, "group", each->group);
        camber_put_text(out, "name", each->name);
        if (states) {
            camber_put_text(out, "text", each->text);
            series_write_column(each, set->samples, SERIES_ON, out);
        } else {
            series_write_column(each, set->samples, SERIES_LOW, out);
            series_write_column(each, set->samples, SERIES_HIGH, out);
        }
        camber_close(out, map);
    }
    camber_close(out, list);
}

void series_write(const series_set *set, camber_buffer *out) {
    series_write_kind(set, false, out);
    series_write_kind(set, true, out);
    camber_put_bool(out, "truncated", set->truncated);
}

void series_free(series_set *set) {
    while (set->count)
        free(set->all[--set->count]);
}

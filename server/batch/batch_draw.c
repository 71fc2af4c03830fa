#include "server/batch/batch_draw.h"

static bool draw_read_end(const reader *at, const field *row, camber_value given, double *end) {
    double least = row->min + (row->above_min ? FIELD_LEAST_EXCESS : 0);
    bool whole = row->type == FIELD_INTEGER;
    *end = camber_number(given);
    if (camber_kind_of(given) != CAMBER_NUMBER)
        return reader_expected(at, "a number or [low, high]", given);
    return (*end >= least && *end <= row->max && (!whole || *end == floor(*end))) ||
           reader_fail(at, "must be %sfrom %g to %g, got %g", whole ? "whole and " : "", least,
                       row->max, *end);
}

bool draw_read_range(const reader *at, const field *row, camber_value given, draw_range *range) {
    if (camber_kind_of(given) != CAMBER_LIST || camber_count(given) != 2)
        return draw_read_end(at, row, given, &range->low) &&
               draw_read_end(at, row, given, &range->high);
    CAMBER_EACH (item, given)
        if (!draw_read_end(at, row, item.value, item.index ? &range->high : &range->low))
            return false;
    return range->low <= range->high ||
           reader_fail(at, "must be [low, high], got [%g, %g]", range->low, range->high);
}

bool draw_add_command(camber_frame *frame, camber_buffer *command, size_t map,
                      camber_error *error) {
    camber_close(command, map);
    bool added = command->failed ? error_no_memory(error)
                                 : camber_frame_add(frame, camber_value_in(command), error);
    camber_buffer_free(command);
    return added;
}

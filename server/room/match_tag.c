#include "server/room/match_tag.h"

#include "proto/text/json.h"
#include "server/message/put.h"
#include "server/message/request.h"

#include <stdio.h>

enum { MATCH_TAG_MAX_DEPTH = 8 };

static camber_value match_tag_get(camber_value request, const char *key) {
    camber_value value = camber_get(request, key);
    return camber_kind_of(value) == CAMBER_NULL ? (camber_value){0} : value;
}

/* It is stored as JSON, and must come back as it was given. */
static bool match_tag_check_plain(const reader *at, camber_value value) {
    if (camber_kind_of(value) == CAMBER_BYTES)
        return reader_fail(at, "may hold only what JSON can, and no bytes");
    CAMBER_EACH (item, value) {
        reader inner = reader_item(at, &item);
        if (item.key && camber_get(value, item.key).at != item.value.at)
            return reader_fail(&inner, "is given twice");
        if (!match_tag_check_plain(&inner, item.value))
            return false;
    }
    return true;
}

static bool match_tag_read_data(camber_value data, char text[RUN_MAX_DATA_BYTES + 1],
                                refusal *why) {
    reader root = {.error = &why->error}, at = reader_key(&root, "data");
    camber_buffer json = {.data = (uint8_t *)text, .capacity = RUN_MAX_DATA_BYTES, .fixed = true};
    if (!field_nests_within(data, MATCH_TAG_MAX_DEPTH))
        return reader_fail(&at, "may nest %d deep", MATCH_TAG_MAX_DEPTH);
    if (camber_count(data))
        json_write(data, &json);
    if (json.failed)
        return reader_fail(&at, "may take %d bytes as JSON", RUN_MAX_DATA_BYTES);
    text[json.size] = '\0';
    return field_check_any(&at, data) && match_tag_check_plain(&at, data);
}

bool match_tag_read(camber_value request, run_tag *tag, refusal *why) {
    camber_value label = match_tag_get(request, "label"), data = match_tag_get(request, "data");
    const char *text = camber_text(label);
    run_tag read = *tag;
    if (!request_check_kind("label", label, CAMBER_TEXT, why) ||
        !request_check_kind("data", data, CAMBER_MAP, why) ||
        (data.at && !match_tag_read_data(data, read.data, why)))
        return false;
    if (strlen(text) > RUN_MAX_LABEL_BYTES || !text_is_printable(text))
        return refuse(why, REFUSAL_INVALID,
                      "label: must be at most %d bytes without control characters",
                      RUN_MAX_LABEL_BYTES);
    if (label.at)
        snprintf(read.label, sizeof read.label, "%s", text);
    *tag = read;
    return true;
}

void match_tag_write(const run_tag *tag, camber_buffer *out) {
    camber_buffer data = {0};
    put_text_or_null(out, "label", tag->label);
    if (!tag->data[0])
        camber_put_null(out, "data");
    else if (json_read(tag->data, strlen(tag->data), &data, &(camber_error){0}))
        camber_put(out, "data", camber_value_in(&data));
    else
        out->failed = true;
    camber_buffer_free(&data);
}

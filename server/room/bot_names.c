#include "server/room/bot_names.h"

#include <stdio.h>

bool bot_names_check(camber_value names, camber_error *error) {
    reader root = {.error = error}, at = reader_key(&root, "botNames");
    if (names.at && camber_kind_of(names) != CAMBER_LIST)
        return reader_expected(&at, "a list of names", names);
    if (camber_count(names) > CAMBER_MAX_SEATS)
        return reader_fail(&at, "may have %d names", CAMBER_MAX_SEATS);
    CAMBER_EACH (item, names) {
        const char *name = camber_text(item.value);
        reader inner = reader_item(&at, &item);
        if (!name[0] || strlen(name) > CAMBER_MAX_ID_BYTES || !text_is_printable(name))
            return reader_fail(&inner, "must be 1 to %d bytes of text without control characters",
                               CAMBER_MAX_ID_BYTES);
    }
    return true;
}

void bot_names_pick(camber_value names, uint32_t number, field_text name) {
    snprintf(name, sizeof(field_text), "Bot %u", number + 1);
    CAMBER_EACH (item, names)
        if (item.index == number)
            snprintf(name, sizeof(field_text), "%s", camber_text(item.value));
}

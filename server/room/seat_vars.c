#include "server/room/seat_vars.h"

#include "server/load/first_vars.h"
#include "server/report/log.h"
#include "server/room/class_choice.h"

bool seat_vars_accept(const room *host, const client *guest, uint32_t index, camber_buffer *kept,
                      refusal *why) {
    camber_value extras = camber_value_in(&guest->extras);
    camber_value claimed = camber_get(extras, "claimedVars");
    camber_value values = claimed.at ? claimed : camber_get(extras, "vars");
    const char *car = camber_world_seat_id(host->world, index);
    const char *class_name = class_choice_wanted(host, guest);
    /* A token may be for any room, so its Vars count only where the car has some. */
    if (!values.at || (claimed.at && !camber_world_vars(host->world, car).at &&
                       !(class_name[0] && camber_world_vars(host->world, class_name).at)))
        return true;
    if (camber_kind_of(claimed) == CAMBER_NULL)
        return refuse(why, REFUSAL_INVALID, "token: vars: may take %d bytes", TOKEN_VALUE_BYTES);
    reader root = {.error = &why->error, .rules = room_rules(host)}, at = reader_key(&root, "vars");
    if (!first_vars_check(&at, host->world, car, class_name, values))
        return claimed.at && error_prefix(&why->error, "token");
    camber_put(kept, NULL, values);
    return !kept->failed || error_no_memory(&why->error);
}

void seat_vars_apply(room *host) {
    camber_value of_room = camber_value_in(&host->first_vars);
    bool opening = !room_tick(host);
    camber_error error;
    if (opening && !first_vars_add_all(&host->frame, of_room, &error))
        log_error("room %s: a run lacks its vars: %s", host->plan.name, error.message);
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        seat *each = &host->seats[i];
        if (!each->awaits_vars && !opening)
            continue;
        const char *car = camber_world_seat_id(host->world, i);
        /* A full frame leaves them for the next. */
        each->awaits_vars =
            !(opening || first_vars_add(&host->frame, car, camber_get(of_room, car), NULL)) ||
            !first_vars_add_fitting(&host->frame, host->world, i, each->class_name,
                                    camber_value_in(&each->first_vars));
    }
}

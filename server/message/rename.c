#include "server/message/rename.h"

#include "server/room/realtime/realtime.h"

enum { RENAME_A_SECOND = 1 };

typedef struct rename_request {
    field_text name;
} rename_request;

static const field rename_rows[] = {FIELD(TEXT, rename_request, name, "name", .required = true)};

/* Results and leaderboards go by the name that started the race. */
static bool rename_is_in_time(const room *host) {
    const char *phase = room_phase_name(host);
    return host->plan.clock == &realtime_clock &&
           (strcmp(phase, "waiting") == 0 || strcmp(phase, "open") == 0);
}

bool rename_handle(client *driver, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(rename_request, rename_rows);
    room *host = driver->room;
    seat *own = &host->seats[driver->seat];
    meter after = own->renames;
    rename_request asked;
    if (!request_read(&table, message, &asked, why))
        return false;
    if (own->who.name_is_claimed)
        return refuse(why, REFUSAL_FORBIDDEN, "rename: the token gives this driver's name");
    if (!rename_is_in_time(host))
        return refuse(why, REFUSAL_NOT_NOW,
                      "rename: is for a realtime room, in its lobby if it has a race");
    if (!meter_count(&after, 1, RENAME_A_SECOND, loop_now_ms(host->loop)))
        return refuse(why, REFUSAL_QUOTA, "rename: a driver may send %d a second, and %d at once",
                      RENAME_A_SECOND, RENAME_A_SECOND * METER_BURST_SECONDS);
    own->renames = after;
    text_make_printable(asked.name);
    memcpy(own->who.name, asked.name, sizeof own->who.name);
    driver->who = own->who;
    room_note_seat(host, (uint32_t)driver->seat, RECORDING_JOINED);
    return client_send_ok(driver, room_tick(host));
}

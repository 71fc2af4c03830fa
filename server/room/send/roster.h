/* Who is in a room, as messages tell it. Each call writes into an open map. */
#ifndef SERVER_ROOM_SEND_ROSTER_H
#define SERVER_ROOM_SEND_ROSTER_H

#include "server/room/room.h"

enum { ROSTER_MAX_SPECTATORS = 1000 }; /* that are listed */

/* Whom it is told to. They get nil for any account that they may not see. */
typedef struct roster_reader {
    const char *account;
    bool sees_accounts;
} roster_reader;

static inline roster_reader roster_reader_of(const client *member) {
    return (roster_reader){member->who.account, client_sees_accounts(member)};
}

/* `name` and `account`. The second also has `car` and `bot`. */
void roster_write_identity(const char *name, const char *account, roster_reader told,
                           camber_buffer *out);
void roster_write_driver(const recording_driver *driver, roster_reader told, camber_buffer *out);

void roster_write_players(const room *host, roster_reader told, camber_buffer *out);

/* All clients with no seat. */
void roster_write_spectators(const room *host, roster_reader told, camber_buffer *out);

#endif

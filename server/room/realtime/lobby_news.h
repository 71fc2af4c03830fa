/* The `lobby` message, which tells a room's clients when its players or its phase have changed. */
#ifndef SERVER_ROOM_REALTIME_LOBBY_NEWS_H
#define SERVER_ROOM_REALTIME_LOBBY_NEWS_H

#include "server/room/realtime/lobby.h"

/* Of this message, on average, for all of a room's clients. So one who is ready and not by turns
 * cannot have a crowd sent a long list in every tick. */
enum { LOBBY_NEWS_BYTES_A_TICK = 128 << 10 };

/* Start from {0}. */
typedef struct lobby_news {
    camber_buffer
        packed[2]; /* without accounts and with, made once a tick for those who share it */
    size_t overspent;
    bool rests;
} lobby_news;

/* Call it in each tick, before the rest. */
void lobby_news_begin(lobby_news *self);

/* Whether the client has yet to hear of something, and telling it if so. */
bool lobby_news_is_due(const lobby_news *self, const client *member);
void lobby_news_send(lobby_news *self, const lobby *hall, client *member);

/* Notes that the client is being told of the players in another way. */
void lobby_news_skip(client *member);

void lobby_news_free(lobby_news *self);

#endif

/* A client of a Camber server, to be polled from a game's own loop.
 *
 *     camber_client_options options = {.address = "127.0.0.1:7400", .stream = "mirror"};
 *     camber_client *client = camber_client_connect(&options, &error);
 *     while (camber_client_poll(client, &error)) {
 *         camber_client_drive(client, camber_input_of(throttle, brake, steer));
 *         draw(camber_client_present(client));
 *     }
 *     camber_client_close(client);
 *
 * It is a session, tied to the monotonic clock and to a TCP socket, with TLS if the address asks
 * for it, and with UDP beside it where that gets through. camber_session.h says what a session
 * does, and has the options and the views. It blocks only in camber_client_wait: a thread looks up
 * a host's name and reads certificates, and then ends. It does not speak WebSocket.
 *
 * A client belongs to one thread at a time. What it returns is its own, and is valid until the next
 * camber_client_poll. docs/client.md has a whole program. */
#ifndef CAMBER_CLIENT_H
#define CAMBER_CLIENT_H

#include "camber_session.h"

typedef struct camber_client camber_client;

/* ---- The connection -------------------------------------------------------------------------- */

/* Starts to connect and join. A server's refusal, or a name that is not found, comes later, from
 * camber_client_poll. */
CAMBER_API camber_client *camber_client_connect(const camber_client_options *options,
                                                camber_error *error);

/* Gives up the seat, and frees the client. Takes NULL. */
CAMBER_API void camber_client_close(camber_client *client);

/* Sends and receives what it can without waiting. Call it several times a second at the least.
 * Returns false once the connection is over, with CAMBER_ENVIRONMENT if it failed or the server
 * ended it, CAMBER_INVALID or CAMBER_LIMIT if the join was refused, and CAMBER_DAMAGED if what came
 * made no sense. With `resume_seconds` it stays true for as long as it tries to get back in. */
CAMBER_API bool camber_client_poll(camber_client *client, camber_error *error);

/* Connects again, whether or not the old connection is known to be dead, and takes the seat back.
 * A client that had no seat joins its room anew. */
CAMBER_API bool camber_client_resume(camber_client *client, camber_error *error);

/* For a program with no loop of its own: sleeps until there is something to poll for, an input is
 * due, or `seconds` have passed. */
CAMBER_API void camber_client_wait(camber_client *client, double seconds);

/* For an event loop: the descriptor to watch for reading. It stands for all of the client's
 * sockets, and is the same one until the client is closed. On Windows it is -1. */
CAMBER_API int camber_client_socket(const camber_client *client);

/* The last `welcome`, with the room, the run, the car and the scene. Absent before the first. */
CAMBER_API camber_value camber_client_welcome(const camber_client *client);

CAMBER_API camber_client_info camber_client_about(const camber_client *client);

/* ---- Driving and asking ---------------------------------------------------------------------- */

/* Whether it is time for the next tick's input. Never true without a seat. */
CAMBER_API bool camber_client_input_due(const camber_client *client);

/* If an input is due, sends this one, predicts with it, and returns its tick; else returns 0. Call
 * it in every frame, whatever the frame rate. In a lockstep room one is due for each snapshot. */
CAMBER_API uint64_t camber_client_drive(camber_client *client, camber_input input);

/* For a key that goes down or up between frames: each press reaches the world once, however short.
 */
CAMBER_API void camber_client_hold(camber_client *client, uint16_t buttons);

/* Sends any request of the protocol, such as {type: "mark", note: "..."}. The library keeps
 * negative `id`s for itself. The reply goes to on_message. */
CAMBER_API bool camber_client_send(camber_client *client, camber_value request,
                                   camber_error *error);

/* Sends {type: TYPE}, as for `ready` and `rematch`, with `key` set to `text` unless `key` is NULL,
 * as for ("follow", "car", "Car#2"). */
CAMBER_API bool camber_client_ask(camber_client *client, const char *type, const char *key,
                                  const char *text, camber_error *error);

/* A request whose reply is fetched by its number, as camber_session_request and
 * camber_session_reply describe. Neither waits: look for the reply after each poll. */
CAMBER_API uint32_t camber_client_request(camber_client *client, const char *type,
                                          camber_value keys, camber_error *error);
CAMBER_API camber_value camber_client_reply(camber_client *client, uint32_t request);

/* ---- Seeing ---------------------------------------------------------------------------------- */

/* The world to draw now, as camber_session_present gives it. */
CAMBER_API const camber_client_view *camber_client_present(camber_client *client);

/* The newest snapshot, or NULL before the first. */
CAMBER_API const camber_client_view *camber_client_latest(const camber_client *client);

/* Appends an entity's props as they stand now, as camber_session_entity does. */
CAMBER_API bool camber_client_entity(const camber_client *client, const char *id,
                                     const char *source, camber_buffer *out);

/* The tick to draw now: it runs evenly, and just far enough behind that snapshots come in time. */
CAMBER_API double camber_client_render_tick(camber_client *client);

/* The world at `tick`, between the snapshots on either side, or at the nearest. Snapshots are kept
 * from the first call on. The view lasts until the next call. NULL before the first snapshot, and
 * when memory runs out. */
CAMBER_API const camber_client_view *camber_client_interpolate(camber_client *client, double tick);

/* On the mirror stream, the confirmed and the predicted world and the last correction; else NULL.
 */
CAMBER_API const camber_rollback *camber_client_rollback(const camber_client *client);

#endif

/* The requests that mark a tick of the recording: `mark`, `note` and `desync`. */
#ifndef SERVER_MESSAGE_MARK_REQUESTS_H
#define SERVER_MESSAGE_MARK_REQUESTS_H

#include "server/message/client.h"

bool mark_requests_mark(client *sender, camber_value message, refusal *why);
bool mark_requests_note(client *sender, camber_value message, refusal *why);
bool mark_requests_desync(client *sender, camber_value message, refusal *why);

#endif

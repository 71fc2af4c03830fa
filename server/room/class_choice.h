/* The class that each seat's holder has chosen, and its way into the world. */
#ifndef SERVER_ROOM_CLASS_CHOICE_H
#define SERVER_ROOM_CLASS_CHOICE_H

#include "server/room/room.h"

/* Gives those of a new room's seats that have no class the ones that its world has. */
void class_choice_open(room *host);

/* Checks what a driver's `join` and token ask for. The second gives it to the driver's new seat. */
bool class_choice_check(const room *host, client *guest, refusal *why);
void class_choice_seat(room *host, const client *guest, uint32_t index);

/* The class that those would give it, or "" for none. */
const char *class_choice_wanted(const room *host, const client *guest);

/* Whether it may drive the car of this seat as it is now. The second makes that the class of a
 * seat whose holder has taken the car over. */
bool class_choice_may_drive(const room *host, const client *guest, uint32_t index);
void class_choice_keep_car(room *host, uint32_t index);

/* Takes a driver's later choice, which is "" for none. */
bool class_choice_change(client *driver, const char *name, refusal *why);

/* Drops the choices that the scene of the next run does not offer. */
void class_choice_fit(room *host, const camber_scene *scene);

/* Has the frame change the cars whose classes have changed, if the world still lets it. */
void class_choice_apply(room *host);

/* The seat's, or "" for none. */
const char *class_choice_of(const room *host, uint32_t index);

/* Writes `classes`, those that the client may choose, unless the scene has none. */
void class_choice_offer(const client *member, camber_buffer *out);

#endif

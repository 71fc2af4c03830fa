/* Worlds for the targets to start from, and what they do with those that load. */
#ifndef TESTS_FUZZ_WORLD_H
#define TESTS_FUZZ_WORLD_H

#include "proto/scene/script.h"

enum { WORLD_SCENES = 5, WORLD_SEATS = 3 };

/* One of a few scenes that have every component between them. It is borrowed. */
camber_scene *world_scene(size_t number);
camber_world *world_open(size_t number);

/* A recording for servers to read, and the id of its run. */
#define WORLD_RECORDING "replays/corpus/skidpad.db"
const char *world_recorded_run(void);

/* Has bots drive for so many ticks, with a random command now and then. */
void world_stir(camber_world *world, uint32_t ticks, uint64_t seed,
                void (*stepped)(void *context, const camber_frame *, const camber_world *),
                void *context);

/* Steps the world, with bots in the seats that `lines` leaves. What each stream sends must decode,
 * each sensor must be finite, and the world must save and restore. Unless it is `forged`, which is
 * to say that no steps led to it, it must keep its invariants too. `lines` may be NULL. */
void world_try(camber_world *world, script *lines, uint32_t ticks, bool forged);

/* Loads a scene again from its binary form, tries a world of it, and draws its track. */
void world_try_scene(camber_scene *scene, uint32_t seats);

/* Corrects the hash and the checksum of a saved state, as a forger would. */
void world_mend(camber_scene *scene, uint8_t *state, size_t size);

#endif

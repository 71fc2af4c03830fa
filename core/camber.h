/* Camber: a deterministic racing simulation.
 *
 * A scene says what a world holds. A world advances one tick for each frame, and a frame is all
 * that enters that tick from outside: every seat's input, and commands. The same scene, seed and
 * frames give the same bits with every compiler, on every processor, in every later release.
 *
 *     camber_error error;
 *     camber_scene *scene = camber_scene_open("highway", NULL, &error);
 *     camber_world *world =
 *         camber_world_create(scene, &(camber_world_options){.seed = 7, .seats = 2}, &error);
 *
 *     camber_frame frame = {0};
 *     camber_bot rival = {0};
 *     while (camber_world_tick(world) < 600) {
 *         frame.inputs[0] = camber_input_of(1, 0, -0.25);
 *         frame.inputs[1] = camber_bot_drive(&rival, world, 1);
 *         camber_world_step(world, &frame, NULL);
 *     }
 *
 *     camber_entity car;
 *     for (uint32_t at = 0; camber_world_next(world, CAMBER_ROLE_CAR, &at, &car);)
 *         printf("%s is %.1f m up the road\n", car.id, car.along);
 *
 *     camber_frame_free(&frame);
 *     camber_world_destroy(world);
 *     camber_scene_release(scene);
 *
 * camber_scene_open is in camber_files.h, with JSON for commands and events; camber_scene_load
 * below takes a document from memory. camber/rollback.h predicts ahead of a server's frames.
 *
 * Units are metres, seconds and radians. Y is up, and forward is (sin yaw, 0, cos yaw).
 *
 * The core reads no file, clock or environment, draws nothing and has no global state. Scenes may
 * be shared between threads. A world belongs to one thread at a time, though any number may read
 * one that nobody is stepping. A call that can fail returns false or NULL and fills in `error`.
 */
#ifndef CAMBER_H
#define CAMBER_H

#include "camber/base.h"
#include "camber/mesh.h"
#include "camber/sensors.h"
#include "camber/track.h"
#include "camber/value.h"

#define CAMBER_MAX_SEATS 128
#define CAMBER_MAX_CLASSES 256
#define CAMBER_MAX_BUTTONS 16
#define CAMBER_MAX_EFFECTS 8          /* on one car */
#define CAMBER_MAX_ENTITIES 65535     /* in a world: authored, seats, pool slots and reserve */
#define CAMBER_MAX_ID_BYTES 63        /* of any id or name, with what Camber appends to it */
#define CAMBER_MAX_COMMAND_BYTES 4096 /* of one command, as a packed value */
#define CAMBER_MAX_FRAME_COMMAND_BYTES 65536 /* of all the commands in one frame */

/* ---- Scenes ---------------------------------------------------------------------------------- */

/* Unchanging and reference-counted. */
typedef struct camber_scene camber_scene;

typedef struct camber_load_options {
    /* Called for what loads but is probably a mistake, such as an unknown name. */
    void (*warn)(void *context, const char *message);
    void *context;
    bool strict;    /* unknown names are errors */
    uint64_t seed;  /* draws a generated track that has no seed of its own */
    uint32_t rules; /* whose names and defaults it is read with; 0 for CAMBER_RULES */
    CAMBER_RESERVED(8);
} camber_load_options;

/* Validates a scene document and copies what it needs. `options` may be NULL. A Track must hold
 * `points` or `generate`: reading a circuit file is the caller's job. */
CAMBER_API camber_scene *camber_scene_load(camber_value document,
                                           const camber_load_options *options, camber_error *error);

CAMBER_API camber_scene *camber_scene_retain(camber_scene *scene);
CAMBER_API void camber_scene_release(camber_scene *scene); /* takes NULL */

/* The document with every default and track point filled in, and all that concerns drawing kept.
 * Under the same rules it loads to the same scene, and lives as long as the scene does. */
CAMBER_API camber_value camber_scene_document(const camber_scene *scene);

typedef struct camber_scene_info {
    uint32_t tick_rate;
    uint32_t seats;    /* entities tagged `player` */
    uint32_t entities; /* as authored */
    bool right_handed;
    bool has_race;
    bool seeded_track;         /* each seed draws another track */
    const camber_track *track; /* NULL without one; lives as long as the scene does */
    uint32_t rules;
    CAMBER_RESERVED(8);
} camber_scene_info;

CAMBER_API camber_scene_info camber_scene_about(const camber_scene *scene);

/* The ids of the entities tagged `class`, in the scene's order, and NULL past the last. They live
 * as long as the scene does. */
CAMBER_API const char *camber_scene_class(const camber_scene *scene, uint32_t index);

/* Fails, with the nearest name, unless `name` is one of them or is "", which stands for none. */
CAMBER_API bool camber_scene_check_class(const camber_scene *scene, const char *name,
                                         camber_error *error);

/* A list of the names of its buttons, by bit. It lives as long as the scene does. */
CAMBER_API camber_value camber_scene_buttons(const camber_scene *scene);

/* The binary form, with its rules, appended to `out`. The same scene always gives the same bytes.
 */
CAMBER_API void camber_scene_encode(const camber_scene *scene, camber_buffer *out);
CAMBER_API camber_scene *camber_scene_decode(const void *bytes, size_t size, camber_error *error);

/* Writes the tables behind scenes, commands and events, for schemas, manuals and tuning panels:
 *
 *     {rules, components: {NAME: TABLE}, commands: {NAME: TABLE},
 *      events: {NAME: {help, keys: [KEY]}}, entityKeys: [KEY],
 *      drawingComponents: [NAME], drawingComponentWords: [WORD], drawingProps: [NAME]}
 *
 * A TABLE is {help, fields, open, drawn}: an `open` one takes any other key, and a `drawn` one
 * takes the drawing props. `fields` is {NAME: {type, help, live, required, yaw, unit, default, min,
 * max, aboveMin, choices, fields, open, drawn}}, less the keys that do not apply. `type` is one of
 * number, integer, boolean, choice, text, vector, pair, color, record, list, map and any. What came
 * or changed after rules 1 has `since`. */
CAMBER_API void camber_catalogue(camber_buffer *out);

/* The same as older rules have it. */
CAMBER_API void camber_catalogue_under(uint32_t rules, camber_buffer *out);

/* ---- Frames ---------------------------------------------------------------------------------- */

/* The buttons that every scene has, from rules 2 on. */
enum { CAMBER_HANDBRAKE = 1, CAMBER_RESCUE = 2 };

/* Full scale is 127 for throttle and steer, and 255 for brake. -128 acts as -127. */
typedef struct camber_input {
    int8_t throttle; /* negative reverses */
    uint8_t brake;
    int8_t steer;          /* positive is right */
    uint8_t reserved_byte; /* this and `reserved` as with CAMBER_RESERVED */
    uint16_t buttons;      /* those that are held; a bit with no name does nothing */
    uint16_t reserved[1];
} camber_input;

/* Clamps and rounds axes given as -1..1, 0..1 and -1..1. NaN counts as 0. */
CAMBER_API camber_input camber_input_of(double throttle, double brake, double steer);

/* The mask of one button, or 0 if `names`, a scene's or a welcome's `buttons`, lacks it. */
CAMBER_API uint16_t camber_button(camber_value names, const char *name, camber_error *error);

/* Start from {0}, or from {.rules} for a world of older rules. Inputs stay until they are
 * overwritten; clear the commands after each step. */
typedef struct camber_frame {
    camber_input inputs[CAMBER_MAX_SEATS]; /* by seat */
    camber_buffer commands;                /* private: use the calls below */
    uint32_t rules; /* whose commands and input channels it carries; 0 for CAMBER_RULES */
    CAMBER_RESERVED(8);
} camber_frame;

/* Checks {command: NAME, ...arguments} as far as it can be checked without a world. */
CAMBER_API bool camber_command_check(camber_value command, camber_error *error);
CAMBER_API bool camber_command_check_under(camber_value command, uint32_t rules,
                                           camber_error *error);

/* Checks a command and appends a copy. On failure the frame is as it was. A command that cannot
 * apply when its tick comes, or that the world's rules lack, does nothing and emits
 * `command.refused`. */
CAMBER_API bool camber_frame_add(camber_frame *frame, camber_value command, camber_error *error);

/* Adds `seat.take` or `seat.leave` for the seat called `id`. */
CAMBER_API bool camber_frame_add_seat(camber_frame *frame, const char *id, bool take,
                                      camber_error *error);

/* Adds `seat.take` with a class, which may be "" for none, or NULL to leave the key out. With one,
 * a seat that is already taken changes class: on the first tick, or while a race holds the grid. */
CAMBER_API bool camber_frame_add_seat_as(camber_frame *frame, const char *id,
                                         const char *class_name, camber_error *error);

/* The commands in order, as a list; absent when there are none. */
CAMBER_API camber_value camber_frame_commands(const camber_frame *frame);

CAMBER_API void camber_frame_clear_commands(camber_frame *frame);
CAMBER_API bool camber_frame_copy(camber_frame *to,
                                  const camber_frame *from); /* false: no memory */
CAMBER_API void camber_frame_free(camber_frame *frame);

/* Appends the binary form, which holds the first `seats` inputs as changes from `previous` (the
 * inputs of the frame before, or NULL for all zero), and the commands. */
CAMBER_API void camber_frame_encode(const camber_frame *frame, const camber_input *previous,
                                    uint32_t seats, camber_buffer *out);

/* Turns `frame`, which holds the previous inputs, into the frame at the start of `bytes`. Returns
 * how many bytes that took, or 0 on failure. */
CAMBER_API size_t camber_frame_decode(camber_frame *frame, uint32_t seats, const void *bytes,
                                      size_t size, camber_error *error);

/* ---- Worlds ---------------------------------------------------------------------------------- */

typedef struct camber_world camber_world;

typedef struct camber_world_options {
    uint64_t seed;
    uint32_t seats;    /* 0 for the scene's own; more clones its first, fewer leaves out its last */
    const bool *taken; /* for each seat, whether it is held at tick 0; NULL for all */
    uint32_t rules;    /* 0 for the scene's; others have its document read again */
    CAMBER_RESERVED(8);
} camber_world_options;

/* Makes a world at tick 0, with all the memory that it will ever need. `options` may be NULL.
 * Fails with CAMBER_LIMIT, saying how many fit, if the grid has no room for the seats. */
CAMBER_API camber_world *
camber_world_create(camber_scene *scene, const camber_world_options *options, camber_error *error);
CAMBER_API void camber_world_destroy(camber_world *world); /* takes NULL */

/* Returns NULL when memory runs out. */
CAMBER_API camber_world *camber_world_clone(const camber_world *world);

/* Makes `to` equal to `from` without allocating. Returns false, and does nothing, unless the two
 * have the same camber_world_scene and number of seats, as clones do. */
CAMBER_API bool camber_world_copy(camber_world *to, const camber_world *from);

typedef struct camber_event {
    const char *type;
    uint32_t code;     /* the type's place in the catalogue, which never changes */
    int ring_seat;     /* for the events of one driver's ring of slabs, that seat; else -1 */
    camber_value body; /* {type, tick, ...payload} */
    CAMBER_RESERVED(4);
} camber_event;

/* Hears a step's events in order. An event lasts only for the call, and the world is in mid-step,
 * so the call must not use it. */
typedef struct camber_listener {
    void (*hear)(void *context, const camber_event *event);
    void *context;
} camber_listener;

/* Advances one tick. It cannot fail, and allocates nothing. `listener` may be NULL. */
CAMBER_API void camber_world_step(camber_world *world, const camber_frame *frame,
                                  const camber_listener *listener);

/* Hears what a game's script passes to console.log, and where it stands in the source. */
typedef struct camber_log {
    void (*hear)(void *context, uint64_t tick, uint32_t line, const char *text);
    void *context;
} camber_log;

/* It holds for this world alone, and not for a clone or a copy. */
CAMBER_API void camber_world_set_log(camber_world *world, camber_log log);

/* Covers all that later ticks depend on, and nothing that only concerns drawing or capacity. */
CAMBER_API uint64_t camber_world_hash(const camber_world *world);

/* Appends the binary form of the state. `with_scene` makes it stand alone. */
CAMBER_API void camber_world_save(const camber_world *world, bool with_scene, camber_buffer *out);

/* Makes a world from saved bytes, which may come from anywhere. `scene` may be NULL if they were
 * saved with theirs. Fails with CAMBER_DAMAGED, CAMBER_TOO_NEW or CAMBER_MISMATCH. */
CAMBER_API camber_world *camber_world_restore(camber_scene *scene, const void *bytes, size_t size,
                                              camber_error *error);

/* Checks what must hold after every step. On failure the message starts with the invariant's name
 * and a colon, as in "slabs-in-window: ...". It is slow, and meant for tests and bug hunts. */
CAMBER_API bool camber_world_check(const camber_world *world, camber_error *error);

/* ---- Reading a world ------------------------------------------------------------------------- */
/* Text that these calls return is valid until the world next changes. */

CAMBER_API uint64_t camber_world_tick(const camber_world *world);
CAMBER_API uint64_t camber_world_seed(const camber_world *world);
CAMBER_API uint32_t camber_world_rules(const camber_world *world);

/* The scene under this world's rules, as drawn for its seed. Retain it to keep it past the world.
 */
CAMBER_API camber_scene *camber_world_scene(const camber_world *world);

CAMBER_API uint32_t camber_world_seats(const camber_world *world);
CAMBER_API const char *camber_world_seat_id(const camber_world *world, uint32_t seat);
CAMBER_API bool camber_world_seat_taken(const camber_world *world, uint32_t seat);
CAMBER_API int camber_world_seat_of(const camber_world *world, const char *id); /* -1 if none */

/* Writes the scene document as it stands now: retuned, with added and without removed entities. */
CAMBER_API void camber_world_describe(const camber_world *world, camber_buffer *out);

/* Writes every hashed field, as {ENTITY: {GROUP: {FIELD: value}}}, for finding where two worlds
 * differ. The entity "" holds what belongs to the world as a whole. */
CAMBER_API void camber_world_inspect(const camber_world *world, camber_buffer *out);

enum {
    CAMBER_ROLE_CAR = 1,      /* a taken seat, a CarDrive, or what a spawner has out */
    CAMBER_ROLE_PATCH = 2,    /* a SurfacePatch, enabled or not */
    CAMBER_ROLE_OBSTACLE = 4, /* an enabled Obstacle */
    CAMBER_ROLE_TRIGGER = 8,  /* a Trigger, armed or not */
    CAMBER_ROLE_PROP = 16,    /* none of those, but it moves or comes from a pool */
    CAMBER_ROLE_ANY = 31
};

typedef enum camber_car_kind { CAMBER_DRIVER, CAMBER_TRAFFIC, CAMBER_ENEMY } camber_car_kind;

/* Six numbers of the drive law, or six factors that scale them. */
typedef struct camber_handling {
    double grip, max_speed, acceleration, braking, steer_rate, drag;
} camber_handling;

/* A disc, or a box that turns with its entity, about the entity's position. */
typedef struct camber_footprint {
    bool enabled; /* of a trigger: armed */
    bool disc;
    double radius, half_width, half_depth;
    CAMBER_RESERVED(1);
} camber_footprint;

typedef struct camber_entity {
    const char *id;
    const char *source; /* the entity of camber_world_describe that says how it looks */
    uint32_t slot;      /* below CAMBER_MAX_ENTITIES; used again once the entity has gone */
    uint64_t birth;     /* differs each time that something enters the world */
    unsigned roles;
    int seat; /* -1 if it is none */

    double x, y, z, yaw;
    double vx, vz;        /* in the world, so a scrolling road's motion is part of it */
    double speed;         /* under its own power */
    double along, across; /* on the track; without one, z and the distance from the road's middle */

    camber_car_kind kind; /* of a car */
    bool has_handling;
    camber_handling handling; /* after surfaces */

    const char *surface; /* of a patch; else NULL */
    camber_footprint patch, obstacle, trigger;

    double yaw_rate; /* rad/s, the way that yaw grows; 0 under rules 1 */
    bool airborne;
    const char *class_name; /* of a seat that has one; else NULL */
    double lift;            /* of a car: how far its wheels are above the ground */
    const char *effects;    /* a car's, by name, with a space between; NULL for none */
    CAMBER_RESERVED(11);
} camber_entity;

/* Steps through the entities in the world that have any of `roles`, by rising slot. Seats come
 * first, and a seat's slot is its number. Start `cursor` at 0. */
CAMBER_API bool camber_world_next(const camber_world *world, unsigned roles, uint32_t *cursor,
                                  camber_entity *entity);

/* Returns false unless an entity called `id` is in the world. */
CAMBER_API bool camber_world_find(const camber_world *world, const char *id, camber_entity *entity);

/* The Vars of the entity called `id`, as a map, even if it is out of the world; absent if it has
 * none. */
CAMBER_API camber_value camber_world_vars(const camber_world *world, const char *id);

/* Steps through the Vars of all that is in the world, and of taken seats, by rising slot. Start
 * `cursor` at 0. */
CAMBER_API bool camber_world_next_vars(const camber_world *world, uint32_t *cursor, const char **id,
                                       camber_value *vars);

typedef struct camber_slab {
    char id[CAMBER_MAX_ID_BYTES + 1];
    const char *treadmill;
    uint32_t index;
    double x, y, z, yaw;
    CAMBER_RESERVED(2);
} camber_slab;

#define CAMBER_EVERY_SEAT (-1)

/* Steps through the slabs that `seat` sees: its own rings, and those that follow no seat. Start
 * `cursor` at 0. */
CAMBER_API bool camber_world_next_slab(const camber_world *world, int seat, uint64_t *cursor,
                                       camber_slab *slab);

typedef enum camber_race_phase {
    CAMBER_RACE_WAITING, /* from `race.wait` until `race.start`: a lobby */
    CAMBER_RACE_COUNTDOWN,
    CAMBER_RACE_RUNNING,
    CAMBER_RACE_OVER
} camber_race_phase;

typedef struct camber_race {
    camber_race_phase phase;
    double seconds;  /* since the start; negative in the countdown */
    uint32_t laps;   /* to do; 1 on an open track or an endless road, and 0 in a match */
    double distance; /* from the start line to the finish */
    double start_along, finish_along; /* where those two lines are; on an endless road, their z */
    CAMBER_RESERVED(6);
} camber_race;

/* Returns false if the world has no race. */
CAMBER_API bool camber_world_race(const camber_world *world, camber_race *race);

typedef struct camber_standing {
    uint32_t position;                         /* from 1 */
    uint32_t laps;                             /* completed */
    double distance;                           /* past the start line; negative on the grid */
    double last_lap_seconds, best_lap_seconds; /* 0 until there is one */
    bool finished;
    double finish_seconds;
    bool wrong_way;
    double score; /* from `Game.score` or `game.finish`, if `scored` */
    bool scored, eliminated;
    CAMBER_RESERVED(4);
} camber_standing;

/* Returns false without a race, and for a free seat that has neither finished nor been eliminated.
 */
CAMBER_API bool camber_world_standing(const camber_world *world, uint32_t seat,
                                      camber_standing *standing);

/* ---- Bots ------------------------------------------------------------------------------------ */

/* What a built-in driver remembers between ticks. Start from {0}. */
typedef struct camber_bot {
    double memory[16]; /* private, but plain numbers that may be stored and brought back */
} camber_bot;

/* The input that a built-in driver gives `seat` for the next tick, in the style and with the skill
 * of the seat's Driver. Bots are no part of the rules: a later release may drive differently. */
CAMBER_API camber_input camber_bot_drive(camber_bot *bot, const camber_world *world, uint32_t seat);

/* The same. The listener hears a `game.error` of the script's bot handler, which is otherwise
 * passed over. */
CAMBER_API camber_input camber_bot_drive_heard(camber_bot *bot, const camber_world *world,
                                               uint32_t seat, const camber_listener *listener);

#endif

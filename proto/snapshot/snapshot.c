#include "proto/snapshot/snapshot.h"

#include "core/data/bytes.h"
#include "core/data/rules.h"
#include "core/math/real.h"
#include "proto/pack/sink.h"

const char *const snapshot_part_names[] = {"cars",     "handling", "slabs", "patches", "obstacles",
                                           "triggers", "props",    "race",  "vars",    NULL};

snapshot_hash snapshot_hash_of(uint64_t hash) {
    snapshot_hash digits = {{0}};
    for (int i = 15; i >= 0; i--, hash >>= 4)
        digits.text[i] = "0123456789abcdef"[hash & 15];
    return digits;
}

static void snapshot_position(sink *to, double x, double y, double z, double yaw) {
    sink_measurement(to, "x", x);
    sink_measurement(to, "y", y);
    sink_measurement(to, "z", z);
    sink_measurement(to, "yaw", yaw);
}

static void snapshot_velocity(sink *to, const camber_entity *entity) {
    sink_measurement(to, "vx", entity->vx);
    sink_measurement(to, "vz", entity->vz);
}

static void snapshot_box(sink *to, const camber_footprint *box) {
    sink_measurement(to, "halfWidth", box->half_width);
    sink_measurement(to, "halfDepth", box->half_depth);
}

static void snapshot_footprint(sink *to, const camber_entity *entity,
                               const camber_footprint *footprint) {
    sink_text(to, "shape", footprint->disc ? "disc" : "box");
    snapshot_position(to, entity->x, entity->y, entity->z, entity->yaw);
    if (footprint->disc)
        sink_measurement(to, "radius", footprint->radius);
    else
        snapshot_box(to, footprint);
}

static void snapshot_bare_car(sink *to, const camber_entity *car) {
    static const char *const kinds[] = {"driver", "traffic", "enemy"};
    sink_text(to, "kind", kinds[car->kind]);
    snapshot_position(to, car->x, car->y, car->z, car->yaw);
    snapshot_velocity(to, car);
    sink_measurement(to, "speed", car->speed);
}

static void snapshot_car(sink *to, const camber_entity *car) {
    snapshot_bare_car(to, car);
    if (!car->has_handling)
        return;
    sink handling = sink_open_map(to, "handling");
    sink_measurement(&handling, "grip", car->handling.grip);
    sink_measurement(&handling, "maxSpeed", car->handling.max_speed);
    sink_measurement(&handling, "acceleration", car->handling.acceleration);
    sink_measurement(&handling, "braking", car->handling.braking);
    sink_measurement(&handling, "steerRate", car->handling.steer_rate);
    sink_measurement(&handling, "drag", car->handling.drag);
    sink_close(&handling);
}

static void snapshot_words(sink *to, const char *key, const char *words) {
    sink list = sink_open_list(to, key);
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        char word[CAMBER_MAX_ID_BYTES + 1] = {0};
        length = strcspn(words, " ");
        sink_text(&list, NULL, memcpy(word, words, length));
    }
    sink_close(&list);
}

static void snapshot_more_of_car(sink *to, const camber_entity *car) {
    sink_measurement(to, "yawRate", car->yaw_rate);
    sink_bool(to, "airborne", car->airborne);
    sink_measurement(to, "lift", car->lift);
    if (car->class_name)
        sink_text(to, "class", car->class_name);
    if (car->effects)
        snapshot_words(to, "effects", car->effects);
}

static void snapshot_patch(sink *to, const camber_entity *patch) {
    sink_text(to, "surface", patch->surface);
    snapshot_footprint(to, patch, &patch->patch);
    sink_bool(to, "enabled", patch->patch.enabled);
}

static void snapshot_obstacle(sink *to, const camber_entity *obstacle) {
    snapshot_position(to, obstacle->x, obstacle->y, obstacle->z, obstacle->yaw);
    snapshot_box(to, &obstacle->obstacle);
}

static void snapshot_trigger(sink *to, const camber_entity *trigger) {
    snapshot_footprint(to, trigger, &trigger->trigger);
    sink_bool(to, "armed", trigger->trigger.enabled);
}

static void snapshot_prop(sink *to, const camber_entity *prop) {
    snapshot_position(to, prop->x, prop->y, prop->z, prop->yaw);
    snapshot_velocity(to, prop);
}

/* The keys that later rules have given to entities. */
static const struct snapshot_addition {
    unsigned role;
    void (*describe)(sink *to, const camber_entity *entity);
    uint16_t since, until;
} snapshot_additions[] = {{CAMBER_ROLE_CAR, snapshot_more_of_car, .since = 2}};

static void snapshot_add(sink *to, const camber_entity *entity, unsigned role, uint32_t rules) {
    for (size_t i = 0; i < COUNT_OF(snapshot_additions); i++)
        if (snapshot_additions[i].role == role && IN_RULES(&snapshot_additions[i], rules))
            snapshot_additions[i].describe(to, entity);
}

static void snapshot_entities(sink *to, const char *key, const camber_world *world, unsigned role,
                              void (*describe)(sink *to, const camber_entity *entity)) {
    bool on_track = camber_scene_about(camber_world_scene(world)).track != NULL;
    sink list = sink_open_list(to, key);
    camber_entity entity;
    for (uint32_t at = 0; camber_world_next(world, role, &at, &entity);) {
        sink map = sink_open_map(&list, NULL);
        sink_text(&map, "id", entity.id);
        if (strcmp(entity.source, entity.id) != 0)
            sink_text(&map, "source", entity.source);
        describe(&map, &entity);
        snapshot_add(&map, &entity, role, camber_world_rules(world));
        if (on_track) {
            sink_measurement(&map, "along", entity.along);
            sink_measurement(&map, "across", entity.across);
        }
        sink_close(&map);
    }
    sink_close(&list);
}

static void snapshot_car_table(sink *to, const camber_world *world) {
    camber_buffer rows = {0};
    sink ids = sink_open_list(to, "carIds");
    camber_entity car;
    for (uint32_t at = 0; camber_world_next(world, CAMBER_ROLE_CAR, &at, &car);) {
        const double row[] = {car.x,  car.y,     car.z,        car.yaw,   car.vx,
                              car.vz, car.speed, car.yaw_rate, car.along, car.across};
        uint8_t *cells = camber_buffer_extend(&rows, sizeof row);
        for (size_t i = 0; cells && i < COUNT_OF(row); i++)
            bytes_store(cells + i * sizeof *row, real_bits(row[i]), sizeof *row);
        sink_text(&ids, NULL, car.id);
    }
    sink_close(&ids);
    sink_bytes(to, "carTable", rows.data, rows.size);
    to->out->failed |= rows.failed;
    camber_buffer_free(&rows);
}

static void snapshot_slabs(sink *to, const camber_world *world, int seat) {
    sink list = sink_open_list(to, "slabs");
    camber_slab slab;
    for (uint64_t at = 0; camber_world_next_slab(world, seat, &at, &slab);) {
        sink map = sink_open_map(&list, NULL);
        sink_text(&map, "id", slab.id);
        sink_count(&map, "index", slab.index);
        snapshot_position(&map, slab.x, slab.y, slab.z, slab.yaw);
        sink_close(&map);
    }
    sink_close(&list);
}

static void snapshot_time(sink *to, const char *key, bool known, double seconds) {
    if (known)
        sink_measurement(to, key, seconds);
    else
        sink_null(to, key);
}

static void snapshot_standing(sink *list, const char *id, const camber_standing *standing) {
    sink map = sink_open_map(list, NULL);
    sink_text(&map, "id", id);
    sink_count(&map, "position", standing->position);
    sink_count(&map, "laps", standing->laps);
    sink_measurement(&map, "distance", standing->distance);
    snapshot_time(&map, "lastLapSeconds", standing->last_lap_seconds > 0,
                  standing->last_lap_seconds);
    snapshot_time(&map, "bestLapSeconds", standing->best_lap_seconds > 0,
                  standing->best_lap_seconds);
    sink_bool(&map, "finished", standing->finished);
    snapshot_time(&map, "finishSeconds", standing->finished, standing->finish_seconds);
    sink_bool(&map, "wrongWay", standing->wrong_way);
    if (standing->eliminated)
        sink_bool(&map, "eliminated", true);
    if (standing->scored)
        sink_measurement(&map, "score", standing->score);
    sink_close(&map);
}

static void snapshot_standings(sink *to, const camber_world *world) {
    struct {
        uint32_t seat;
        camber_standing standing;
    } order[CAMBER_MAX_SEATS], next;
    size_t count = 0;
    for (next.seat = 0; next.seat < camber_world_seats(world); next.seat++) {
        if (!camber_world_standing(world, next.seat, &next.standing))
            continue;
        size_t at = count++;
        for (; at && order[at - 1].standing.position > next.standing.position; at--)
            order[at] = order[at - 1];
        order[at] = next;
    }
    sink list = sink_open_list(to, "standings");
    for (size_t i = 0; i < count; i++)
        snapshot_standing(&list, camber_world_seat_id(world, order[i].seat), &order[i].standing);
    sink_close(&list);
}

static void snapshot_race(sink *to, const camber_world *world) {
    static const char *const phases[] = {"waiting", "countdown", "running", "over"};
    camber_race race;
    if (!camber_world_race(world, &race))
        return;
    sink map = sink_open_map(to, "race");
    sink_text(&map, "phase", phases[race.phase]);
    sink_measurement(&map, "seconds", race.seconds);
    sink_count(&map, "laps", race.laps);
    sink_measurement(&map, "distance", race.distance);
    sink_measurement(&map, "startAlong", race.start_along);
    sink_measurement(&map, "finishAlong", race.finish_along);
    snapshot_standings(&map, world);
    sink_close(&map);
}

static void snapshot_variables(sink *to, const camber_world *world) {
    uint32_t at = 0;
    const char *id;
    camber_value own;
    if (!camber_world_next_vars(world, &at, &id, &own))
        return;
    sink map = sink_open_map(to, "vars");
    do
        sink_data(&map, id, own);
    while (camber_world_next_vars(world, &at, &id, &own));
    sink_close(&map);
}

static void snapshot_events(sink *to, const snapshot_view *view) {
    sink list = sink_open_list(to, "events");
    camber_event event;
    for (size_t at = view->events_from; view->events && event_log_next(view->events, &at, &event);)
        if (event_log_concerns(&event, view->seat))
            sink_value(&list, NULL, event.body);
    sink_close(&list);
}

static void snapshot_before_slabs(sink *map, const camber_world *world, unsigned omitted,
                                  bool car_table) {
    sink_text(map, "type", "snapshot");
    sink_count(map, "tick", (double)camber_world_tick(world));
    sink_text(map, "hash", snapshot_hash_of(camber_world_hash(world)).text);
    if (car_table)
        snapshot_car_table(map, world);
    else if (!(omitted & SNAPSHOT_CARS))
        snapshot_entities(map, "cars", world, CAMBER_ROLE_CAR,
                          omitted & SNAPSHOT_HANDLING ? snapshot_bare_car : snapshot_car);
}

static void snapshot_after_slabs(sink *map, const camber_world *world, unsigned omitted) {
    if (!(omitted & SNAPSHOT_PATCHES))
        snapshot_entities(map, "patches", world, CAMBER_ROLE_PATCH, snapshot_patch);
    if (!(omitted & SNAPSHOT_OBSTACLES))
        snapshot_entities(map, "obstacles", world, CAMBER_ROLE_OBSTACLE, snapshot_obstacle);
    if (!(omitted & SNAPSHOT_TRIGGERS))
        snapshot_entities(map, "triggers", world, CAMBER_ROLE_TRIGGER, snapshot_trigger);
    if (!(omitted & SNAPSHOT_PROPS))
        snapshot_entities(map, "props", world, CAMBER_ROLE_PROP, snapshot_prop);
    if (!(omitted & SNAPSHOT_RACE))
        snapshot_race(map, world);
    if (!(omitted & SNAPSHOT_VARS))
        snapshot_variables(map, world);
}

static void snapshot_end(sink *map, const snapshot_view *view) {
    snapshot_events(map, view);
    CAMBER_EACH (item, view->extra)
        sink_value(map, item.key, item.value);
    sink_close(map);
}

static void snapshot_whole(sink root, const camber_world *world, const snapshot_view *view) {
    sink map = sink_open_map(&root, NULL);
    snapshot_before_slabs(&map, world, view->omitted, view->car_table);
    if (!(view->omitted & SNAPSHOT_SLABS))
        snapshot_slabs(&map, world, view->seat);
    snapshot_after_slabs(&map, world, view->omitted);
    snapshot_end(&map, view);
}

void snapshot_write(const camber_world *world, const snapshot_view *view, camber_buffer *out) {
    snapshot_whole((sink){.out = out}, world, view);
}

void snapshot_pack(const camber_world *world, const snapshot_view *view, snapshot_common *common,
                   camber_buffer *out) {
    if (view->omitted || view->car_table) {
        snapshot_whole((sink){.out = out, .packed = true}, world, view);
        return;
    }
    camber_buffer *bytes = &common->bytes;
    if (bytes->size == 0 || bytes->failed) {
        camber_buffer_clear(bytes);
        sink entries = {.out = bytes, .packed = true};
        snapshot_before_slabs(&entries, world, 0, false);
        common->slabs_at = bytes->size;
        snapshot_after_slabs(&entries, world, 0);
        common->entries = entries.count;
    }
    if (bytes->failed) {
        out->failed = true;
        return;
    }
    sink map = sink_open_map(&(sink){.out = out, .packed = true}, NULL);
    map.count = common->entries;
    camber_buffer_append(out, bytes->data, common->slabs_at);
    snapshot_slabs(&map, world, view->seat);
    camber_buffer_append(out, bytes->data + common->slabs_at, bytes->size - common->slabs_at);
    snapshot_end(&map, view);
}

void snapshot_write_race(const camber_world *world, camber_buffer *out) {
    snapshot_race(&(sink){.out = out}, world);
}

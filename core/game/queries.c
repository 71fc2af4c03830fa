/* What a script can ask of its world. */
#include "core/game/api.h"
#include "core/game/entity_object.h"
#include "core/language/collection.h"
#include "core/language/text.h"
#include "core/road/road.h"
#include "core/world/roster.h"

js_value game_find_entity(js_machine *m, const js_arguments *args) {
    const camber_world *world = game_world(m);
    if (js_is_nullish(js_argument(args, 0)))
        return js_null();
    js_name id = game_name_argument(m, args, 0, "an entity's id");
    return world && js_spend(m, game_search_work(world))
               ? entity_object_of(roster_find(world, id.utf8))
               : JS_NOTHING;
}

js_value game_list_seats(js_machine *m, const js_arguments *args) {
    (void)args;
    const camber_world *world = game_world(m);
    js_value taken[CAMBER_MAX_SEATS];
    uint32_t count = 0;
    for (uint32_t seat = 0; world && seat < world->seats; seat++)
        if (world_entity(world, seat)->identity.held)
            taken[count++] = entity_object_of(world_entity(world, seat));
    return js_of_array(js_array_make(m, taken, count));
}

js_value game_list_tagged(js_machine *m, const js_arguments *args) {
    const camber_world *world = game_world(m);
    js_name tag = game_name_argument(m, args, 0, "a tag");
    js_array *found = js_array_make(m, NULL, 0);
    if (world && js_spend(m, 4 * game_search_work(world))) {
        EACH_WITH (e, world, ROSTER_ALL)
            if (e->in_world && entity_tagged(e, tag.utf8))
                js_array_push(m, found, entity_object_of(e));
    }
    return js_of_array(found);
}

/* Markers, and what only has Vars, are nowhere. */
js_value game_list_near(js_machine *m, const js_arguments *args) {
    const camber_world *world = game_world(m);
    double x = game_number_argument(m, args, 0, "x");
    double z = game_number_argument(m, args, 1, "z");
    double radius = game_number_argument(m, args, 2, "the radius");
    js_array *found = js_array_make(m, NULL, 0);
    if (world && js_spend(m, 4 * game_search_work(world))) {
        EACH_WITH (e, world, ROSTER_ALL) {
            bool placed =
                e->parts & ~(PARTS_OF_MARKERS | BIT(PART_VARS)) || world_is_seat(world, e);
            if (e->in_world && placed && real_length(e->body.x - x, e->body.z - z) <= radius)
                js_array_push(m, found, entity_object_of(e));
        }
    }
    return js_of_array(found);
}

js_value game_read_clock(js_machine *m, const js_arguments *args) {
    if (args->variant == CLOCK_RATE)
        return js_number((double)((game_context *)m->context)->scene->settings.tick_rate);
    const camber_world *world = game_world(m);
    return world ? js_number((double)world->state.tick /
                             (args->variant == CLOCK_SECONDS ? world->tick_rate : 1))
                 : JS_NOTHING;
}

js_value game_read_race(js_machine *m, const js_arguments *args) {
    static const char *const phases[] = {"waiting", "countdown", "running", "over"};
    (void)args;
    const camber_world *world = game_world(m);
    camber_race now;
    if (!world || !camber_world_race(world, &now))
        return js_null();
    js_object *all = js_object_make(m);
    js_object_put(m, all, "phase", js_of_text(js_text_from(m, phases[now.phase])));
    js_object_put(m, all, "seconds", js_number(now.seconds));
    js_object_put(m, all, "laps", js_number(now.laps));
    js_object_put(m, all, "distance", js_number(now.distance));
    return js_of_object(all);
}

/* The top level may ask these two, since a track never changes. */
static js_value queries_road_length(js_machine *m, const js_arguments *args) {
    const course *own = ((game_context *)m->context)->scene->course;
    if (args->variant)
        return js_bool(own && camber_track_closed(course_track(own)));
    return js_number(own ? camber_track_length(course_track(own)) : INFINITY);
}

static js_value queries_road_at(js_machine *m, const js_arguments *args) {
    const camber_world *world = game_world(m);
    double along = game_number_argument(m, args, 0, "along");
    double across = js_argument(args, 1).type ? game_number_argument(m, args, 1, "across") : 0;
    if (m->failed || !js_spend(m, 20))
        return JS_NOTHING;
    camber_station station = road_station(&world->road, road_normalise(&world->road, along));
    vec3 point = road_point(&world->road, &station, across);
    js_object *place = js_object_make(m);
    js_object_put(m, place, "x", js_number(point.x));
    js_object_put(m, place, "y", js_number(point.y));
    js_object_put(m, place, "z", js_number(point.z));
    js_object_put(m, place, "yaw", js_number(road_yaw(&station)));
    js_object_put(m, place, "left", js_number(station.left));
    js_object_put(m, place, "right", js_number(station.right));
    js_object_put(m, place, "curvature", js_number(station.curvature));
    return js_of_object(place);
}

static js_value queries_road_gap(js_machine *m, const js_arguments *args) {
    const camber_world *world = game_world(m);
    double from = game_number_argument(m, args, 0, "from");
    double to = game_number_argument(m, args, 1, "to");
    return world ? js_number(road_gap(&world->road, real_clamp(to - from, -FIELD_FAR, FIELD_FAR)))
                 : JS_NOTHING;
}

const js_native game_road[] = {{"length", .get = queries_road_length},
                               {"closed", .get = queries_road_length, .variant = 1},
                               {"at", .call = queries_road_at},
                               {"gap", .call = queries_road_gap},
                               {0}};

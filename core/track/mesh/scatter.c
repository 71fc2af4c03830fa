/* Stands props on a mesh. */
#include "core/math/random.h"
#include "core/track/mesh/ground.h"
#include "core/track/mesh/trim.h"
#include "core/track/surface_props.h"
#include "core/track/track_props.h"

#include <stdlib.h>

enum { TRIES_PER_PROP = 12 };

typedef struct prop_scatter {
    camber_mesh *mesh;
    const camber_track *track;
    const camber_scatter_options *options;
    ground *grounds; /* one for each zone */
    uint64_t stream, fuel;
} prop_scatter;

camber_scatter_options camber_scatter_defaults(camber_prop_shape shape) {
    scatter_props props;
    field_preset(&track_scatter_table, &props, CAMBER_RULES);
    props.shape = shape <= CAMBER_POST ? shape : CAMBER_PINE;
    track_scatter_table.settle(&(reader){.rules = CAMBER_RULES}, (camber_value){0}, &props);
    return scatter_props_options(&props);
}

static ground_hit scatter_probe(const prop_scatter *job, vec2 at) {
    ground_hit hit = GROUND_MISS;
    for (size_t i = 0; i < job->mesh->zone_count; i++)
        hit = ground_probe(&job->grounds[i], at, hit);
    return hit;
}

/* Adds a prop whose near side is `distance` past an edge, if that is a fit place for one. */
static void scatter_try(prop_scatter *job, double along, double side, double distance) {
    const camber_scatter_options *options = job->options;
    double height =
        options->height * (1 + options->variation * random_between(&job->stream, -1, 1));
    double shade = 1 + options->variation * random_between(&job->stream, -1, 1);
    double yaw = random_between(&job->stream, -REAL_PI, REAL_PI);
    double radius = height * scatter_shapes[options->shape].radius;
    double needed = options->min_distance + radius, world[3];
    camber_station station = camber_track_at(job->track, along);
    double across = (side > 0 ? station.right : station.left) + side * (distance + radius);
    camber_track_position(job->track, (camber_place){along, across}, world);
    /* A row stands at the least distance itself, which a widening lane must not rule out. */
    double slack = options->every > 0 ? options->min_distance / 4 + radius / 2 : 0;
    if (trim_clearance(job->track, world[0], world[2], needed, &job->fuel) < needed - slack)
        return;
    vec2 at = {world[0] - job->mesh->origin[0], world[2] - job->mesh->origin[2]};
    ground_hit hit = scatter_probe(job, at);
    if (!ground_was_hit(hit) || hit.slope > options->max_slope)
        return;
    camber_prop *prop = &job->mesh->props[job->mesh->prop_count++];
    *prop = (camber_prop){.yaw = (float)yaw, .height = (float)height, .shape = options->shape};
    vec3_store((vec3){at.x, hit.high, at.z}, prop->position);
    for (int i = 0; i < 3; i++)
        prop->color[i] = (float)real_clamp(options->color[i] * shade, 0, 1);
}

/* How many places a row has on one side. */
static double scatter_row_length(const camber_track *track, double every) {
    double steps = camber_track_length(track) / every;
    return camber_track_closed(track) ? floor(steps + 0.5) : floor(steps + 1e-9) + 1;
}

static void scatter_in_rows(prop_scatter *job) {
    const camber_scatter_options *options = job->options;
    for (uint32_t i = 0; i < scatter_row_length(job->track, options->every); i++) {
        if (options->side != CAMBER_RIGHT_SIDE)
            scatter_try(job, i * options->every, -1, options->min_distance);
        if (options->side != CAMBER_LEFT_SIDE)
            scatter_try(job, i * options->every, 1, options->min_distance);
    }
}

static void scatter_at_random(prop_scatter *job) {
    const camber_scatter_options *options = job->options;
    size_t full = job->mesh->prop_count + options->count;
    for (uint32_t i = 0; i < options->count * TRIES_PER_PROP && job->mesh->prop_count < full; i++) {
        double along = random_between(&job->stream, 0, camber_track_length(job->track));
        double distance =
            random_between(&job->stream, options->min_distance, options->max_distance);
        bool left = options->side == CAMBER_BOTH_SIDES ? random_below(&job->stream, 2)
                                                       : options->side == CAMBER_LEFT_SIDE;
        scatter_try(job, along, left ? -1 : 1, distance);
    }
}

static bool scatter_check(const camber_scatter_options *options, double total,
                          camber_error *error) {
    reader root = {.error = error};
    scatter_props props = {.min_distance = options->min_distance,
                           .max_distance = options->max_distance,
                           .every = options->every,
                           .height = options->height,
                           .variation = options->variation,
                           .max_slope = options->max_slope};
    if (options->shape > CAMBER_POST || options->side > CAMBER_RIGHT_SIDE)
        return reader_fail(&root, "shape and side must be values of their enums");
    return track_check_record(&root, &track_scatter_table, &props) &&
           (total <= CAMBER_MAX_MESH_PROPS ||
            reader_limit(&root, "a mesh may have %d props, and this would make %.0f",
                         CAMBER_MAX_MESH_PROPS, total));
}

bool camber_mesh_scatter(camber_mesh *mesh, const camber_track *track,
                         const camber_scatter_options *options, camber_error *error) {
    double sides = options->side == CAMBER_BOTH_SIDES ? 2 : 1;
    double total =
        (double)mesh->prop_count +
        (options->every > 0 ? sides * scatter_row_length(track, options->every) : options->count);
    if (!scatter_check(options, total, error))
        return false;
    camber_prop *props = realloc(mesh->props, ((size_t)total + 1) * sizeof *props);
    if (!props)
        return error_no_memory(error);
    mesh->props = props;
    /* Keyed by what is there already, so that two scatters alike do not pick the same places. */
    prop_scatter job = {mesh,
                        track,
                        options,
                        calloc(mesh->zone_count, sizeof(ground)),
                        random_stream(options->seed, mesh->prop_count),
                        CAMBER_MAX_MESH_WORK};
    size_t before = mesh->prop_count;
    bool ready = job.grounds != NULL;
    for (size_t i = 0; ready && i < mesh->zone_count; i++)
        ready = ground_build(&job.grounds[i], mesh->zones[i], &job.fuel);
    if (ready && options->every > 0)
        scatter_in_rows(&job);
    else if (ready)
        scatter_at_random(&job);
    for (size_t i = 0; job.grounds && i < mesh->zone_count; i++)
        ground_free(&job.grounds[i]);
    free(job.grounds);
    if (!job.fuel)
        mesh->prop_count = before;
    return ready ? trim_check_fuel(job.fuel, error) : error_no_memory(error);
}

#include "core/track/course.h"

#include "core/math/mix.h"
#include "core/surface/scales.h"
#include "core/track/curve.h"
#include "core/track/generate.h"
#include "core/track/racing_line.h"
#include "core/track/section.h"
#include "core/track/wall_lines.h"

#include <stdlib.h>

/* The foot and the top of a wall face, in either order. */
typedef struct course_wall {
    camber_section_point ends[2];
} course_wall;

struct course {
    camber_track *track;
    camber_handling *zone_scales; /* for each of the track's zones */
    path *middle, *racing_line;
    uint64_t digest;
    wall_lines lines;
    size_t wall_count;
    course_wall walls[];
};

bool course_needs_seed(camber_value given) {
    camber_value generate = camber_get(given, "generate");
    return generate.at && !camber_get(generate, "seed").at;
}

bool course_resolve(const reader *at, camber_value given, uint64_t seed, camber_buffer *out) {
    track_props props;
    if (!field_load(at, &track_table, given, &props))
        return false;
    camber_buffer points = {0};
    bool resolved = true;
    if (props.generate.at) {
        reader generate_at = reader_key(at, "generate");
        generate_props generate;
        field_unpack(&track_generate_table, props.generate, &generate, at->rules);
        if (course_needs_seed(given))
            generate.seed = (int64_t)(seed & CAMBER_MAX_SEED);
        resolved = generate_points(&generate_at, &generate, props.closed, &points);
        props.points = camber_value_in(&points);
        props.generate = (camber_value){0};
    }
    if (resolved)
        field_write(&track_table, &props, given, at->rules, out);
    camber_buffer_free(&points);
    return resolved;
}

static camber_track *course_build_track(const course_source *source, const track_props *props) {
    reader at = reader_key(source->track_at, "points");
    size_t count = camber_count(props->points);
    camber_track_point *points = malloc((count + 1) * sizeof *points);
    if (!points) {
        error_no_memory(at.error);
        return NULL;
    }
    CAMBER_EACH (item, props->points) {
        point_props point;
        field_unpack(&track_point_table, item.value, &point, at.rules);
        points[item.index] = point.point;
        if (point.zone[0])
            points[item.index].zone = camber_text(camber_get(item.value, "zone"));
    }
    camber_track *track =
        curve_create(&at, &(camber_track_options){points, count, props->closed,
                                                  .left_handed = !source->right_handed});
    free(points);
    return track;
}

static uint64_t course_mix(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = mix_word(hash, real_bits(numbers[i]));
    return hash;
}

/* A zone counts by what it does, so that one that only picks a material is no zone at all. */
static uint64_t course_find_digest(const course *made) {
    const camber_track *track = made->track;
    uint64_t hash = mix_word(mix_word(track->closed, track->hand > 0), track->spans);
    for (const curve_knot *knot = track->knots; knot <= track->knots + track->spans; knot++) {
        camber_handling by =
            knot->zone == CURVE_NO_ZONE ? SCALES_NEUTRAL : made->zone_scales[knot->zone];
        double numbers[] = {knot->position.x, knot->position.y, knot->position.z, knot->left,
                            knot->right,      knot->camber,     by.grip,          by.max_speed,
                            by.acceleration,  by.braking,       by.steer_rate,    by.drag};
        hash = course_mix(hash, numbers, COUNT_OF(numbers));
    }
    for (const course_wall *wall = made->walls; wall < made->walls + made->wall_count; wall++)
        for (int end = 0; end < 2; end++)
            hash = course_mix(mix_word(hash, wall->ends[end].from), &wall->ends[end].across, 1);
    return mix_finish(hash);
}

/* Takes over `track` if it succeeds. */
static course *course_assemble(camber_track *track, const section *shape, camber_value zones,
                               uint32_t rules) {
    course *made = malloc(sizeof *made + shape->count * sizeof(course_wall));
    camber_handling *scales = malloc((track->zone_count + 1) * sizeof *scales);
    if (!made || !scales) {
        free(made);
        free(scales);
        return NULL;
    }
    *made = (course){.track = track, .zone_scales = scales};
    for (uint32_t i = 0; i < track->zone_count; i++)
        scales[i] = track_zone_scales(zones, track->zones[i], rules);
    for (size_t i = 0; i + 1 < shape->count; i++)
        if (shape->points[i].wall)
            made->walls[made->wall_count++] =
                (course_wall){{shape->points[i], shape->points[i + 1]}};
    made->digest = course_find_digest(made);
    return made;
}

static bool course_lay_paths(course *made, const section *shape, const reader *at) {
    (void)shape;
    made->middle = path_create(made->track);
    made->racing_line = made->middle ? racing_line_create(made->middle) : NULL;
    return made->racing_line || error_no_memory(at->error);
}

static bool course_trace_walls(course *made, const section *shape, const reader *at) {
    return wall_lines_build(at, made->track, shape, &made->lines);
}

/* What some rules work out from a track, once. */
static const struct course_step {
    bool (*run)(course *made, const section *shape, const reader *at);
    uint16_t since, until;
} course_steps[] = {
    {course_lay_paths, .since = 2},
    {course_trace_walls, .since = 2},
};

static course *course_finish(course *made, const section *shape, const reader *at) {
    for (size_t i = 0; made && i < COUNT_OF(course_steps); i++) {
        if (IN_RULES(&course_steps[i], at->rules) && !course_steps[i].run(made, shape, at)) {
            course_destroy(made);
            return NULL;
        }
    }
    return made;
}

course *course_create(const course_source *source) {
    uint32_t rules = source->track_at->rules;
    track_props props;
    field_unpack(&track_table, source->track, &props, rules);
    camber_track *track = course_build_track(source, &props);
    if (!track)
        return NULL;
    section shape;
    shape.count = 0;
    if (source->surface.at) {
        reader at = reader_key(source->surface_at, "section");
        if (!section_read(&at, camber_get(source->surface, "section"), track, &shape)) {
            camber_track_destroy(track);
            return NULL;
        }
    }
    course *made = course_assemble(track, &shape, props.zones, rules);
    if (!made) {
        camber_track_destroy(track);
        error_no_memory(source->track_at->error);
    }
    return course_finish(made, &shape, source->track_at);
}

void course_destroy(course *self) {
    if (!self)
        return;
    camber_track_destroy(self->track);
    wall_lines_free(&self->lines);
    free(self->middle);
    free(self->racing_line);
    free(self->zone_scales);
    free(self);
}

const camber_track *course_track(const course *self) {
    return self->track;
}

const path *course_path(const course *self, bool racing) {
    return racing ? self->racing_line : self->middle;
}

uint64_t course_digest(const course *self) {
    return self->digest;
}

bool course_is_wide(const course *self) {
    box all = self->track->tree.nodes[1];
    return all.high.x - all.low.x > all.high.z - all.low.z;
}

static void course_scale_by(const course *self, uint32_t zone, double weight,
                            camber_handling *scales) {
    if (zone == CURVE_NO_ZONE)
        return;
    camber_handling by = self->zone_scales[zone];
    if (weight < 1)
        by = (camber_handling){
            real_lerp(1, by.grip, weight),         real_lerp(1, by.max_speed, weight),
            real_lerp(1, by.acceleration, weight), real_lerp(1, by.braking, weight),
            real_lerp(1, by.steer_rate, weight),   real_lerp(1, by.drag, weight)};
    *scales = scales_multiply(*scales, by);
}

void course_scale_by_zones(const course *self, double along, camber_handling *scales) {
    if (!self->track->zone_count)
        return;
    double share;
    const curve_knot *knot = curve_knot_at(self->track, along, &share);
    if (knot[0].zone == knot[1].zone) {
        course_scale_by(self, knot[0].zone, 1, scales);
        return;
    }
    course_scale_by(self, knot[0].zone, 1 - share, scales);
    course_scale_by(self, knot[1].zone, share, scales);
}

void course_walls(const course *self, const camber_station *station, double *left, double *right) {
    double middle = (station->left + station->right) / 2;
    double inner_left = -FIELD_FAR, inner_right = FIELD_FAR;
    for (const course_wall *wall = self->walls; wall < self->walls + self->wall_count; wall++) {
        double a = section_across(&wall->ends[0], station);
        double b = section_across(&wall->ends[1], station);
        if (a < middle && b < middle)
            inner_left = real_max(inner_left, real_max(a, b));
        else if (a > middle && b > middle)
            inner_right = real_min(inner_right, real_min(a, b));
    }
    *left = inner_left;
    *right = inner_right;
}

const wall_lines *course_wall_lines(const course *self) {
    return self->lines.points ? &self->lines : NULL;
}

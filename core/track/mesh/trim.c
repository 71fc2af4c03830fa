/* A spot d metres out from the centreline is still nearest to its own station while the disc of
 * radius d around it holds no other point of the centreline. Those discs all touch at the station,
 * each inside the next, so every other point gives one d at which it comes in, and the least of
 * them is the line between the two.
 *
 * A point of another leg trims only what lies past the lane's edge, which leaves both lanes whole
 * at a crossing. A point of the same leg comes in only inside a tight bend, where the surface would
 * fold over itself, and that trims the lane too. */
#include "core/track/mesh/trim.h"

#include "core/track/curve.h"

#define OTHER_LEG_M 20.0
#define FIRST_SEARCH_M 32.0

static void trim_search(const camber_track *track, box_search *search, uint64_t *fuel) {
    box_tree metered = track->tree;
    metered.fuel = fuel;
    box_tree_search(&metered, search);
}

static vec2 trim_lane_middle(const camber_track *track, size_t sample, double *half_width) {
    camber_station station = camber_track_at(track, (double)sample * track->step);
    *half_width = (station.right - station.left) / 2;
    return vec2_step((vec2){station.x, station.z}, (vec2){station.right_x, station.right_z},
                     station.left + *half_width);
}

typedef struct trim_ray {
    box_search search;
    const camber_track *track;
    vec2 from, out;
    double along, edge, reach;
} trim_ray;

/* A wide lane reaches past the line between it and a narrow one. */
static double trim_meet_lane(const trim_ray *side, size_t sample) {
    double radius;
    vec2 middle = vec2_sub(trim_lane_middle(side->track, sample, &radius), side->from);
    double ahead = vec2_dot(middle, side->out), beside = vec2_cross(middle, side->out);
    if (fabs(beside) >= radius)
        return DBL_MAX;
    double half_chord = sqrt(radius * radius - beside * beside);
    return ahead + half_chord > side->edge ? ahead - half_chord : DBL_MAX;
}

static void trim_visit(box_search *search, size_t sample) {
    trim_ray *side = (trim_ray *)search;
    const camber_track *track = side->track;
    double apart = fabs((double)sample * track->step - side->along);
    if (track->closed)
        apart = real_min(apart, track->length - apart);
    if (apart < 1.5 * track->step)
        return; /* the station lies on a chord, so its own neighbours would seem to be beside it */
    vec2 offset = vec2_sub(vec3_plan(track->samples[sample].position), side->from);
    double ahead = vec2_dot(offset, side->out);
    double line = ahead > 0 ? vec2_dot(offset, offset) / (2 * ahead) : DBL_MAX;
    if (apart > OTHER_LEG_M) {
        if (side->reach > side->edge && fabs(vec2_cross(offset, side->out)) < track->widest)
            line = real_min(line, trim_meet_lane(side, sample));
        line = real_max(line, side->edge);
    }
    side->reach = real_min(side->reach, line);
}

double trim_reach(const camber_track *track, double along, double side, double wanted,
                  uint64_t *fuel) {
    camber_station station = camber_track_at(track, along);
    trim_ray out = {.search.visit = trim_visit,
                    .track = track,
                    .from = {station.x, station.z},
                    .out = {station.right_x * side, station.right_z * side},
                    .along = along,
                    .edge = side > 0 ? station.right : -station.left,
                    .reach = DBL_MAX};
    /* A wide apron is searched in growing discs, since the first often settles it. */
    for (double searched = 0; searched < real_min(wanted, out.reach);) {
        searched = real_min(real_max(2 * searched, FIRST_SEARCH_M), real_min(wanted, out.reach));
        out.search.at = vec2_step(out.from, out.out, searched);
        out.search.reach_squared = (searched + track->widest) * (searched + track->widest);
        trim_search(track, &out.search, fuel);
    }
    return out.reach;
}

typedef struct clearance {
    box_search search;
    const camber_track *track;
    double least;
} clearance;

static void trim_measure(box_search *search, size_t sample) {
    clearance *room = (clearance *)search;
    double radius;
    vec2 middle = trim_lane_middle(room->track, sample, &radius);
    room->least = real_min(room->least, vec2_distance(middle, search->at) - radius);
    double reach = room->least + room->track->widest;
    search->reach_squared = reach * reach;
}

double trim_clearance(const camber_track *track, double x, double z, double within,
                      uint64_t *fuel) {
    double reach = within + track->widest;
    clearance room = {{{x, z}, reach * reach, trim_measure}, track, within};
    trim_search(track, &room.search, fuel);
    return room.least;
}

bool trim_check_fuel(uint64_t fuel, camber_error *error) {
    return fuel || error_set(error, CAMBER_LIMIT,
                             "a mesh may take %d comparisons, and this surface lies over itself "
                             "too often for that; narrow the section, or raise \"spacing\"",
                             CAMBER_MAX_MESH_WORK);
}

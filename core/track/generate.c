/* Lays points along a layout, and gives them their heights, banks and zones. */
#include "core/track/generate.h"

#include "core/math/elementary.h"
#include "core/math/random.h"
#include "core/track/layout.h"

#include <stdlib.h>

#define MIN_APART_M 24.0
#define POINT_SPACING_M 8.0
#define FULL_BANK_RADIUS_M 40.0
#define START_SHARE 0.7 /* of a loop's starting straight lies before the line, for the grid */

enum { STREAM_LAYOUT, STREAM_HILLS, STREAM_ZONES };
enum { HILL_WAVES = 3, PLACE_BLENDS = 2, BANK_BLENDS = 5 };

typedef struct draft {
    const generate_props *props;
    bool closed;
    camber_track_point *points;
    size_t count;
    double spacing;       /* in plan */
    double ahead, behind; /* how far the starting straight runs from the first point */
} draft;

static void generate_trace(draft *track, const layout *plan) {
    size_t index = 0;
    double along = track->behind;
    for (size_t i = 0; i < track->count; i++) {
        const layout_leg *leg = &plan->legs[index];
        while (along > leg->straight + leg->arc && (track->closed || index + 1 < plan->count)) {
            along -= leg->straight + leg->arc;
            index = index + 1 < plan->count ? index + 1 : 0;
            leg = &plan->legs[index];
        }
        double arc = real_max(along - leg->straight, 0);
        sin_cos turn = real_sin_cos(arc * leg->curvature);
        vec2 at = vec2_step(leg->start, leg->heading, along - arc + turn.sin / leg->curvature);
        at = vec2_step(at, vec2_turn(leg->heading), (1 - turn.cos) / leg->curvature);
        double lean = arc > 0 ? real_clamp(leg->curvature * FULL_BANK_RADIUS_M, -1, 1) : 0;
        track->points[i] = (camber_track_point){.x = at.x,
                                                .z = at.z,
                                                .width = track->props->width,
                                                .bank = -lean * track->props->banking};
        along += track->spacing;
    }
}

/* Blends each point with its neighbours: its bank, and its place too if `move`. */
static void generate_blend(draft *track, bool move) {
    camber_track_point *points = track->points;
    size_t last = track->count - 1;
    camber_track_point before = points[track->closed ? last : 0], first = points[0];
    for (size_t i = !track->closed; i < last + track->closed; i++) {
        camber_track_point here = points[i], after = i < last ? points[i + 1] : first;
        points[i].bank = (before.bank + 2 * here.bank + after.bank) / 4;
        if (move) {
            points[i].x = (before.x + 2 * here.x + after.x) / 4;
            points[i].z = (before.z + 2 * here.z + after.z) / 4;
        }
        before = here;
    }
}

/* A spline overshoots where a straight meets an arc, so each bend is eased in, as a road's are.
 * That cuts corners a little, and the length is then made up. */
static void generate_ease(draft *track) {
    for (int pass = 0; pass < BANK_BLENDS; pass++)
        generate_blend(track, pass < PLACE_BLENDS);
    size_t spans = track->count - !track->closed;
    double length = 0;
    for (size_t i = 0; i < spans; i++) {
        const camber_track_point *from = &track->points[i],
                                 *to = &track->points[(i + 1) % track->count];
        length += real_length(to->x - from->x, to->z - from->z);
    }
    for (size_t i = 0; i < track->count; i++) {
        track->points[i].x *= track->spacing * (double)spans / length;
        track->points[i].z *= track->spacing * (double)spans / length;
    }
}

/* Hills are a few waves, long enough to keep the gradient gentle, and level around the start. A
 * descent steepens from a level start into an even fall. */
static void generate_heights(draft *track, uint64_t stream) {
    double length = track->spacing * (double)(track->closed ? track->count : track->count - 1);
    double hills = real_min(track->props->hills, length / 80);
    double wavelength = real_max(160, hills * 50), fade = real_min(wavelength / 2, length / 3);
    double waves[HILL_WAVES], phases[HILL_WAVES];
    for (int k = 0; k < HILL_WAVES; k++) {
        waves[k] = 1 + floor(length / wavelength * random_between(&stream, k, k + 1) / HILL_WAVES);
        phases[k] = random_unit(&stream);
    }
    for (size_t i = 0; i < track->count; i++) {
        double along = (double)i * track->spacing, swell = 0;
        for (int k = 0; k < HILL_WAVES; k++)
            swell += real_sin_cos_turns(waves[k] * along / length + phases[k]).sin / HILL_WAVES;
        double from_start = real_min(along - track->ahead / 2, length - track->behind / 2 - along);
        track->points[i].y = hills * swell * real_ease(from_start / fade);
        double lip = real_min(along, track->ahead);
        double fallen =
            (along - lip + lip * lip / (2 * track->ahead)) / (length - track->ahead / 2);
        if (!track->closed)
            track->points[i].y -= track->props->drop * fallen;
    }
}

/* Each zone gets one stretch in each of so many equal parts of what follows the start. */
static void generate_zones(draft *track, uint64_t seed, uint32_t rules) {
    double first = floor(track->ahead / track->spacing) + 1;
    double room = (double)track->count - first - floor(track->behind / track->spacing) - 1;
    CAMBER_EACH (item, track->props->zones) {
        generate_zone_props zone;
        field_unpack(&track_generate_zone_table, item.value, &zone, rules);
        uint64_t stream = random_stream(seed, mix_bytes(0, item.key, strlen(item.key)));
        double wanted = room * zone.share;
        double parts = real_max(real_round(wanted / real_max(zone.length / track->spacing, 1)), 1);
        double stretch = real_max(wanted / parts, 1), part = room / parts;
        for (uint32_t k = 0; k < parts && wanted > 0; k++) {
            double from = first + k * part + random_unit(&stream) * real_max(part - stretch, 0);
            for (size_t i = (size_t)from; i < (size_t)(from + stretch) && i < track->count; i++)
                track->points[i].zone = item.key;
        }
    }
}

/* Short numbers, since people read a resolved scene. */
static double generate_tidy(double x) {
    return real_round(x * 1000) / 1000 + 0.0;
}

static void generate_write(const draft *track, camber_buffer *out) {
    double scale = track->props->scale > 0 ? track->props->scale : 1;
    size_t list = camber_open_list(out, NULL);
    for (const camber_track_point *at = track->points; at < track->points + track->count; at++) {
        size_t map = camber_open_map(out, NULL);
        camber_put_number(out, "x", generate_tidy(scale * (at->x - track->points[0].x)));
        camber_put_number(out, "y", generate_tidy(scale * at->y));
        camber_put_number(out, "z", generate_tidy(scale * (at->z - track->points[0].z)));
        camber_put_number(out, "width", scale * at->width);
        camber_put_number(out, "bank", generate_tidy(at->bank));
        if (at->zone)
            camber_put_text(out, "zone", at->zone);
        camber_close(out, map);
    }
    camber_close(out, list);
}

static bool generate_check(const reader *at, const generate_props *props,
                           const layout_request *request) {
    reader length = reader_key(at, "length"), zones = reader_key(at, "zones");
    CAMBER_EACH (item, props->zones)
        if (!track_check_name(&zones, item.key))
            return false;
    return !request->closed || props->length >= request->apart * LAYOUT_MIN_LOOP ||
           reader_fail(&length,
                       "must be at least %g for a loop of this width and clearance, got %g",
                       request->apart * LAYOUT_MIN_LOOP, props->length);
}

bool generate_points(const reader *at, const generate_props *props, bool closed,
                     camber_buffer *out) {
    double drop = closed ? 0 : props->drop;
    layout_request request = {closed, sqrt(props->length * props->length - drop * drop),
                              real_max(props->width + 2 * props->clearance, MIN_APART_M)};
    if (!generate_check(at, props, &request))
        return false;
    uint64_t seed = (uint64_t)props->seed, stream = random_stream(seed, STREAM_LAYOUT);
    layout plan;
    layout_draw(&plan, &request, &stream);

    size_t spans = (size_t)(request.length / real_min(POINT_SPACING_M, request.apart / 5)) + 1;
    draft track = {props, closed, .count = closed ? spans : spans + 1,
                   .spacing = request.length / (double)spans,
                   .behind = closed ? plan.legs[0].straight * START_SHARE : 0};
    track.ahead = plan.legs[0].straight - track.behind;
    track.points = malloc(track.count * sizeof *track.points);
    if (!track.points)
        return error_no_memory(at->error);
    generate_trace(&track, &plan);
    generate_ease(&track);
    generate_heights(&track, random_stream(seed, STREAM_HILLS));
    generate_zones(&track, random_stream(seed, STREAM_ZONES), at->rules);
    generate_write(&track, out);
    free(track.points);
    return !out->failed || error_no_memory(at->error);
}

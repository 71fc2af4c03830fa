#include "core/track/mesh/dressing.h"

#include "core/track/color.h"
#include "core/track/mesh/noise.h"
#include "core/track/section.h"
#include "core/track/vector.h"

#define DRIFTS_GROW_M 3.0 /* past the edge, from the lane's share to their full height */
#define WHITE 0xffffff
#define KERB_RED 0xd2302a

static double dressing_past_edge(const camber_station *station, double across) {
    return real_max(station->left - across, across - station->right);
}

/* Drifts come from the map, so they match at a loop's seam and between two legs. */
static double dressing_lift(void *context, double across, double along, const double point[3]) {
    const dressing *self = context;
    camber_station station = camber_track_at(self->track, along);
    double past = dressing_past_edge(&station, across);
    double lift = real_max(past - self->hillside.start, 0) *
                  (across < station.left ? self->hillside.left : self->hillside.right);
    const drifts_props *drifts = &self->drifts;
    if (drifts->height > 0) {
        double swell = noise_smooth((uint64_t)drifts->seed, point[0] / drifts->wavelength,
                                    point[2] / drifts->wavelength);
        lift += drifts->height * (1 + swell) / 2 *
                real_lerp(drifts->lane, 1, real_ease(past / DRIFTS_GROW_M));
    }
    return lift;
}

static bool dressing_in_odd_block(double along, double length) {
    return length > 0 && real_floor_int(along / length) % 2 != 0;
}

/* The bend is judged at the middle of a block, so that no block is cut short. */
static const float *dressing_kerb(const dressing *self, double along) {
    const kerbs_props *kerbs = &self->kerbs;
    double middle = (floor(along / kerbs->length) + 0.5) * kerbs->length;
    bool bend = kerbs->radius == 0 ||
                fabs(camber_track_at(self->track, middle).curvature) * kerbs->radius > 1;
    return self->kerb[!bend || dressing_in_odd_block(along, kerbs->length)];
}

static void dressing_paint(void *context, double across, double along, bool wall, float color[3]) {
    const dressing *self = context;
    camber_station station = camber_track_at(self->track, along);
    double past = dressing_past_edge(&station, across) - 1e-9;
    const float *chosen = wall ? self->walls : past > 0 ? self->verge : self->lane;
    if (!wall && past > 0 && past <= self->kerbs.width)
        chosen = dressing_kerb(self, along);
    for (const dressing_stripe *at = self->stripes; at < self->stripes + self->stripe_count; at++) {
        double middle = section_anchor((camber_anchor)at->props.from, &station) + at->props.across;
        if (fabs(across - middle) <= at->props.width / 2 + 1e-9 &&
            !dressing_in_odd_block(along, at->props.dash))
            chosen = at->color;
    }
    memcpy(color, chosen, sizeof self->lane);
}

static void dressing_color(camber_value props, const char *key, uint32_t preset, float color[3]) {
    if (!color_read(camber_get(props, key), color))
        color_from_srgb(preset, color);
}

static void dressing_unpack(const field_table *table, camber_value given, void *record,
                            uint32_t rules) {
    if (given.at)
        field_unpack(table, given, record, rules);
}

void dressing_read(dressing *self, const camber_track *track, const surface_props *surface,
                   uint32_t rules, camber_surface_options *options) {
    *self = (dressing){.track = track};
    camber_value kerbs = camber_get(surface->paint, "kerbs");
    dressing_unpack(&track_drifts_table, camber_get(surface->lift, "drifts"), &self->drifts, rules);
    dressing_unpack(&track_hillside_table, camber_get(surface->lift, "hillside"), &self->hillside,
                    rules);
    dressing_unpack(&track_kerbs_table, kerbs, &self->kerbs, rules);
    dressing_color(surface->paint, "color", WHITE, self->lane);
    dressing_color(surface->paint, "verge", WHITE, self->verge);
    dressing_color(surface->paint, "walls", WHITE, self->walls);
    dressing_color(kerbs, "color", KERB_RED, self->kerb[0]);
    dressing_color(kerbs, "alternate", WHITE, self->kerb[1]);
    CAMBER_EACH (item, camber_get(surface->paint, "stripes")) {
        dressing_stripe *stripe = &self->stripes[self->stripe_count++];
        field_unpack(&track_stripe_table, item.value, &stripe->props, rules);
        dressing_color(item.value, "color", WHITE, stripe->color);
    }
    options->lift = surface->lift.at ? dressing_lift : NULL;
    options->paint = surface->paint.at ? dressing_paint : NULL;
    options->context = self;
}

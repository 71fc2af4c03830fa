#include "proto/export/track_map.h"

#include "core/scene/scene.h"
#include "core/track/box_tree.h"
#include "core/track/vector.h"
#include "proto/export/svg.h"
#include "proto/export/track_look.h"

#include <stdio.h>

#define MAP_PIXELS 900.0 /* along its longer side */
#define MIN_MAP_WIDTH_PIXELS 360.0
#define MARGIN_PIXELS 56.0
#define HEADING_PIXELS 40.0
#define LEGEND_ROW_PIXELS 20.0
#define MIN_HALF_LANE_PIXELS 2.0

enum { MIN_STEPS = 400, MAX_STEPS = 20000, DISTANCE_MARKS = 16 };

typedef struct map {
    const camber_track *track;
    double length;
    camber_race lines; /* for its start and its finish */
    uint32_t steps;
    double scale, flip;  /* pixels for a metre; and -1 where z runs up the page */
    vec2 middle, centre; /* one point, in the world and on the page */
    camber_buffer *out;
} map;

static vec2 map_project(const map *self, const camber_station *station, double across) {
    return (vec2){self->centre.x +
                      (station->x + station->right_x * across - self->middle.x) * self->scale,
                  self->centre.z + (station->z + station->right_z * across - self->middle.z) *
                                       self->scale * self->flip};
}

/* The point `pixels` outside an edge of the lane, which is never drawn too thin to see. */
static vec2 map_beside(const map *self, double along, int side, double pixels) {
    camber_station station = camber_track_at(self->track, along);
    double half = real_max((station.right - station.left) / 2, MIN_HALF_LANE_PIXELS / self->scale);
    return map_project(self, &station,
                       (station.left + station.right) / 2 + side * (half + pixels / self->scale));
}

static double map_along(const map *self, double step) {
    return self->length * step / self->steps;
}

static void map_trace_lane(const map *self, uint32_t first, uint32_t last) {
    for (uint32_t i = 0; i <= 2 * (last - first) + 1; i++) {
        bool back = i > last - first;
        vec2 at = map_beside(self, map_along(self, back ? 2 * last + 1 - first - i : first + i),
                             back ? 1 : -1, 0);
        print_into(self->out, "%c%.1f %.1f", i ? 'L' : 'M', at.x, at.z);
    }
    print_into(self->out, "Z");
}

/* As in the mesh, a zone shows where it weighs more than half. */
static void map_draw_zone(const map *self, const char *zone, double legend_y) {
    unsigned color = track_look_zone_color(zone);
    print_into(self->out, "<path class='zone' fill='#%06x' d='", color);
    for (uint32_t first = 0, step = 0; step <= self->steps; step++) {
        if (step < self->steps &&
            camber_track_zone_weight(self->track, map_along(self, step + 0.5), zone) > 0.5)
            continue;
        if (step > first)
            map_trace_lane(self, first, step);
        first = step + 1;
    }
    print_into(self->out, "'><title>");
    svg_escape(self->out, zone);
    print_into(self->out, "</title></path>\n");
    print_into(self->out,
               "<rect x='20' y='%.0f' width='22' height='12' fill='#%06x' stroke='#222'/>\n",
               legend_y - 10, color);
    svg_text(self->out, 50, legend_y, "", zone);
}

static void map_draw_line(const map *self, vec2 from, vec2 to, const char *color, double width) {
    print_into(self->out, "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' stroke-width='%g'/>\n",
               from.x, from.z, to.x, to.z, color, width);
}

static void map_draw_mark(const map *self, double along, const char *label, bool line) {
    map_draw_line(self, map_beside(self, along, line ? 1 : -1, line ? 5 : 0),
                  map_beside(self, along, -1, 5), line ? "#d2302a" : "#777", line ? 3 : 1);
    vec2 at = map_beside(self, along, -1, 24);
    svg_text(self->out, at.x, at.z + 4,
             line ? "text-anchor='middle' fill='#d2302a' font-weight='bold'"
                  : "text-anchor='middle' fill='#777' font-size='10'",
             label);
}

static void map_draw_arrow(const map *self) {
    vec2 at = map_beside(self, 0, 1, 16),
         out = vec2_unit(vec2_sub(at, map_beside(self, 0, 1, 0)), (vec2){1, 0});
    vec2 tip = vec2_step(at, vec2_turn(out), -16), a = vec2_step(at, out, 5),
         b = vec2_step(at, out, -5);
    print_into(self->out, "<path d='M%.1f %.1fL%.1f %.1fL%.1f %.1fZ' fill='#d2302a'/>\n", a.x, a.z,
               tip.x, tip.z, b.x, b.z);
}

/* The least of 1, 2, 5, 10, 20 and so on that is at least `metres`. */
static double map_round_up(double metres) {
    for (uint64_t decade = 1;; decade *= 10)
        for (uint64_t digit = 1; digit <= 5; digit = digit * digit + 1)
            if ((double)(decade * digit) >= metres)
                return (double)(decade * digit);
}

static void map_draw_distances(const map *self, double width, double bottom) {
    char label[32];
    double gap = map_round_up(self->length / DISTANCE_MARKS);
    for (int i = 1; (i + 0.4) * gap < self->length; i++) {
        snprintf(label, sizeof label, "%.0f m", i * gap);
        map_draw_mark(self, i * gap, label, false);
    }
    map_draw_mark(self, self->lines.start_along, "start", true);
    if (self->lines.finish_along != self->lines.start_along)
        map_draw_mark(self, self->lines.finish_along, "finish", true);
    map_draw_arrow(self);
    double bar = map_round_up(60 / self->scale);
    map_draw_line(self, (vec2){width - 20 - bar * self->scale, bottom}, (vec2){width - 20, bottom},
                  "#222", 2);
    snprintf(label, sizeof label, "%.0f m", bar);
    svg_text(self->out, width - 20, bottom - 6, "text-anchor='end'", label);
}

static box map_bounds(const map *self) {
    box all = BOX_EMPTY;
    for (uint32_t step = 0; step <= self->steps; step++) {
        camber_station at = camber_track_at(self->track, map_along(self, step));
        all = box_join(all, box_at(at.x + at.right_x * at.left, at.z + at.right_z * at.left));
        all = box_join(all, box_at(at.x + at.right_x * at.right, at.z + at.right_z * at.right));
    }
    return all;
}

/* The race of the scene's own seats, or without one, the whole track. */
static camber_race map_race(const camber_scene *scene, const camber_track *track) {
    camber_race lines = {.finish_along =
                             camber_track_closed(track) ? 0 : camber_track_length(track)};
    camber_world *world = camber_world_create((camber_scene *)scene,
                                              &(camber_world_options){.seed = scene->seed}, NULL);
    if (world)
        camber_world_race(world, &lines);
    camber_world_destroy(world);
    return lines;
}

void track_map_write(const camber_scene *scene, const char *title, camber_buffer *out) {
    camber_scene_info about = camber_scene_about(scene);
    map self = {.track = about.track,
                .length = camber_track_length(about.track),
                .lines = map_race(scene, about.track),
                .flip = about.right_handed ? 1 : -1,
                .out = out};
    self.steps = (uint32_t)real_clamp(self.length / 2, MIN_STEPS, MAX_STEPS);
    box all = map_bounds(&self);
    vec2 size = vec2_sub(all.high, all.low);
    self.scale = MAP_PIXELS / real_max(real_max(size.x, size.z), 1);
    self.middle = box_middle(all);
    double width = real_max(size.x * self.scale, MIN_MAP_WIDTH_PIXELS) + 2 * MARGIN_PIXELS;
    double bottom = HEADING_PIXELS + size.z * self.scale + 2 * MARGIN_PIXELS;
    self.centre = (vec2){width / 2, (HEADING_PIXELS + bottom) / 2};
    size_t zones = 0;
    while (camber_track_zone(self.track, zones))
        zones++;

    svg_open(out, width, bottom + LEGEND_ROW_PIXELS * real_max((double)zones, 1), title);
    svg_text(out, 20, 26, "font-size='16' font-weight='bold'", title);
    print_into(out, "<text x='20' y='44' fill='#777'>%.0f m, %s</text>\n", self.length,
               camber_track_closed(self.track) ? "closed" : "open");
    print_into(out, "<path class='lane' fill='#%06x' d='", (unsigned)track_look_zone_color("road"));
    map_trace_lane(&self, 0, self.steps);
    print_into(out, "'/>\n");
    for (size_t i = 0; i < zones; i++)
        map_draw_zone(&self, camber_track_zone(self.track, i),
                      bottom + LEGEND_ROW_PIXELS * (double)i);
    map_draw_distances(&self, width, bottom);
    svg_close(out);
}

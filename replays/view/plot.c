#include "replays/view/plot.h"

#include "core/math/real.h"
#include "proto/export/svg.h"

#include <stdio.h>

/* In pixels. */
enum {
    WIDTH = 960,
    LEFT = 60,
    RIGHT = 20,
    TOP = 52,
    ROAD_HEIGHT = 260,
    TRACK_HEIGHT = 520,
    SPEED_HEIGHT = 170,
    SPACING = 56,
    KEY_WIDTH = 110,
    KEY_HEIGHT = 18,
    KEYS_IN_A_ROW = (WIDTH - LEFT - RIGHT) / KEY_WIDTH
};

#define MIN_SPAN_M 20.0
#define CONTACT_COLOR "#d00000"

/* Okabe and Ito's colours, which the colour-blind can tell apart, with their yellow darkened. */
static const char *const seat_colors[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                          "#56b4e9", "#d55e00", "#a09500", "#000000"};

static const struct plot_surface {
    const char *name, *color;
} surfaces[] = {{"oil", "#5e4b8b"},
                {"ice", "#7fd4f0"},
                {"gravel", "#c2a06b"},
                {"obstacle", "#555555"},
                {"other", "#8fbf7f"}};

typedef struct plot_range {
    double low, high;
} plot_range;

/* A frame that shows `across` from left to right, and `down` from top to bottom. */
typedef struct plot_panel {
    double top, height;
    plot_range across, down;
    bool speeds; /* it shows tick and speed, not u and v */
    camber_buffer *out;
} plot_panel;

static const plot_range no_range = {DBL_MAX, -DBL_MAX};

static void plot_include(plot_range *range, double value) {
    *range = (plot_range){real_min(range->low, value), real_max(range->high, value)};
}

static plot_range plot_widen(plot_range range, double span) {
    if (range.low > range.high)
        range = (plot_range){0, 0};
    double middle = (range.low + range.high) / 2, half = real_max(span, range.high - range.low) / 2;
    return (plot_range){middle - half, middle + half};
}

static double plot_x(const plot_panel *panel, double value) {
    plot_range range = panel->across;
    return LEFT + (value - range.low) / (range.high - range.low) * (WIDTH - LEFT - RIGHT);
}

static double plot_y(const plot_panel *panel, double value) {
    plot_range range = panel->down;
    return panel->top + (value - range.low) / (range.high - range.low) * panel->height;
}

static void plot_put_point(const plot_panel *panel, const char *before, const plot_data_point *at) {
    print_into(panel->out, "%s%.1f %.1f", before, plot_x(panel, panel->speeds ? at->tick : at->u),
               plot_y(panel, panel->speeds ? at->speed : at->v));
}

/* Ends an open tag, and its element after a title that shows under the pointer. */
static void plot_end_titled(camber_buffer *out, const char *element, const char *title) {
    print_into(out, "><title>");
    svg_escape(out, title);
    print_into(out, "</title></%s>\n", element);
}

/* Leaves out the points that lie within a few pixels of the last, which keeps the file small. */
static void plot_line(const plot_panel *panel, const camber_buffer *points, const char *color,
                      double width, const char *title) {
    const plot_data_point *point = PLOT_DATA_BEGIN(plot_data_point, *points);
    size_t count = PLOT_DATA_COUNT(plot_data_point, *points);
    double last_x = 0, last_y = 0;
    print_into(panel->out, "<path fill='none' stroke='%s' stroke-width='%g' d='", color, width);
    for (size_t i = 0; i < count; i++) {
        double x = plot_x(panel, panel->speeds ? point[i].tick : point[i].u);
        double y = plot_y(panel, panel->speeds ? point[i].speed : point[i].v);
        bool starts = i == 0 || point[i].starts, ends = i + 1 == count || point[i + 1].starts;
        if (!starts && !ends && real_length(x - last_x, y - last_y) < 3)
            continue;
        plot_put_point(panel, starts ? "M" : "L", &point[i]);
        last_x = x;
        last_y = y;
    }
    print_into(panel->out, "'");
    plot_end_titled(panel->out, "path", title);
}

/* One, two or five times a power of ten, for about `lines` lines over the range. */
static double plot_grid_step(plot_range range, double lines) {
    double rough = fabs(range.high - range.low) / lines, power = pow(10, floor(log10(rough)));
    return power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
}

static void plot_grid(const plot_panel *panel, bool upright) {
    enum { MAX_LINES = 20 };
    plot_range range = upright ? panel->across : panel->down;
    double step = plot_grid_step(range, upright ? 10 : 6);
    double first = ceil(real_min(range.low, range.high) / step);
    for (int i = 0; i < MAX_LINES && (first + i) * step <= real_max(range.low, range.high); i++) {
        char label[32];
        double value = (first + i) * step, x = plot_x(panel, value), y = plot_y(panel, value);
        snprintf(label, sizeof label, "%.10g", value + 0.0);
        if (upright) {
            print_into(panel->out, "<path stroke='#eee' d='M%.1f %gv%g'/>\n", x, panel->top,
                       panel->height);
            svg_text(panel->out, x, panel->top + panel->height + 15, "text-anchor='middle'", label);
        } else {
            print_into(panel->out, "<path stroke='#eee' d='M%d %.1fH%d'/>\n", LEFT, y,
                       WIDTH - RIGHT);
            svg_text(panel->out, LEFT - 6, y + 4, "text-anchor='end'", label);
        }
    }
}

/* Leaves a group open, outside whose frame nothing shows. */
static void plot_open_panel(const plot_panel *panel, const char *caption) {
    const char *name = panel->speeds ? "speeds" : "paths";
    svg_text(panel->out, LEFT, panel->top - 7, "fill='#555'", caption);
    plot_grid(panel, true);
    plot_grid(panel, false);
    for (int clip = 0; clip < 2; clip++)
        print_into(
            panel->out,
            "%s%s%s<rect x='%d' y='%g' width='%d' height='%g' fill='none' stroke='#999'/>%s\n",
            clip ? "<clipPath id='" : "", clip ? name : "", clip ? "'>" : "", LEFT, panel->top,
            WIDTH - LEFT - RIGHT, panel->height, clip ? "</clipPath>" : "");
    print_into(panel->out, "<g class='%s' clip-path='url(#%s)' stroke-linejoin='round'>\n", name,
               name);
}

static const char *plot_surface_color(const char *name) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(surfaces) && strcmp(surfaces[i].name, name) != 0)
        i++;
    return surfaces[i].color;
}

static void plot_hazard(const plot_panel *panel, const plot_data_spot *spot) {
    const char *element = spot->disc ? "ellipse" : "path", *color = plot_surface_color(spot->what);
    print_into(panel->out, "<%s class='patch' fill='%s' stroke='%s' opacity='.6'", element, color,
               color);
    if (spot->disc) {
        double x = plot_x(panel, spot->at.u), y = plot_y(panel, spot->at.v);
        print_into(panel->out, " cx='%.1f' cy='%.1f' rx='%.2f' ry='%.2f'", x, y,
                   plot_x(panel, spot->at.u + spot->radius) - x,
                   plot_y(panel, spot->at.v + spot->radius) - y);
    } else {
        for (size_t i = 0; i < COUNT_OF(spot->corners); i++)
            plot_put_point(panel, i ? "L" : " d='M", &spot->corners[i]);
        print_into(panel->out, "z'");
    }
    char title[3 * CAMBER_MAX_ID_BYTES];
    snprintf(title, sizeof title, "%s: %s", spot->id, spot->what);
    plot_end_titled(panel->out, element, title);
}

static const char *plot_trail_color(const plot_data_trail *trail) {
    if (trail->seat >= 0)
        return seat_colors[(size_t)trail->seat % COUNT_OF(seat_colors)];
    return trail->enemy ? "#e8a0a0" : "#c4c4c4";
}

static void plot_press(const plot_panel *panel, const plot_data_spot *press) {
    char title[4 * CAMBER_MAX_ID_BYTES];
    snprintf(title, sizeof title, "%s pressed %s at tick %.0f", press->id, press->what,
             press->at.tick);
    print_into(panel->out, "<path class='press' fill='none' stroke='#000'");
    plot_put_point(panel, " d='M", &press->at);
    print_into(panel->out, "m0-4l4 4l-4 4l-4-4z'");
    plot_end_titled(panel->out, "path", title);
}

/* Draws traffic under drivers and contacts over both, and closes the panel. */
static void plot_cars(const plot_panel *panel, const plot_data *seen, bool with_traffic) {
    for (int drivers = !with_traffic; drivers < 2; drivers++) {
        for (size_t i = 0; i < PLOT_DATA_COUNT(plot_data_trail, seen->trails); i++) {
            const plot_data_trail *trail = &PLOT_DATA_BEGIN(plot_data_trail, seen->trails)[i];
            if ((trail->seat >= 0) == drivers)
                plot_line(panel, &trail->points, plot_trail_color(trail), drivers ? 1.6 : 1,
                          trail->id);
        }
    }
    for (size_t i = 0; i < PLOT_DATA_COUNT(plot_data_spot, seen->presses); i++)
        plot_press(panel, &PLOT_DATA_BEGIN(plot_data_spot, seen->presses)[i]);
    for (size_t i = 0; i < PLOT_DATA_COUNT(plot_data_spot, seen->contacts); i++) {
        const plot_data_spot *contact = &PLOT_DATA_BEGIN(plot_data_spot, seen->contacts)[i];
        char title[4 * CAMBER_MAX_ID_BYTES];
        snprintf(title, sizeof title, "contact at tick %.0f: %s and %s", contact->at.tick,
                 contact->id, contact->what);
        print_into(panel->out, "<path class='contact' stroke='" CONTACT_COLOR "' stroke-width='2'");
        plot_put_point(panel, " d='M", &contact->at);
        print_into(panel->out, "m-4-4l8 8m0-8l-8 8'");
        plot_end_titled(panel->out, "path", title);
    }
    print_into(panel->out, "</g>\n");
}

/* Fits both panels around the drivers, or around whatever moves if nobody drives. */
static void plot_fit(const plot_data *seen, bool all, plot_panel *map, plot_panel *speeds) {
    plot_range u = no_range, v = no_range, speed = {0, 1};
    for (size_t i = 0; i < PLOT_DATA_COUNT(plot_data_trail, seen->trails); i++) {
        const plot_data_trail *trail = &PLOT_DATA_BEGIN(plot_data_trail, seen->trails)[i];
        for (size_t j = 0;
             (all || trail->seat >= 0) && j < PLOT_DATA_COUNT(plot_data_point, trail->points);
             j++) {
            const plot_data_point *point = &PLOT_DATA_BEGIN(plot_data_point, trail->points)[j];
            plot_include(&u, point->u);
            plot_include(&v, point->v);
            plot_include(&speed, point->speed);
        }
    }
    u = plot_widen(u, (u.high - u.low) * 1.05 + MIN_SPAN_M);
    v = plot_widen(v, (v.high - v.low) * 1.05 + MIN_SPAN_M);
    double aspect = (WIDTH - LEFT - RIGHT) / map->height;
    map->across = plot_widen(u, seen->on_track ? (v.high - v.low) * aspect : MIN_SPAN_M);
    map->down = plot_widen(v, seen->on_track ? (u.high - u.low) / aspect : MIN_SPAN_M);
    speeds->across =
        plot_widen((plot_range){(double)seen->first_tick, (double)seen->last_tick}, 10);
    speeds->down = (plot_range){speed.high * 1.1, speed.low * 1.1};
}

static void plot_marks(const plot_panel *panel, camber_value marks) {
    CAMBER_EACH (mark, marks) {
        char label[32];
        double tick = camber_number(camber_get(mark.value, "tick")), x = plot_x(panel, tick);
        if (tick < panel->across.low || tick > panel->across.high)
            continue;
        snprintf(label, sizeof label, "mark %.0f", camber_number(camber_get(mark.value, "mark")));
        print_into(panel->out,
                   "<path class='mark' stroke='#000' stroke-dasharray='4' d='M%.1f %gv%g'", x,
                   panel->top, panel->height);
        plot_end_titled(panel->out, "path", camber_text(camber_get(mark.value, "note")));
        svg_text(panel->out, x - 4, panel->top + 13, "text-anchor='end'", label);
    }
}

static void plot_key(camber_buffer *out, double top, size_t place, const char *color,
                     const char *name) {
    size_t row = place / KEYS_IN_A_ROW, column = place % KEYS_IN_A_ROW;
    double x = LEFT + (double)column * KEY_WIDTH, y = top + (double)row * KEY_HEIGHT;
    print_into(out, "<rect x='%g' y='%g' width='10' height='10' fill='%s'/>\n", x, y - 9, color);
    svg_text(out, x + 14, y, "", name);
}

static void plot_legend(const plot_data *seen, double top, camber_buffer *out) {
    size_t place = 0;
    for (; place < COUNT_OF(surfaces); place++)
        plot_key(out, top, place, surfaces[place].color, surfaces[place].name);
    plot_key(out, top, place++, plot_trail_color(&(plot_data_trail){.seat = -1}), "traffic");
    plot_key(out, top, place++, plot_trail_color(&(plot_data_trail){.seat = -1, .enemy = true}),
             "enemy");
    plot_key(out, top, place++, CONTACT_COLOR, "contact");
    for (size_t i = 0; i < PLOT_DATA_COUNT(plot_data_trail, seen->trails); i++) {
        const plot_data_trail *trail = &PLOT_DATA_BEGIN(plot_data_trail, seen->trails)[i];
        if (trail->seat >= 0)
            plot_key(out, top, place++, plot_trail_color(trail), trail->id);
    }
}

void plot_write(const plot_data *seen, const char *title, camber_value marks, camber_buffer *out) {
    size_t drivers = 0;
    for (size_t i = 0; i < PLOT_DATA_COUNT(plot_data_trail, seen->trails); i++)
        drivers += PLOT_DATA_BEGIN(plot_data_trail, seen->trails)[i].seat >= 0;
    plot_panel map = {
        .top = TOP, .height = seen->on_track ? TRACK_HEIGHT : ROAD_HEIGHT, .out = out};
    plot_panel speeds = {
        .top = map.top + map.height + SPACING, .height = SPEED_HEIGHT, .speeds = true, .out = out};
    plot_fit(seen, !drivers, &map, &speeds);
    double legend_top = speeds.top + speeds.height + SPACING - KEY_HEIGHT;
    size_t legend_rows = 1 + (drivers + KEYS_IN_A_ROW - 1) / KEYS_IN_A_ROW;

    svg_open(out, WIDTH, legend_top + (double)legend_rows * KEY_HEIGHT, title);
    svg_text(out, LEFT, 22, "font-size='15' font-weight='bold'", title);
    plot_open_panel(&map, seen->on_track ? "From above, in metres"
                                         : "From above, in metres: z runs to the right, and the "
                                           "road's width has a scale of its own");
    plot_line(&map, &seen->road, seen->on_track ? "#888" : "#ddd", seen->on_track ? 1 : 6,
              seen->on_track ? "the lane's edges" : "the road's middle");
    for (size_t i = 0; i < PLOT_DATA_COUNT(plot_data_spot, seen->hazards); i++)
        plot_hazard(&map, &PLOT_DATA_BEGIN(plot_data_spot, seen->hazards)[i]);
    plot_cars(&map, seen, true);

    plot_open_panel(&speeds, "Speed in m/s, by tick");
    plot_marks(&speeds, marks);
    plot_cars(&speeds, seen, !drivers);
    plot_legend(seen, legend_top, out);
    svg_close(out);
    out->failed |= seen->failed;
}

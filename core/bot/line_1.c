#include "core/bot/line_1.h"

#define EDGE_ROOM_M 0.7
#define APEX_SPAN_M 22.0 /* how far before and after a bend the line swings wide */
/* A bend that turns this much more than its neighbours gets all the road. */
#define FULL_SWING_RAD 0.5
#define LINE_SHARE 0.7 /* of the road that the line uses, since steering cuts further in */
#define WORRY_S 3.0    /* something that is further off than this in time can wait */

enum { CANDIDATES = 7 };

/* The sine of the angle by which the road turns right from one chord to the next. */
static double line_turn(const road *way, vec2 from, vec2 to) {
    double right = way->hand * (to.x * from.z - to.z * from.x);
    if (to.x * from.x + to.z * from.z < 0)
        return right < 0 ? -1 : 1;
    return right / real_max(real_length(from.x, from.z) * real_length(to.x, to.z), 1e-9);
}

static double line_room(const entity *car, const camber_station *station) {
    return real_max((station->right - station->left) / 2 - car->hull.half_width - EDGE_ROOM_M, 0);
}

double line_racing_1(const camber_world *world, const entity *car, double along) {
    const road *way = &world->road;
    if (!way->track)
        return car->body.across;
    camber_station at[5];
    vec2 chords[4];
    for (int i = 0; i < 5; i++)
        at[i] = camber_track_at(way->track, along + (i - 2) * APEX_SPAN_M);
    for (int i = 0; i < 4; i++)
        chords[i] = (vec2){at[i + 1].x - at[i].x, at[i + 1].z - at[i].z};
    double apex =
        line_turn(way, chords[1], chords[2]) -
        0.6 * (line_turn(way, chords[0], chords[1]) + line_turn(way, chords[2], chords[3]));
    const camber_station *here = &at[2];
    camber_handling scales = {.grip = 1};
    course_scale_by_zones(way->course, along + APEX_SPAN_M, &scales);
    double swing = real_clamp(apex / FULL_SWING_RAD, -1, 1) * real_min(scales.grip, 1);
    return (here->left + here->right) / 2 + swing * LINE_SHARE * line_room(car, here);
}

/* The stretch of `across` that something blocks, and what driving there would cost. */
typedef struct block_1 {
    double low, high, cost;
} block_1;

static uint32_t line_blocks(const entity *car, const perception_1 *seen, double speed,
                            block_1 *blocks) {
    uint32_t count = 0;
    for (const sighting_1 *s = seen->solids; s < seen->solids + seen->solid_count; s++) {
        double closing = speed - s->speed;
        block_1 b = {s->across - s->clearance, s->across + s->clearance, 0};
        if (s->gap < 1) { /* alongside, so everything beyond it is out of reach too */
            b = s->across > car->body.across ? (block_1){b.low, DBL_MAX, 30}
                                             : (block_1){-DBL_MAX, b.high, 30};
        } else if (closing > 0.5 && s->gap < closing * WORRY_S + 10) {
            b.cost = 2 + 8 * (1 - s->gap / (closing * WORRY_S + 10));
        } else {
            continue;
        }
        blocks[count++] = b;
    }
    for (const sighting_1 *s = seen->hazards; s < seen->hazards + seen->hazard_count; s++)
        if (s->gap < 2 * speed)
            blocks[count++] = (block_1){s->across - s->clearance, s->across + s->clearance, 1.5};
    return count;
}

static double line_cost(const block_1 *blocks, uint32_t count, double across, double ideal,
                        double aim) {
    double cost = 0.15 * fabs(across - ideal) + 0.1 * fabs(across - aim);
    for (const block_1 *b = blocks; b < blocks + count; b++)
        cost += across > b->low && across < b->high ? b->cost : 0;
    return cost;
}

double line_choose_1(const entity *car, const perception_1 *seen, double ideal, double aim,
                     double speed) {
    double middle = (car->road.left + car->road.right) / 2, room = line_room(car, &car->road);
    double low = real_clamp(car->body.across - LINE_BAND_M, middle - room, middle + room);
    double high = real_clamp(car->body.across + LINE_BAND_M, middle - room, middle + room);
    block_1 blocks[PERCEPTION_MAX_SOLIDS + PERCEPTION_MAX_HAZARDS];
    uint32_t count = line_blocks(car, seen, speed, blocks);

    double best = real_clamp(ideal, low, high), least = line_cost(blocks, count, best, ideal, aim);
    if (least == line_cost(blocks, 0, best, ideal, aim))
        return best;
    for (int i = 0; i <= CANDIDATES; i++) {
        double across = i == CANDIDATES ? real_clamp(aim, low, high)
                                        : real_lerp(low, high, i * (1.0 / (CANDIDATES - 1)));
        double cost = line_cost(blocks, count, across, ideal, aim);
        best = cost < least ? across : best;
        least = real_min(least, cost);
    }
    return best;
}

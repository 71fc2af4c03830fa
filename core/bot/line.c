#include "core/bot/line.h"

#define ELBOW_WIDTHS 0.3
#define RUN_OFF_WIDTHS 3.0 /* how far it will leave the lane */
#define WORRY_S 3.0        /* something that is further off than this in time can wait */

/* Costs. The first two are for each width of the car. */
#define COST_OFF_IDEAL 0.25
#define COST_OF_CHANGE 0.2
#define COST_OF_HAZARD 1.5
#define COST_OFF_LANE 3.0
#define COST_OF_FOLLOWING 2.0
#define COST_OF_STOPPING 20.0
#define COST_OF_TOUCHING 40.0

/* Offsets that something takes up, and what driving there would cost. */
typedef struct block {
    offset_range taken;
    double cost;
    const sighting *standing; /* if it is worth leaving the lane for */
    bool beside;
} block;

typedef struct choice {
    const situation *own;
    double ideal, aim, per_width;
    offset_range lane, near_lane;
    uint32_t count;
    block blocks[PERCEPTION_MAX_SOLIDS + PERCEPTION_MAX_HAZARDS];
} choice;

/* `lane`, with as much of the run-off as lies inside the walls at `station`. */
static offset_range line_ground(const situation *own, offset_range lane,
                                const camber_station *station) {
    double left, right, most = RUN_OFF_WIDTHS * own->width;
    road_walls(&own->world->road, station, &left, &right);
    return (offset_range){lane.low - real_min(station->left - left, most),
                          lane.high + real_min(right - station->right, most)};
}

static void line_add_solid(choice *c, const sighting *s, double speed) {
    const situation *own = c->own;
    double elbow = ELBOW_WIDTHS * own->width + perception_slack(own), offset = own->place.offset;
    double closing = speed - s->speed, worry = closing * WORRY_S + own->length + 0.5 * fabs(speed);
    block b = {{s->taken.low - elbow, s->taken.high + elbow},
               .standing = s->speed < real_min(speed / 4, perception_creep(own) / 3) ? s : NULL};
    bool beside = fabs(s->offset - offset) > own->width / 4 + s->entity->hull.half_width / 2;
    if (beside && s->gap < own->length / 4 + real_max(own->speed - s->speed, 0) * own->response_s) {
        /* Everything beyond it is out of reach too. */
        b.taken = s->offset > offset ? (offset_range){b.taken.low, DBL_MAX}
                                     : (offset_range){-DBL_MAX, b.taken.high};
        b.cost = COST_OF_TOUCHING;
        b.beside = true;
    } else if (s->lead > 0 && closing > speed / 100 && s->gap < worry) {
        double loss = closing / real_max(speed, closing);
        b.cost = (COST_OF_FOLLOWING + COST_OF_STOPPING * loss * loss) * (1.2 - s->gap / worry);
    } else {
        return;
    }
    c->blocks[c->count++] = b;
}

typedef struct verdict {
    double offset, cost;
} verdict;

/* A block costs less at its very edge, so the widest gap wins where none is wide enough. */
static inline void line_try(const choice *c, double offset, double extra, verdict *best) {
    double moves =
        COST_OFF_IDEAL * fabs(offset - c->ideal) + COST_OF_CHANGE * fabs(offset - c->aim);
    double cost = extra + moves * c->per_width;
    if (cost >= best->cost)
        return;
    for (const block *b = c->blocks; b < c->blocks + c->count; b++) {
        double depth = -offset_range_beyond(b->taken, offset) * c->per_width;
        cost += b->cost * real_max(real_min(depth * (1 / ELBOW_WIDTHS), 1 + depth / 16), 0);
    }
    if (cost < best->cost)
        *best = (verdict){offset, cost};
}

/* What counts is the room where the thing stands. */
static void line_try_round(const choice *c, const sighting *standing, double offset,
                           verdict *best) {
    offset_range lane = perception_lane(c->own, standing->node, 0);
    offset_range ground = line_ground(c->own, lane, &standing->entity->road);
    offset = real_clamp(offset, ground.low, ground.high);
    double off = real_max(offset_range_beyond(lane, offset), offset_range_beyond(c->lane, offset)) *
                 c->per_width;
    line_try(c, offset, COST_OFF_LANE * real_clamp(off, 0, 1 + fabs(off) / 8), best);
}

static void line_try_edge(const choice *c, const block *b, double edge, verdict *best) {
    if (fabs(edge) == DBL_MAX)
        return;
    if (b->standing) {
        line_try_round(c, b->standing, edge, best);
        return;
    }
    /* Side by side, it uses the room that there is while that lasts. */
    offset_range lane = b->beside ? c->near_lane : c->lane;
    line_try(c, real_clamp(edge, lane.low, lane.high), 0, best);
}

double line_choose(const situation *own, const perception *seen, double ideal, double aim,
                   double speed) {
    choice c;
    c.own = own;
    c.lane = seen->lane;
    c.near_lane = seen->near_lane;
    c.ideal = real_clamp(ideal, c.lane.low, c.lane.high);
    c.aim = aim;
    c.per_width = 1 / own->width;
    c.count = 0;
    for (const sighting *s = seen->solids; s < seen->solids + seen->solid_count; s++)
        line_add_solid(&c, s, speed);
    double elbow = ELBOW_WIDTHS * own->width;
    for (const sighting *s = seen->hazards; s < seen->hazards + seen->hazard_count; s++)
        c.blocks[c.count++] =
            (block){{s->taken.low - elbow, s->taken.high + elbow}, .cost = COST_OF_HAZARD};

    verdict best = {c.ideal, DBL_MAX};
    line_try(&c, c.ideal, 0, &best);
    if (best.cost <= COST_OF_CHANGE * fabs(c.ideal - aim) * c.per_width)
        return c.ideal;
    line_try(&c, real_clamp(aim, c.lane.low, c.lane.high), 0, &best);
    for (const block *b = c.blocks; b < c.blocks + c.count; b++) {
        line_try_edge(&c, b, b->taken.low, &best);
        line_try_edge(&c, b, b->taken.high, &best);
    }
    return best.offset;
}

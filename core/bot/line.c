#include "core/bot/line.h"

#define ELBOW_WIDTHS 0.3
#define EDGE_WIDTHS 0.6    /* from the car's centre to an edge or a wall */
#define RUN_OFF_WIDTHS 3.0 /* how far it will leave the lane */
#define LANE_SIGHT_S 1.2
#define WORRY_S 3.0 /* something that is further off than this in time can wait */

/* Costs. The first two are for each width of the car. */
#define COST_OFF_IDEAL 0.25
#define COST_OF_CHANGE 0.2
#define COST_OF_HAZARD 1.5
#define COST_OFF_LANE 3.0
#define COST_OF_FOLLOWING 2.0
#define COST_OF_STOPPING 20.0
#define COST_OF_TOUCHING 40.0

enum { MAX_LANE_NODES = 32 };

typedef struct span {
    double low, high;
} span;

/* Offsets that something takes up, and what driving there would cost. */
typedef struct block {
    span taken;
    double cost;
    const sighting *standing; /* if it is worth leaving the lane for */
} block;

typedef struct choice {
    const situation *own;
    double ideal, aim, per_width;
    span lane;
    uint32_t count;
    block blocks[PERCEPTION_MAX_SOLIDS + PERCEPTION_MAX_HAZARDS];
} choice;

static span line_inside(const situation *own, span edges) {
    double middle = (edges.low + edges.high) / 2, margin = EDGE_WIDTHS * own->width;
    return (span){real_min(edges.low + margin, middle), real_max(edges.high - margin, middle)};
}

/* The offsets that stay on the lane for `reach` metres from a node. */
static span line_lane(const situation *own, uint32_t node, double reach) {
    if (!own->path)
        return line_inside(own, (span){own->car->road.left, own->car->road.right});
    span edges = {-DBL_MAX, DBL_MAX};
    for (int i = 0; i < MAX_LANE_NODES && reach >= 0; i++, node = path_next(own->path, node)) {
        const path_node *there = &own->path->nodes[node];
        edges = (span){real_max(edges.low, there->left), real_min(edges.high, there->right)};
        reach -= there->length;
    }
    return line_inside(own, edges);
}

/* `lane`, with as much of the run-off as lies inside the walls at `station`. */
static span line_ground(const situation *own, span lane, const camber_station *station) {
    double left, right, most = RUN_OFF_WIDTHS * own->width;
    road_walls(&own->world->road, station, &left, &right);
    return (span){lane.low - real_min(station->left - left, most),
                  lane.high + real_min(right - station->right, most)};
}

static void line_add_solid(choice *c, const sighting *s, double speed) {
    const situation *own = c->own;
    double elbow = ELBOW_WIDTHS * own->width, offset = own->place.offset;
    double closing = speed - s->speed, worry = closing * WORRY_S + own->length + 0.5 * fabs(speed);
    block b = {{s->low - elbow, s->high + elbow}, .standing = s->speed < speed / 4 ? s : NULL};
    bool beside = fabs(s->offset - offset) > (s->high - s->low) / 4;
    if (beside && s->gap < own->length / 4 + real_max(own->speed - s->speed, 0) * own->response_s) {
        /* Everything beyond it is out of reach too. */
        b.taken =
            s->offset > offset ? (span){b.taken.low, DBL_MAX} : (span){-DBL_MAX, b.taken.high};
        b.cost = COST_OF_TOUCHING;
    } else if (s->lead > 0 && closing > speed / 100 && s->gap < worry) {
        double loss = closing / real_max(speed, closing);
        b.cost = (COST_OF_FOLLOWING + COST_OF_STOPPING * loss * loss) * (1.2 - s->gap / worry);
    } else {
        return;
    }
    c->blocks[c->count++] = b;
}

static double line_beyond(span range, double offset) {
    return real_max(range.low - offset, offset - range.high);
}

/* A block costs less at its very edge, so the widest gap wins where none is wide enough. */
static double line_cost(const choice *c, double offset) {
    double cost =
        (COST_OFF_IDEAL * fabs(offset - c->ideal) + COST_OF_CHANGE * fabs(offset - c->aim)) *
        c->per_width;
    for (const block *b = c->blocks; b < c->blocks + c->count; b++) {
        double depth = -line_beyond(b->taken, offset) * c->per_width;
        cost += b->cost * real_min(real_max(depth, 0) * (1 / ELBOW_WIDTHS), 1 + fabs(depth) / 16);
    }
    return cost;
}

typedef struct verdict {
    double offset, cost;
} verdict;

static void line_try(const choice *c, double offset, double extra, verdict *best) {
    double cost = line_cost(c, offset) + extra;
    if (cost < best->cost)
        *best = (verdict){offset, cost};
}

/* What counts is the room where the thing stands. */
static void line_try_round(const choice *c, const sighting *standing, double offset,
                           verdict *best) {
    span lane = line_lane(c->own, standing->node, 0);
    span ground = line_ground(c->own, lane, &standing->entity->road);
    offset = real_clamp(offset, ground.low, ground.high);
    double off = real_max(line_beyond(lane, offset), line_beyond(c->lane, offset)) * c->per_width;
    line_try(c, offset, COST_OFF_LANE * real_clamp(off, 0, 1 + fabs(off) / 8), best);
}

static void line_try_edge(const choice *c, const block *b, double edge, verdict *best) {
    if (fabs(edge) == DBL_MAX)
        return;
    if (b->standing)
        line_try_round(c, b->standing, edge, best);
    else
        line_try(c, real_clamp(edge, c->lane.low, c->lane.high), 0, best);
}

double line_choose(const situation *own, const perception *seen, double ideal, double aim,
                   double speed) {
    choice c;
    c.own = own;
    c.lane = line_lane(own, own->place.node, LANE_SIGHT_S * fabs(own->speed) + own->length);
    c.ideal = real_clamp(ideal, c.lane.low, c.lane.high);
    c.aim = aim;
    c.per_width = 1 / own->width;
    c.count = 0;
    for (const sighting *s = seen->solids; s < seen->solids + seen->solid_count; s++)
        line_add_solid(&c, s, speed);
    double elbow = ELBOW_WIDTHS * own->width;
    for (const sighting *s = seen->hazards; s < seen->hazards + seen->hazard_count; s++)
        c.blocks[c.count++] = (block){{s->low - elbow, s->high + elbow}, .cost = COST_OF_HAZARD};

    bool clear = true;
    for (const block *b = c.blocks; b < c.blocks + c.count; b++)
        clear &= line_beyond(b->taken, c.ideal) >= 0;
    if (clear)
        return c.ideal;
    verdict best = {c.ideal, line_cost(&c, c.ideal)};
    for (const block *b = c.blocks; b < c.blocks + c.count; b++) {
        line_try_edge(&c, b, b->taken.low, &best);
        line_try_edge(&c, b, b->taken.high, &best);
    }
    return best.offset;
}

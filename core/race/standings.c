#include "core/race/standings.h"

#include "core/road/road.h"

#define ENDLESS_GOAL_M 1000.0
#define RUN_OUT_M 40.0 /* of an open track lie past its finish, to stop in */

double standings_goal(const camber_world *world, const race *props) {
    const road *way = &world->road;
    if (!way->track)
        return props->distance > 0 ? props->distance : ENDLESS_GOAL_M;
    if (way->loop > 0)
        return props->distance > 0 ? props->distance : (double)props->laps * way->loop;
    double room = way->length - props->state.line;
    double most = real_max(room - world->least_run_out, 0);
    return real_min(props->distance > 0 ? props->distance : room - real_min(RUN_OUT_M, room / 10),
                    most);
}

static bool standings_leads(const racer *a, const racer *b, bool by_score, bool on_tie) {
    if (a->rank != b->rank)
        return !b->rank || (a->rank && a->rank < b->rank);
    if (by_score && a->score != b->score)
        return a->score > b->score;
    if (a->out_tick != b->out_tick)
        return !a->out_tick || (b->out_tick && a->out_tick > b->out_tick);
    if (a->finished != b->finished)
        return a->finished;
    double margin = a->finished ? b->lap_began - a->lap_began : a->distance - b->distance;
    return margin > 0 || (margin == 0 && on_tie);
}

uint32_t standings_position(const camber_world *world, const racer *racers, uint32_t seat) {
    const entity *e = world->scene->score[0] ? standings_race(world) : NULL;
    bool by_score = e && ((const race *)entity_part(e, PART_RACE))->endless;
    uint32_t position = 1;
    for (uint32_t other = 0; other < world->seats; other++)
        position += racers[other].entered &&
                    standings_leads(&racers[other], &racers[seat], by_score, other < seat);
    return position;
}

/* A scrolling road brings the finish nearer, as it does for whoever leads. */
static double standings_finish_along(const camber_world *world, const entity *e, double goal) {
    const race *props = entity_part(e, PART_RACE);
    const racer *racers = world_annex(world, e, PART_RACE);
    double gone_by = 0;
    for (const racer *own = racers; own < racers + world->seats && world->road.scroll != 0; own++) {
        double own_gone_by = own->distance - (own->along - props->state.line);
        gone_by = own->entered && fabs(own_gone_by) > fabs(gone_by) ? own_gone_by : gone_by;
    }
    bool whole_laps = world->road.loop > 0 && props->distance == 0;
    return whole_laps ? 0 : road_normalise(&world->road, props->state.line + goal - gone_by);
}

bool camber_world_race(const camber_world *world, camber_race *out) {
    const entity *e = standings_race(world);
    if (!e)
        return false;
    const race *props = entity_part(e, PART_RACE);
    const race_state *state = &props->state;
    int64_t now = state->phase == CAMBER_RACE_OVER ? state->end_tick : world->state.tick;
    double goal = props->endless ? 0 : standings_goal(world, props);
    double laps =
        world->road.loop > 0 ? real_clamp(goal / world->road.loop - 1e-9, 0, UINT32_MAX - 1) : 0;
    *out = (camber_race){
        .phase = (camber_race_phase)state->phase,
        .seconds = state->phase == CAMBER_RACE_WAITING
                       ? 0 - props->countdown_seconds
                       : (double)(now - state->start_tick) / world->tick_rate,
        .laps = props->endless ? 0 : (uint32_t)laps + 1,
        .distance = goal,
        .start_along = state->line + 0.0,
        .finish_along =
            (props->endless ? state->line : standings_finish_along(world, e, goal)) + 0.0};
    return true;
}

bool camber_world_standing(const camber_world *world, uint32_t seat, camber_standing *standing) {
    const entity *e = standings_race(world);
    if (!e || seat >= world->seats)
        return false;
    const racer *racers = world_annex(world, e, PART_RACE), *own = &racers[seat];
    if (!own->entered)
        return false;
    *standing = (camber_standing){.position = standings_position(world, racers, seat),
                                  .laps = (uint32_t)own->laps,
                                  .distance = own->distance + 0.0,
                                  .last_lap_seconds = own->last_lap,
                                  .best_lap_seconds = own->best_lap,
                                  .finished = own->finished,
                                  .finish_seconds = own->finished ? own->lap_began : 0,
                                  .wrong_way = own->wrong_way,
                                  .score = own->score,
                                  .scored = own->scored,
                                  .eliminated = own->out_tick != 0};
    return true;
}

#include "core/race/race.h"

#include "core/race/standings.h"
#include "core/road/clear_road.h"
#include "core/road/grid_1.h"
#include "core/road/road.h"
#include "core/world/event.h"

#define STRAY_M 12.0 /* past the lane's edge, a car has left the track */
/* Off the lane, so has one that gains this many metres for each it drives. */
#define SHORT_CUT_GAIN 4
#define BACKWARD_M_S 2.0

/* The seat's record in the race, or NULL. It is kept up even while the race is switched off. */
static racer *race_racer(const camber_world *world, const entity *car) {
    const entity *e = world->rosters[PART_RACE][0];
    return e && world_is_seat(world, car) ? (racer *)world_annex(world, e, PART_RACE) + car->slot
                                          : NULL;
}

static race *race_props(const camber_world *world) {
    return entity_part(world->rosters[PART_RACE][0], PART_RACE);
}

static double race_seconds(const camber_world *world, const race_state *state) {
    return (double)(world->state.tick - state->start_tick) / world->tick_rate;
}

/* The racer's distance if it must reach the line of a closed track before its next lap counts. */
static double race_behind_line(const camber_world *world, const racer *own, const entity *car) {
    return (double)own->laps * world->road.loop +
           (car->body.along > 0 ? car->body.along - world->road.loop : 0);
}

/* Whoever comes late owes the whole distance. On an open track there is not that much left. */
void race_enter(camber_world *world, entity *car) {
    racer *own = race_racer(world, car);
    if (!own || standings_is_settled(own) || race_props(world)->state.ranked)
        return;
    const race_state *state = &race_props(world)->state;
    double past_line = car->body.along - state->line;
    if (world->road.track && world->road.loop == 0 && past_line > 0 && !race_props(world)->endless)
        return;
    *own = (racer){.entered = true,
                   .along = car->body.along,
                   .along_on_lane = car->body.along,
                   .lap_began = state->phase == CAMBER_RACE_RUNNING
                                    ? race_seconds(world, state) - world->dt
                                    : 0};
    if (world->road.loop > 0)
        own->distance = race_behind_line(world, own, car);
    else
        own->distance = state->phase == CAMBER_RACE_RUNNING ? real_min(past_line, 0) : past_line;
}

void race_leave(camber_world *world, const entity *car) {
    racer *own = race_racer(world, car);
    if (own && !standings_is_settled(own) && !race_props(world)->state.ranked)
        *own = (racer){0};
}

void race_note_jump(camber_world *world, const entity *car) {
    racer *own = race_racer(world, car);
    if (!own || !own->entered || own->finished)
        return;
    double loop = world->road.loop, jump = road_gap(&world->road, car->body.along - own->along);
    bool gains_on_a_lap = loop > 0 && jump > 0 && own->distance + jump > (double)own->laps * loop;
    own->distance = gains_on_a_lap ? race_behind_line(world, own, car) : own->distance + jump;
    own->along = own->along_on_lane = car->body.along;
}

static void race_put_back_1(camber_world *world, entity *car, double along) {
    grid_place_behind_1(world, car, along);
}

static void race_put_back(camber_world *world, entity *car, double along) {
    clear_road_find(world, car, along);
}

static const struct {
    void (*put_back)(camber_world *world, entity *car, double along);
    uint16_t since, until;
} race_marshals[] = {
    {race_put_back_1, .until = 1},
    {race_put_back, .since = 2},
};

/* The car's record, or NULL unless it is still racing. */
static racer *race_contender(const camber_world *world, const entity *car) {
    racer *own = race_racer(world, car);
    bool racing = own && own->entered && !standings_is_settled(own) && standings_race(world) &&
                  race_props(world)->state.phase != CAMBER_RACE_OVER;
    return racing ? own : NULL;
}

bool race_is_running_for(const camber_world *world, const entity *car) {
    return race_contender(world, car) && !race_props(world)->endless;
}

void race_note_warp(camber_world *world, const entity *car) {
    racer *own = race_racer(world, car);
    if (own && own->entered && !own->finished) {
        own->distance += road_gap(&world->road, car->body.along - own->along);
        own->along = car->body.along;
    }
}

void race_eliminate(camber_world *world, const entity *car) {
    racer *own = race_contender(world, car);
    if (own) {
        own->out_tick = world->state.tick;
        own->wrong_way = false;
    }
}

bool race_has_eliminated(const camber_world *world, const entity *car) {
    const racer *own = race_racer(world, car);
    return own && own->out_tick;
}

static void race_note_reset(camber_world *world, racer *own, const entity *car,
                            const char *reason) {
    if (own) {
        own->distance += road_gap(&world->road, car->body.along - own->along);
        own->along = own->along_on_lane = car->body.along;
    }
    EMIT(world, EVENT_CAR_RESET, ID(car), TEXT(reason));
}

void race_reset_car(camber_world *world, entity *car, const char *reason) {
    racer *own = race_contender(world, car);
    RULES_ROW(race_marshals, world->rules)
        ->put_back(world, car, own ? own->along_on_lane : car->body.along);
    race_note_reset(world, own, car, reason);
}

bool race_rescue_car(camber_world *world, entity *car, double setback_m) {
    racer *own = race_contender(world, car);
    double earned = own ? own->along_on_lane : car->body.along;
    entity_room room;
    entity *moved = memcpy(&room, car, car->size);
    clear_road_find(world, moved, earned - setback_m);
    bool on_the_grid =
        world->road.track && world->road.loop == 0 && moved->body.along <= world->start_line;
    if (!on_the_grid && road_gap(&world->road, moved->body.along - earned) > CLEAR_ROAD_TOUCH_M)
        return false;
    memcpy(car, moved, car->size);
    race_note_reset(world, own, car, "asked");
    return true;
}

const entity *race_last_driver(const camber_world *world, const entity *except) {
    const entity *last = NULL;
    double least = DBL_MAX;
    for (uint32_t seat = 0; seat < world->seats; seat++) {
        const entity *car = world_entity(world, seat);
        const racer *own = race_racer(world, car);
        double distance = own && own->entered ? own->distance : car->body.along;
        if (car != except && car->in_world && distance < least) {
            last = car;
            least = distance;
        }
    }
    return last;
}

static void race_count_from(const camber_world *world, race *props, int64_t tick) {
    props->state.phase = CAMBER_RACE_COUNTDOWN;
    props->state.start_tick = tick + world_ticks_in(world, props->countdown_seconds);
}

void race_open(camber_world *world) {
    if (!world->rosters[PART_RACE][0])
        return;
    race_props(world)->state.line = world->start_line;
    race_count_from(world, race_props(world), 0);
    for (uint32_t seat = 0; seat < world->seats; seat++)
        if (world_entity(world, seat)->identity.held)
            race_enter(world, world_entity(world, seat));
}

bool race_wait(camber_world *world) {
    const entity *e = standings_race(world);
    if (!e || race_props(world)->state.phase != CAMBER_RACE_COUNTDOWN)
        return false;
    race_props(world)->state.phase = CAMBER_RACE_WAITING;
    EMIT(world, EVENT_RACE_WAITING, ID(e));
    return true;
}

bool race_start(camber_world *world) {
    if (!standings_race(world) || race_props(world)->state.phase != CAMBER_RACE_WAITING)
        return false;
    race_count_from(world, race_props(world), world->state.tick - 1);
    return true;
}

bool race_holds_grid(const camber_world *world) {
    if (!standings_race(world))
        return false;
    const race_state *state = &race_props(world)->state;
    return state->phase == CAMBER_RACE_WAITING ||
           (state->phase == CAMBER_RACE_COUNTDOWN && world->state.tick <= state->start_tick);
}

static void race_count_down(camber_world *world, const entity *e, race_state *state) {
    int64_t left = state->start_tick - world->state.tick, rate = (int64_t)world->tick_rate;
    if (left > 0 && (left + 1) % rate == 0)
        EMIT(world, EVENT_RACE_COUNTDOWN, ID(e),
             NUMBER((left + 1) / rate)); /* NOLINT(bugprone-integer-division): exact */
    if (left > 0)
        return;
    if (left < -1) /* the race was switched off when its start came */
        state->start_tick = world->state.tick;
    state->phase = CAMBER_RACE_RUNNING;
    EMIT(world, EVENT_RACE_STARTED, ID(e));
}

static void race_watch_direction(camber_world *world, racer *own, const entity *car) {
    double speed = road_speed(&world->road, car);
    own->backward_ticks = speed < -BACKWARD_M_S ? own->backward_ticks + 1 : 0;
    if (own->wrong_way ? speed > BACKWARD_M_S : own->backward_ticks >= (int64_t)world->tick_rate) {
        own->wrong_way = !own->wrong_way;
        EMIT(world, EVENT_RACE_WRONG_WAY, ID(car), FLAG(own->wrong_way));
    }
}

static bool race_strayed(const road *way, const racer *own, const entity *car) {
    double gained = road_gap(way, car->body.along - own->along);
    double off = real_max(car->road.left - car->body.across, car->body.across - car->road.right);
    double driven = real_length(car->body.x - car->from.x, car->body.z - car->from.z);
    return off > STRAY_M || (off > car->hull.radius && gained > SHORT_CUT_GAIN * driven + 0.1);
}

/* Moves a racer on by this tick's progress. Returns true if that finishes its race. */
static bool race_progress(camber_world *world, const race *props, double goal, racer *own,
                          const entity *car) {
    const road *way = &world->road;
    double gained = road_gap(way, car->body.along - own->along) + way->scroll / world->tick_rate;
    own->distance += gained;
    own->along = car->body.along;
    if (!way->track || (car->body.across >= car->road.left && car->body.across <= car->road.right))
        own->along_on_lane = own->along;
    if (props->endless)
        return false;
    race_watch_direction(world, own, car);

    double line = way->loop > 0 ? real_min((double)(own->laps + 1) * way->loop, goal) : goal;
    if (own->distance < line)
        return false;
    double crossed = race_seconds(world, &props->state) -
                     world->dt * real_clamp((own->distance - line) / gained, 0, 1);
    if (way->loop == 0 ||
        line == (double)(own->laps + 1) * way->loop) { /* a distance can end mid-lap */
        own->last_lap = crossed - own->lap_began;
        own->best_lap = own->laps ? real_min(own->best_lap, own->last_lap) : own->last_lap;
        own->laps++;
        EMIT(world, EVENT_RACE_LAP, ID(car), NUMBER(own->laps), NUMBER(own->last_lap));
    }
    own->lap_began = crossed;
    own->finished = line == goal;
    return own->finished;
}

/* Why the race is over, or NULL. */
static const char *race_verdict(const camber_world *world, const race *props, const racer *racers) {
    double seconds = race_seconds(world, &props->state), winning = DBL_MAX;
    bool racing = false;
    for (const racer *own = racers; own < racers + world->seats; own++) {
        if (own->finished)
            winning = real_min(winning, own->lap_began);
        else if (!racing)
            racing = own->entered && !own->out_tick;
    }
    if (winning < DBL_MAX && !racing)
        return "finished";
    for (const racer *own = racers; !racing && own < racers + world->seats; own++)
        if (own->out_tick)
            return "eliminated";
    if (props->grace_seconds > 0 && seconds - props->grace_seconds >= winning)
        return "grace";
    return props->time_limit_seconds > 0 && seconds >= props->time_limit_seconds ? "timeLimit"
                                                                                 : NULL;
}

void race_end(camber_world *world, const char *reason) {
    race_state *state = &race_props(world)->state;
    state->phase = CAMBER_RACE_OVER;
    state->end_tick = world->state.tick;
    EMIT(world, EVENT_RACE_OVER, ID(standings_race(world)), TEXT(reason));
}

static bool race_run(camber_world *world, const entity *e, race *props) {
    racer *racers = world_annex(world, e, PART_RACE);
    order_item room[CAMBER_MAX_SEATS];
    order finishers = {.items = room, .capacity = CAMBER_MAX_SEATS};
    double goal = standings_goal(world, props);
    bool put_back = false;
    for (uint32_t seat = 0; seat < world->seats; seat++) {
        entity *car = world_entity(world, seat);
        racer *own = &racers[seat];
        if (!own->entered || own->finished || !car->in_world)
            continue;
        if (world->road.track && !props->endless && race_strayed(&world->road, own, car)) {
            race_reset_car(world, car, "strayed");
            put_back = true;
        } else if (race_progress(world, props, goal, own, car)) {
            order_add(&finishers, own->lap_began, seat);
        }
    }
    order_sort(&finishers);
    for (const order_item *next = room; next < room + finishers.count; next++) {
        entity *car = world_entity(world, next->id);
        car->identity.ghost = true;
        entity_seal(car, world->rules);
        EMIT(world, EVENT_RACE_FINISHED, ID(car),
             NUMBER(standings_position(world, racers, next->id)), NUMBER(next->key));
    }
    const char *verdict = race_verdict(world, props, racers);
    if (verdict)
        race_end(world, verdict);
    return put_back;
}

bool race_step(camber_world *world) {
    const entity *e = standings_race(world);
    if (!e)
        return false;
    race *props = entity_part(e, PART_RACE);
    if (props->state.phase == CAMBER_RACE_COUNTDOWN)
        race_count_down(world, e, &props->state);
    return props->state.phase == CAMBER_RACE_RUNNING &&
           world->state.tick > props->state.start_tick && race_run(world, e, props);
}

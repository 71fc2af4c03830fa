/* Bots for seats: the built-in driver, giving inputs from outside the step as a person would. */
#include "core/bot/pilot_1.h"
#include "core/race/standings.h"

/* What camber_bot.memory holds. All are plain numbers, so that callers may store and send them. */
enum { BOT_LANE, BOT_AIM, BOT_SPEED, BOT_TROUBLE, BOT_BIRTH, BOT_TICK };

static bool bot_on_grid(const camber_world *world) {
    const entity *e = standings_race(world);
    const race_state *state = e ? &((race *)entity_part(e, PART_RACE))->state : NULL;
    return state &&
           (state->phase == CAMBER_RACE_WAITING ||
            (state->phase == CAMBER_RACE_COUNTDOWN && world->state.tick < state->start_tick));
}

camber_input camber_bot_drive(camber_bot *bot, const camber_world *world, uint32_t seat) {
    static const driver racer_by_default = {.enabled = true, .style = STYLE_RACE, .skill = 0.8};
    const entity *car = seat < world->seats ? world_entity(world, seat) : NULL;
    if (!car || !entity_runs(car, PART_CAR_DRIVE) || bot_on_grid(world))
        return (camber_input){0};

    double *kept = bot->memory, birth = (double)car->identity.birth,
           tick = (double)world->state.tick;
    bool fresh = kept[BOT_BIRTH] != birth || kept[BOT_TICK] > tick;
    pilot_memory memory = {.lane = car->body.across, .aim = car->body.across};
    if (!fresh)
        memory = (pilot_memory){kept[BOT_LANE], kept[BOT_AIM], kept[BOT_SPEED],
                                (int64_t)real_clamp(kept[BOT_TROUBLE], -1e6, 1e6)};
    pilot_orders orders = {.driver = entity_runs(car, PART_DRIVER) ? entity_part(car, PART_DRIVER)
                                                                   : &racer_by_default,
                           .plan_now = fresh || kept[BOT_TICK] + 1 != tick,
                           .gentle = true};
    controls asked;
    pilot_drive_1(world, car, &orders, &memory, &asked);
    kept[BOT_LANE] = memory.lane;
    kept[BOT_AIM] = memory.aim;
    kept[BOT_SPEED] = memory.speed;
    kept[BOT_TROUBLE] = (double)memory.trouble;
    kept[BOT_BIRTH] = birth;
    kept[BOT_TICK] = tick;
    return camber_input_of(asked.throttle, asked.brake, asked.steer);
}

/* Bots for seats: the built-in driver, giving inputs from outside the step as a person would. */
#include "core/bot/pilot.h"
#include "core/bot/pilot_1.h"
#include "core/game/bot_handler.h"
#include "core/race/standings.h"

/* What camber_bot.memory holds. All are plain numbers, so that callers may store and send them. */
enum { BOT_LANE, BOT_AIM, BOT_SPEED, BOT_TROUBLE, BOT_BIRTH, BOT_TICK, BOT_INPUT };

static bool bot_on_grid(const camber_world *world) {
    const entity *e = standings_race(world);
    const race_state *state = e ? &((race *)entity_part(e, PART_RACE))->state : NULL;
    return state &&
           (state->phase == CAMBER_RACE_WAITING ||
            (state->phase == CAMBER_RACE_COUNTDOWN && world->state.tick < state->start_tick));
}

static controls bot_ask_1(const camber_world *world, const entity *car, const driver *who,
                          bool afresh, pilot_memory *memory) {
    controls asked;
    pilot_drive_1(world, car, &(pilot_orders){who, .plan_now = afresh, .gentle = true}, memory,
                  &asked);
    return asked;
}

static const struct bot_pilot {
    controls (*ask)(const camber_world *world, const entity *car, const driver *who, bool afresh,
                    pilot_memory *memory);
    bool holds; /* its input, until it is due */
    uint16_t since, until;
} bot_pilots[] = {
    {bot_ask_1, .until = 1},
    {pilot_drive, .holds = true, .since = 2},
};

static const struct bot_pilot *bot_pilot_of(const camber_world *world) {
    const struct bot_pilot *pilot = bot_pilots;
    while (!IN_RULES(pilot, world->rules))
        pilot++;
    return pilot;
}

/* The axes are an input's first bytes, and a bot presses no button. */
#define BOT_INPUT_LIMIT 0x1p48 /* its channels fill the first six bytes */

static double bot_pack(camber_input input) {
    int64_t bits;
    _Static_assert(sizeof input == sizeof bits, "an input is one word");
    memcpy(&bits, &input, sizeof bits);
    return (double)bits;
}

static camber_input bot_unpack(double number) {
    int64_t bits = (int64_t)real_clamp(number, 0, BOT_INPUT_LIMIT - 1);
    camber_input input;
    memcpy(&input, &bits, sizeof input);
    return input;
}

static __attribute__((noinline)) void bot_think(double *kept, const camber_world *world,
                                                const entity *car,
                                                const camber_listener *listener) {
    static const driver racer_by_default = {.enabled = true, .style = STYLE_RACE, .skill = 0.8};
    kept[BOT_INPUT] = 0;
    if (bot_on_grid(world))
        return;
    double birth = (double)car->identity.birth, tick = (double)world->state.tick;
    bool fresh = kept[BOT_BIRTH] != birth || kept[BOT_TICK] > tick;
    pilot_memory memory = {.lane = car->body.across, .aim = car->body.across};
    if (!fresh)
        memory = (pilot_memory){kept[BOT_LANE], kept[BOT_AIM], kept[BOT_SPEED],
                                (int64_t)real_clamp(kept[BOT_TROUBLE], -1e6, 1e6)};
    const driver *who =
        entity_runs(car, PART_DRIVER) ? entity_part(car, PART_DRIVER) : &racer_by_default;
    controls asked =
        bot_pilot_of(world)->ask(world, car, who, fresh || kept[BOT_TICK] + 1 != tick, &memory);
    kept[BOT_LANE] = memory.lane;
    kept[BOT_AIM] = memory.aim;
    kept[BOT_SPEED] = memory.speed;
    kept[BOT_TROUBLE] = (double)memory.trouble;
    kept[BOT_BIRTH] = birth;
    kept[BOT_TICK] = tick;
    camber_input input = camber_input_of(asked.throttle, asked.brake, asked.steer);
    if (world->scene->script)
        bot_handler_run(world, car, &input, listener);
    kept[BOT_INPUT] = bot_pack(input);
}

camber_input camber_bot_drive_heard(camber_bot *bot, const camber_world *world, uint32_t seat,
                                    const camber_listener *listener) {
    const entity *car = seat < world->seats ? world_entity(world, seat) : NULL;
    if (!car || !entity_runs(car, PART_CAR_DRIVE))
        return (camber_input){0};
    double *kept = bot->memory, tick = (double)world->state.tick;
    if (pilot_is_due(world, car) || kept[BOT_TICK] + 1 != tick ||
        kept[BOT_BIRTH] != (double)car->identity.birth || !bot_pilot_of(world)->holds)
        bot_think(kept, world, car, listener);
    else
        kept[BOT_TICK] = tick;
    return bot_unpack(kept[BOT_INPUT]);
}

camber_input camber_bot_drive(camber_bot *bot, const camber_world *world, uint32_t seat) {
    return camber_bot_drive_heard(bot, world, seat, NULL);
}

/* One tick: the table of its systems, in their order. */
#include "core/bot/drivers.h"
#include "core/car/contact.h"
#include "core/car/contact_1.h"
#include "core/car/draft.h"
#include "core/car/flight.h"
#include "core/car/motion.h"
#include "core/command/buttons.h"
#include "core/command/command.h"
#include "core/command/frame.h"
#include "core/game/handlers.h"
#include "core/projectile/projectile.h"
#include "core/race/idle.h"
#include "core/race/legs.h"
#include "core/race/race.h"
#include "core/race/scores.h"
#include "core/road/scatter.h"
#include "core/road/treadmill.h"
#include "core/surface/patch.h"
#include "core/surface/trigger.h"
#include "core/traffic/spawner.h"
#include "core/world/effects.h"
#include "core/world/roster.h"

static void step_after_commands(camber_world *world) {
    if (world->handling_stale)
        patch_derive_handling(world);
    world->handling_stale = false;
    roster_sort_ahead(world);
}

static void step_commands(camber_world *world) {
    const camber_frame *frame = world->frame;
    world->last_tuning = 0;
    if (!frame->commands.size)
        return;
    CAMBER_EACH (item, camber_frame_commands(frame))
        if (command_apply(world, item.value, frame_rules(frame)) &&
            command_tunes(world->scene, item.value))
            world->last_tuning = (uint32_t)item.index + 1;
    step_after_commands(world);
}

static void step_hold_grid(camber_world *world) {
    world->grid_held = race_holds_grid(world);
}

static void step_drivers(camber_world *world) {
    drivers_step(world);
    if (world->any_effect)
        effects_lock_controls(world);
}

static void step_shots_and_effects(camber_world *world) {
    if (world->rosters[PART_PROJECTILE][0])
        projectile_step(world);
    world->cars_have_moved = true;
    if (world->any_effect)
        effects_expire(world);
}

static void step_surfaces(camber_world *world) {
    if (!world->cars_in_order)
        roster_sort_cars(world);
    world->cars_in_order = false;
    trigger_step(world);
    patch_step(world);
    patch_derive_handling(world);
}

static void step_race(camber_world *world) {
    if (race_step(world)) /* it has put a car back on the track */
        step_surfaces(world);
}

static void step_game_begins(camber_world *world) {
    if (world->scene->script && game_begin_tick(world)) {
        step_after_commands(world);
        step_hold_grid(world);
    }
}

/* Brings the road and the surfaces up to date with commands that came after their turn. */
static void step_after_late_commands(camber_world *world) {
    treadmill_catch_up(world);
    scatter_step(world);
    roster_sort_cars(world);
    patch_step(world);
    patch_derive_handling(world);
    world->handling_stale = false;
}

static void step_game_ends(camber_world *world) {
    if (world->scene->script)
        for (bool changed = game_end_tick(world); changed; changed = game_handle_late_events(world))
            step_after_late_commands(world);
}

static void step_collect_shots(camber_world *world) {
    if (world->rosters[PART_PROJECTILE][0] && projectile_collect(world)) {
        do
            step_after_late_commands(world);
        while (game_handle_late_events(world));
    }
}

/* A system whose behaviour changes keeps its code, and its row gets `until`. The new code has a row
 * of its own, with `since`. So no system asks which rules it runs under. */
static const struct step_system {
    void (*run)(camber_world *world);
    uint16_t since, until;
} step_systems[] = {
    {.run = step_commands},
    {.run = step_hold_grid},
    {.run = buttons_step, .since = 2},
    {.run = step_game_begins, .since = 2},
    {.run = drivers_step_1, .until = 1},
    {.run = step_drivers, .since = 2},
    {.run = draft_step, .since = 2},
    {.run = flight_prepare, .since = 2},
    {.run = motion_step},
    {.run = legs_step, .since = 2},
    {.run = flight_step, .since = 2},
    {.run = contact_step_1, .until = 1},
    {.run = contact_step, .since = 2},
    {.run = motion_attach},
    {.run = treadmill_step},
    {.run = scatter_step},
    {.run = spawner_step},
    {.run = step_shots_and_effects, .since = 2},
    {.run = step_surfaces},
    {.run = step_race},
    {.run = idle_step, .since = 2},
    {.run = step_game_ends, .since = 2},
    {.run = step_collect_shots, .since = 2},
    {.run = scores_step, .since = 2},
    {.run = roster_sort_ahead},
};

void camber_world_step(camber_world *world, const camber_frame *frame,
                       const camber_listener *listener) {
    world->frame = frame;
    world->listener = listener && listener->hear ? listener : NULL;
    world->wanted = world->listener ? ~(event_set)0 : world->own_events;
    world->state.tick++;
    world->cars_have_moved = world->scene_changed = false;
#pragma GCC unroll 32 /* into direct calls */
    for (size_t i = 0; i < COUNT_OF(step_systems); i++)
        if (IN_RULES(&step_systems[i], world->rules))
            step_systems[i].run(world);
    world->frame = NULL;
    world->listener = NULL;
    world->wanted = 0;
}

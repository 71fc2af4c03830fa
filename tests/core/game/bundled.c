#include "core/math/real.h"
#include "tests/core/rig.h"
#include "tests/support/allocation.h"

enum { SEATS = 6, TICKS = 1500 };

static const char *const games[] = {"karts", "combat"};

/* The frame of the next tick, as bots choose it. Returns whether any holds a button. */
static bool think(rig *r) {
    bool pressed = false;
    for (uint32_t seat = 0; seat < SEATS; seat++) {
        r->frame.inputs[seat] = camber_bot_drive(&r->bots[seat], r->world, seat);
        pressed |= r->frame.inputs[seat].buttons != 0;
    }
    return pressed;
}

TEST(rolling_back_from_wrong_buttons_at_every_tick_changes_no_hash_and_allocates_nothing) {
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        RIG(steady, SEATS, "%s", games[i]);
        RIG(rolled, SEATS, "%s", games[i]);
        camber_world *before = camber_world_clone(rolled.world);
        size_t allocations = allocation_count();
        int presses = 0, astray = 0;
        for (int tick = 0; tick < TICKS; tick++) {
            presses += think(&steady);
            camber_world_step(steady.world, &steady.frame, NULL);
            for (uint32_t seat = 0; seat < SEATS; seat++) {
                rolled.frame.inputs[seat] = steady.frame.inputs[seat];
                rolled.frame.inputs[seat].buttons ^= 3;
            }
            camber_world_copy(before, rolled.world);
            camber_world_step(rolled.world, &rolled.frame, NULL);
            astray += camber_world_hash(rolled.world) != camber_world_hash(steady.world);
            camber_world_copy(rolled.world, before);
            camber_world_step(rolled.world, &steady.frame, NULL);
            if (camber_world_hash(rolled.world) != camber_world_hash(steady.world))
                ck_abort_msg("%s parts at tick %d", games[i], tick + 1);
        }
        ck_assert_uint_eq(allocation_count(), allocations);
        ck_assert_msg(presses > 10 && astray > TICKS / 2, "%d, %d", presses, astray);
        camber_world_destroy(before);
    }
}

#include "core/world/event.h"
#include "tests/core/rig.h"

typedef struct heard {
    camber_buffer bodies[EVENT_COUNT];
} heard;

static void keep(void *context, const camber_event *event) {
    camber_put(&((heard *)context)->bodies[event->code], NULL, event->body);
}

/* `own` is what the world itself wants. Returns the hash. */
static uint64_t drive_highway(event_set own, heard *inside, heard *outside) {
    RIG_SEEDED(r, 5, 3, "highway");
    r.world->own_events = own;
    r.world->own_listener = (camber_listener){keep, inside};
    fixture_command(&r.frame, "{'command': 'game.emit', 'name': 'go'}");
    for (int tick = 0; tick < 2400; tick++) {
        for (uint32_t seat = 0; seat < 3; seat++)
            r.frame.inputs[seat] = camber_bot_drive(&r.bots[seat], r.world, seat);
        camber_world_step(r.world, &r.frame, outside ? &(camber_listener){keep, outside} : NULL);
        camber_frame_clear_commands(&r.frame);
    }
    return camber_world_hash(r.world);
}

TEST(the_world_hears_just_the_events_that_it_wants_with_no_listener_as_one_would) {
    heard all = {0};
    uint64_t hash = drive_highway(0, NULL, &all);
    size_t kinds = 0;
    for (event_id id = 0; id < EVENT_COUNT; id++) {
        if (!all.bodies[id].size)
            continue;
        kinds++;
        heard own = {0};
        ck_assert_uint_eq(drive_highway(EVENT_BIT(id), &own, NULL), hash);
        for (event_id other = 0; other < EVENT_COUNT; other++)
            ck_assert_uint_eq(own.bodies[other].size, other == id ? all.bodies[id].size : 0);
        ck_assert(memcmp(own.bodies[id].data, all.bodies[id].data, all.bodies[id].size) == 0);
        camber_buffer_free(&own.bodies[id]);
        camber_buffer_free(&all.bodies[id]);
    }
    ck_assert_uint_ge(kinds, 12);
}

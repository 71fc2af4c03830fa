#include "replays/search/random_command.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

enum { MAX_COMMANDS = 128 };

static void hear_refusal(void *refused, const camber_event *event) {
    *(bool *)refused |= strcmp(event->type, "command.refused") == 0;
}

TEST(every_command_in_the_catalogue_is_drawn_in_a_form_that_applies) {
    static const char *const scenes[] = {"highway", "circuit", "skidpad"};
    camber_buffer catalogue = {0};
    camber_catalogue(&catalogue);
    camber_value commands = camber_get(camber_value_in(&catalogue), "commands");
    random_commands source = {.stream = 1, .catalogue = camber_value_in(&catalogue)};
    bool applied[MAX_COMMANDS] = {0};
    camber_frame frame = {0};
    for (uint64_t seed = 0; seed < 120; seed++) {
        camber_world *world = fixture_world(seed, 2, "%s", scenes[seed % 3]);
        camber_frame_clear_commands(&frame);
        while (seed % 2 && camber_world_tick(world) < 200) /* past the countdown */
            camber_world_step(world, &frame, NULL);
        for (int tick = 0; tick < 100; tick++) {
            bool refused = false;
            camber_value command = random_command_next(&source, world);
            camber_frame_clear_commands(&frame);
            refused = !camber_frame_add(&frame, command, NULL);
            camber_world_step(world, &frame, &(camber_listener){hear_refusal, &refused});
            CAMBER_EACH (known, commands)
                applied[known.index] |=
                    !refused && !strcmp(known.key, camber_text(camber_get(command, "command")));
        }
        camber_world_destroy(world);
    }
    CAMBER_EACH (known, commands)
        ck_assert_msg(applied[known.index], "%s never applied", known.key);
    camber_frame_free(&frame);
    random_commands_free(&source);
    camber_buffer_free(&catalogue);
}

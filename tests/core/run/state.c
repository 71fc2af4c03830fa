#include "core/command/input.h"
#include "core/component/component.h"
#include "core/data/envelope.h"
#include "core/math/random.h"
#include "tests/core/rig.h"
#include "tests/support/allocation.h"

static const char *const bundled[] = {"highway", "classic", "skidpad", "circuit",
                                      "sled",    "karts",   "combat"};

static void scramble(camber_frame *frame, uint64_t *stream, uint32_t seats) {
    for (uint32_t seat = 0; seat < seats; seat++) {
        double throttle = random_between(stream, -0.3, 2),
               steer = random_between(stream, -0.4, 0.4);
        frame->inputs[seat] = camber_input_of(throttle, random_below(stream, 9) == 0, steer);
    }
}

static camber_world *through_bytes(const camber_world *world) {
    camber_buffer saved = {0};
    camber_error error;
    camber_world_save(world, true, &saved);
    camber_world *restored = camber_world_restore(NULL, saved.data, saved.size, &error);
    ck_assert_msg(restored, "%s", error.message);
    camber_buffer_free(&saved);
    return restored;
}

TEST(a_world_saved_and_restored_at_random_ticks_equals_one_never_interrupted) {
    uint64_t stream = 4;
    for (size_t i = 0; i < COUNT_OF(bundled); i++) {
        RIG_SEEDED(steady, i, 5, "%s", bundled[i]);
        RIG_SEEDED(broken, i, 5, "%s", bundled[i]);
        steady.bot_count = broken.bot_count = 2;
        for (int round = 0; round < 40; round++) {
            int ticks = 1 + (int)random_below(&stream, 90);
            scramble(&steady.frame, &stream, 5);
            ck_assert(camber_frame_copy(&broken.frame, &steady.frame));
            rig_run(&steady, ticks);
            rig_run(&broken, ticks);
            camber_world *old = broken.world;
            broken.world = round % 4 ? through_bytes(old) : camber_world_clone(old);
            camber_world_destroy(old);
        }
        ck_assert_uint_eq(camber_world_hash(broken.world), camber_world_hash(steady.world));
        ck_assert(broken.events.size == steady.events.size &&
                  memcmp(broken.events.data, steady.events.data, steady.events.size) == 0);
    }
}

TEST(stepping_hashing_copying_and_bots_allocate_nothing) {
    for (size_t i = 0; i < COUNT_OF(bundled); i++) {
        RIG(r, 8, "%s", bundled[i]);
        camber_world *copy = camber_world_clone(r.world);
        fixture_command(
            &r.frame,
            "{'command': 'entity.add', 'entityId': 'Extra', 'components': {'CarDrive': {}}}");
        size_t before = allocation_count();
        for (int tick = 0; tick < 1200; tick++) {
            for (uint32_t seat = 0; seat < 8; seat++)
                r.frame.inputs[seat] = camber_bot_drive(&r.bots[seat], r.world, seat);
            camber_world_step(r.world, &r.frame, NULL);
        }
        ck_assert(camber_world_copy(copy, r.world) &&
                  camber_world_hash(copy) == camber_world_hash(r.world));
        ck_assert_uint_eq(allocation_count(), before);
        camber_world_destroy(copy);
    }
}

TEST(listening_and_the_reserve_change_no_hash) {
    const char *scene =
        "{" CAR
        ", 'Road': {'components': {'Rules': {'reserve': %d}, 'RoadTreadmill': {}, 'RoadScatter': "
        "{'pool': 'Oil'}, 'RoadSpawner': {'enemyChance': 0}}}, 'Oil': {'components': {'Pool': {}, "
        "'SurfacePatch': {}}}, 'traffic': {'components': {'Pool': {}, 'CarDrive': {}}}}";
    RIG(heard, 1, scene, 0);
    RIG(unheard, 1, scene, 99);
    rig_run(&heard, 2000);
    for (int tick = 0; tick < 2000; tick++)
        camber_world_step(unheard.world, &unheard.frame, NULL);
    ck_assert_uint_gt(rig_events(&heard, "surfacePatch.entered"), 0);
    ck_assert_uint_eq(camber_world_hash(heard.world), camber_world_hash(unheard.world));
}

TEST(a_state_from_another_scene_or_later_rules_is_refused_by_name) {
    RIG(r, 1, "highway");
    camber_scene *other = fixture_scene("classic");
    camber_buffer saved = {0};
    camber_error error;
    camber_world_save(r.world, false, &saved);
    ck_assert(!camber_world_restore(other, saved.data, saved.size, &error) &&
              error.status == CAMBER_MISMATCH);
    ck_assert(!camber_world_restore(NULL, saved.data, saved.size, &error) &&
              error.status == CAMBER_MISMATCH);
    ck_assert(!camber_world_restore(other, saved.data, saved.size - 1, &error) &&
              error.status == CAMBER_DAMAGED);
    saved.data[5] = CAMBER_RULES + 1;
    saved.size -= 8;
    envelope_end(&saved, 0);
    ck_assert(!camber_world_restore(other, saved.data, saved.size, &error) &&
              error.status == CAMBER_TOO_NEW);
    camber_scene_release(other);
    camber_buffer_free(&saved);
}

/* Only what is kept for renderers may change unnoticed, so what is accepted has the same hash. */
TEST(any_changed_byte_under_a_fresh_checksum_is_refused_or_harmless) {
    RIG(r, 2, "highway");
    r.bot_count = 2;
    rig_run(&r, 300);
    camber_buffer saved = {0};
    camber_world_save(r.world, false, &saved);
    size_t refused = 0, size = saved.size - 8;
    uint64_t stream = 5;
    for (size_t at = 5; at < size; at++) {
        uint8_t flip = (uint8_t)(1 << random_below(&stream, 8));
        saved.data[at] ^= flip;
        saved.size = size;
        envelope_end(&saved, 0);
        camber_world *world =
            camber_world_restore(camber_world_scene(r.world), saved.data, saved.size, NULL);
        if (world && camber_world_hash(world) != camber_world_hash(r.world))
            ck_abort_msg("byte %zu changed the world unnoticed", at);
        refused += !world;
        camber_world_destroy(world);
        saved.data[at] ^= flip;
    }
    ck_assert_uint_gt(refused, size * 8 / 10);
    camber_buffer_free(&saved);
}

TEST(frames_survive_their_binary_form_and_a_cut_one_is_refused) {
    camber_frame sent = {0}, got = {0};
    camber_buffer bytes = {0};
    uint64_t stream = 6;
    for (int i = 0; i < 300; i++) {
        camber_input previous[7];
        memcpy(previous, sent.inputs, sizeof previous);
        input_layout layout = input_layout_under(CAMBER_RULES);
        for (size_t at = 0; at < 7 * layout.count; at++) {
            camber_input *input = &sent.inputs[at / layout.count];
            uint32_t change = random_below(&stream, i % 2 ? 13 : 256) - 6;
            input_set_byte(input, &layout, at % layout.count,
                           (uint8_t)(input_byte(input, &layout, at % layout.count) + change));
        }
        camber_frame_clear_commands(&sent);
        if (i % 5 == 0)
            ck_assert(camber_frame_add_seat(&sent, "Car", true, NULL));
        camber_buffer_clear(&bytes);
        camber_frame_encode(&sent, previous, 7, &bytes);
        ck_assert_uint_eq(camber_frame_decode(&got, 7, bytes.data, bytes.size - 1, NULL), 0);
        memcpy(got.inputs, previous, sizeof previous);
        ck_assert_uint_eq(camber_frame_decode(&got, 7, bytes.data, bytes.size, NULL), bytes.size);
        ck_assert_mem_eq(got.inputs, sent.inputs, sizeof sent.inputs);
        ck_assert_uint_eq(camber_count(camber_frame_commands(&got)), i % 5 == 0);
    }
    camber_frame_free(&sent);
    camber_frame_free(&got);
    camber_buffer_free(&bytes);
}

TEST(a_frames_bits_are_as_documented) {
    camber_frame frame = {.inputs = {{.throttle = 127, .steer = -1}}};
    camber_buffer bytes = {0};
    camber_frame_encode(&frame, NULL, 1, &bytes);
    /* Lowest first: 0, then 1 1 11111110, 0, 1 0 110. */
    ck_assert(bytes.size == 3 && memcmp(bytes.data, "\xfe\xd3\x00", 3) == 0);
    camber_buffer_free(&bytes);
}

static size_t size_of(const field *row) {
    const size_t sizes[] = {[FIELD_TEXT] = sizeof(field_text),
                            [FIELD_VECTOR] = sizeof(vec3),
                            [FIELD_PAIR] = sizeof(vec2),
                            [FIELD_COLOR] = sizeof(field_color)};
    return row->type < FIELD_TEXT ? 8 : sizes[row->type];
}

TEST(every_parts_rows_cover_its_props_and_its_state_in_order) {
    for (const component *kind = components; kind < components + PART_COUNT; kind++) {
        size_t covered = 0, end = 0;
        FIELD_EACH (row, kind->props, CAMBER_RULES) {
            covered += size_of(row);
            end = row->offset + size_of(row) > end ? row->offset + size_of(row) : end;
        }
        ck_assert_msg(covered == end && (!kind->state || end == kind->state_offset),
                      "%s has a prop with no row", kind->name);
        const field_table *tables[] = {kind->state, kind->seat_state};
        for (size_t t = 0; t < 2; t++)
            for (size_t i = 0; tables[t] && i < tables[t]->count; i++)
                ck_assert_uint_eq(tables[t]->rows[i].offset, 8 * i);
    }
}

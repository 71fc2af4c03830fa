#include "proto/snapshot/snapshot.h"

#include "proto/pack/pack.h"
#include "server/load/scenes.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static camber_value snapshot_of(const camber_world *world, snapshot_view view) {
    camber_buffer out = {0};
    snapshot_write(world, &view, &out);
    camber_value kept = fixture_value("%s", fixture_text(camber_value_in(&out)));
    camber_buffer_free(&out);
    return kept;
}

static void drive(camber_world *world, int ticks, event_log *events) {
    camber_frame frame = {0};
    camber_bot bots[CAMBER_MAX_SEATS] = {0};
    camber_listener listener = event_log_listener(events);
    while (ticks--) {
        for (uint32_t seat = 0; seat < camber_world_seats(world); seat++)
            frame.inputs[seat] = camber_bot_drive(&bots[seat], world, seat);
        camber_world_step(world, &frame, &listener);
    }
}

TEST(each_role_has_its_list_and_its_keys) {
    camber_world *world = fixture_world(
        0, 0,
        "{'Car': {'tags': ['player'], 'components': {'MeshPrimitive': {'position': [0, 0.5, 0]},"
        "         'CarDrive': {'maxSpeed': 26}}},"
        " 'Slick': {'components': {'MeshPrimitive': {'position': [0, 0.03, 40]},"
        "           'SurfacePatch': {'surface': 'oil', 'shape': 'disc', 'radius': 6}}},"
        " 'Verge': {'components': {'MeshPrimitive': {'position': [12, 0, 0], 'rotation': 0.5},"
        "           'SurfacePatch': {'surface': 'gravel', 'shape': 'box', 'halfWidth': 3,"
        "                            'halfDepth': 9, 'enabled': false}}},"
        " 'Rock': {'components': {'MeshPrimitive': {'position': [-200, 0, 70000]},"
        "          'Obstacle': {'halfWidth': 1, 'halfDepth': 2}}},"
        " 'Coin': {'components': {'MeshPrimitive': {'position': [5, 0, 90]},"
        "          'Trigger': {'shape': 'disc', 'radius': 2}}}}");
    camber_value snapshot = snapshot_of(world, (snapshot_view){.extra = fixture_value("{'k': 1}")});
    camber_value wanted = fixture_value(
        "{'type': 'snapshot', 'tick': 0, 'hash': '%016llx',"
        " 'cars': [{'id': 'Car', 'kind': 'driver', 'x': 0, 'y': 0.5, 'z': 0, 'yaw': 0, 'vx': 0,"
        "   'vz': 0, 'speed': 0, 'handling': {'grip': 0.85, 'maxSpeed': 26, 'acceleration': 14,"
        "   'braking': 28, 'steerRate': 1.8, 'drag': 0.25}, 'yawRate': 0, 'airborne': false, "
        "'lift': 0}],"
        " 'slabs': [],"
        " 'patches': [{'id': 'Slick', 'surface': 'oil', 'shape': 'disc', 'x': 0, 'y': 0.03,"
        "   'z': 40, 'yaw': 0, 'radius': 6, 'enabled': true},"
        "  {'id': 'Verge', 'surface': 'gravel', 'shape': 'box', 'x': 12, 'y': 0, 'z': 0,"
        "   'yaw': 0.5, 'halfWidth': 3, 'halfDepth': 9, 'enabled': false}],"
        " 'obstacles': [{'id': 'Rock', 'x': -200, 'y': 0, 'z': 70000, 'yaw': 0, 'halfWidth': 1,"
        "   'halfDepth': 2}],"
        " 'triggers': [{'id': 'Coin', 'shape': 'disc', 'x': 5, 'y': 0, 'z': 90, 'yaw': 0,"
        "   'radius': 2, 'armed': true}],"
        " 'props': [], 'events': [], 'k': 1}",
        (unsigned long long)camber_world_hash(world));
    ck_assert_str_eq(fixture_text(snapshot), fixture_text(wanted));
    camber_world_destroy(world);
}

TEST(msgpack_says_the_same_as_the_value_and_allocates_nothing) {
    event_log events = {0};
    camber_buffer value = {0}, packed = {0}, unpacked = {0};
    const snapshot_view view = {
        .seat = CAMBER_EVERY_SEAT,
        .events = &events,
        .extra = fixture_value("{'a key that is too long for a fixstr to hold': [1]}")};
    for (const scenes_bundled *scene = scenes_bundle; scene->name; scene++) {
        camber_world *world = fixture_world(3, 3, "%s", scene->name);
        drive(world, 900, &events);
        snapshot_write(world, &view, &value);
        snapshot_common common = {0};
        snapshot_pack(world, &view, &common, &packed);
        camber_buffer_clear(&packed);
        size_t before = allocation_count();
        snapshot_pack(world, &view, &common, &packed);
        ck_assert_uint_eq(allocation_count(), before);
        ck_assert(pack_read(NULL, packed.data, packed.size, &unpacked, NULL));
        ck_assert_uint_eq(unpacked.size, value.size);
        ck_assert(memcmp(unpacked.data, value.data, value.size) == 0);
        camber_world_destroy(world);
        camber_buffer_free(&value);
        camber_buffer_free(&common.bytes);
        camber_buffer_free(&packed);
        camber_buffer_free(&unpacked);
        event_log_free(&events);
    }
}

TEST(a_seat_sees_its_own_slabs_and_their_events) {
    camber_world *world = fixture_world(
        0, 2,
        "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}}},"
        " 'Road': {'components': {'RoadTreadmill': {'player': 'Car', 'segmentCount': 4}}}}");
    event_log events = {0};
    drive(world, 300, &events);
    const char *first = fixture_text(snapshot_of(world, (snapshot_view){0, .events = &events}));
    const char *second = fixture_text(snapshot_of(world, (snapshot_view){1, .events = &events}));
    ck_assert(strstr(first, "'entityId':'Road:road:0'") && !strstr(first, "Road#2:road"));
    ck_assert(strstr(second, "'entityId':'Road#2:road:0'") && !strstr(second, "Road:road"));

    camber_value all = snapshot_of(world, (snapshot_view){.seat = CAMBER_EVERY_SEAT,
                                                          .events = &events,
                                                          .events_from = events.bytes.size});
    ck_assert_uint_eq(camber_count(camber_get(all, "slabs")), 8);
    ck_assert_uint_eq(camber_count(camber_get(all, "events")), 0);
    event_log_free(&events);
    camber_world_destroy(world);
}

TEST(a_race_on_a_track_has_standings_in_order_and_track_coordinates) {
    camber_world *world = fixture_world(0, 6, "circuit");
    event_log events = {0};
    drive(world, 900, &events);
    camber_value snapshot = snapshot_of(world, (snapshot_view){0});
    camber_value race = camber_get(snapshot, "race"), standings = camber_get(race, "standings");
    ck_assert_str_eq(camber_text(camber_get(race, "phase")), "running");
    ck_assert_uint_eq(camber_count(standings), 6);
    CAMBER_EACH (row, standings) {
        ck_assert_double_eq(camber_number(camber_get(row.value, "position")),
                            (double)row.index + 1);
        ck_assert_int_eq(camber_kind_of(camber_get(row.value, "finishSeconds")), CAMBER_NULL);
    }
    CAMBER_EACH (car, camber_get(snapshot, "cars")) {
        ck_assert(camber_number(camber_get(car.value, "along")) > 0);
        ck_assert_ptr_nonnull(camber_get(car.value, "across").at);
    }
    event_log_free(&events);
    camber_world_destroy(world);
}

#include "tests/core/rig.h"

#define ROAD(props) "'Road': {'components': {'RoadTreadmill': {" props "}}}"
#define PARKED(props) ROAD("'scrollSpeed': 0, 'player': 'Car', " props)
#define RECYCLED "roadTreadmill.recycled"

static size_t slabs_of(const rig *r, int seat, camber_slab *slabs) {
    size_t count = 0;
    for (uint64_t at = 0; camber_world_next_slab(r->world, seat, &at, &slabs[count]);)
        count++;
    return count;
}

static camber_slab slab_called(const rig *r, const char *id) {
    camber_slab slab;
    for (uint64_t at = 0; camber_world_next_slab(r->world, CAMBER_EVERY_SEAT, &at, &slab);)
        if (strcmp(slab.id, id) == 0)
            return slab;
    ck_abort_msg("no slab is called %s", id);
}

/* The ring fills [threshold, threshold + count * length) with one slab every `length`. */
static void assert_ring(const rig *r, int seat, double threshold, size_t count, double length) {
    camber_slab slabs[64];
    uint64_t places = 0, indices = 0;
    ck_assert_uint_eq(slabs_of(r, seat, slabs), count);
    for (size_t i = 0; i < count; i++) {
        ck_assert_double_ge(slabs[i].z, threshold);
        ck_assert_double_eq_tol(remainder(slabs[i].z - slabs[0].z, length), 0, 1e-6);
        places |= UINT64_C(1) << (int)((slabs[i].z - threshold) / length + 1e-9);
        indices |= UINT64_C(1) << slabs[i].index;
    }
    ck_assert_uint_eq(places, (UINT64_C(1) << count) - 1);
    ck_assert_uint_eq(indices, places);
}

TEST(the_opening_layout_fills_the_window_from_the_defaults) {
    RIG(r, 0, "{" ROAD("") "}");
    camber_slab slabs[16];
    ck_assert_uint_eq(slabs_of(&r, CAMBER_EVERY_SEAT, slabs), 12);
    for (uint32_t i = 0; i < 12; i++) {
        ck_assert_uint_eq(slabs[i].index, i);
        ck_assert_double_eq(slabs[i].z, -20.0 + 20 * i);
        ck_assert_double_eq(slabs[i].y, -0.1);
        ck_assert(slabs[i].x == 0 && slabs[i].yaw == 0);
    }
    ck_assert_str_eq(slabs[11].id, "Road:road:11");
}

TEST(the_deck_lands_on_road_y) {
    RIG(r, 0, "{" ROAD("'roadY': 3, 'roadThickness': 1") "}");
    ck_assert_double_eq(slab_called(&r, "Road:road:0").y, 2.5);
}

TEST(ready_comes_once_with_every_id_and_nothing_wraps_on_the_first_tick) {
    RIG(r, 0, "{" ROAD("'segmentCount': 2") "}");
    rig_run(&r, 10);
    ck_assert_str_eq(rig_types(&r, ""), "roadTreadmill.ready");
    ck_assert_str_eq(fixture_text(rig_event(&r, "roadTreadmill.ready", 0)),
                     "{'type':'roadTreadmill.ready','tick':1,'entityId':'Road','segmentIds':['Road:"
                     "road:0','Road:road:1']}");
}

/* A ring of 80 m whose slab 0 lies `offset` from the window's floor, which is -30 at the origin. */
static double laps_of_a_slab_at(double z) {
    RIG(r, 1, "{" CAR "," PARKED("'segmentCount': 4") "}");
    rig_move(&r, "Car", 0, -20 - z);
    for (size_t i = 0;; i++) {
        camber_value event = rig_event(&r, RECYCLED, i);
        if (number_at(event, "index") == 0) {
            ck_assert_double_eq(number_at(event, "z"), -20 + 80 * number_at(event, "laps"));
            return number_at(event, "laps");
        }
    }
}

TEST(a_slab_just_past_the_line_jumps_one_lap) {
    ck_assert_double_eq(laps_of_a_slab_at(-31), 1);
}

TEST(a_stall_is_recovered_in_one_tick) {
    ck_assert_double_eq(laps_of_a_slab_at(-350), 4);
}

TEST(reversing_wraps_slabs_backward) {
    ck_assert_double_eq(laps_of_a_slab_at(130), -2);
}

TEST(a_slab_on_the_line_stays) {
    RIG(r, 1, "{" CAR "," PARKED("'segmentCount': 4") "}");
    rig_move(&r, "Car", 0, 10);
    ck_assert_uint_eq(rig_events(&r, RECYCLED), 0);
}

TEST(a_scrolling_road_slides_past_a_parked_car) {
    RIG(r, 1, "{" CAR "," ROAD("") "}");
    camber_value event = rig_await(&r, RECYCLED, 60);
    ck_assert_str_eq(fixture_text(event),
                     "{'type':'roadTreadmill.recycled','tick':21,'entityId':'Road:road:0','"
                     "ownerEntityId':'Road','index':0,'x':0,'z':209.5,'laps':1,'distance':10.5}");
    for (int i = 0; i < 40; i++) {
        rig_run(&r, 17);
        assert_ring(&r, 0, -30, 12, 20);
    }
    ck_assert_double_eq(rig_entity(&r, "Car").z, 0);
}

TEST(a_negative_scroll_speed_reverses) {
    RIG(r, 0, "{" ROAD("'scrollSpeed': -30") "}");
    camber_value event = rig_await(&r, RECYCLED, 60);
    ck_assert(number_at(event, "index") == 11 && number_at(event, "laps") == -1);
}

TEST(a_parked_road_wraps_ahead_of_a_moving_car_and_counts_its_distance) {
    RIG(r, 1, "{'Car': " SEAT_AT(0, 500, "") "," PARKED("") "}");
    rig_drive(&r, 1, 0, 0);
    for (int i = 0; i < 20; i++) {
        camber_value event = rig_await(&r, RECYCLED, 200);
        double z = rig_entity(&r, "Car").z;
        assert_near(number_at(event, "distance"), z - 500);
        assert_ring(&r, 0, z - 30, 12, 20);
    }
}

TEST(the_odometer_sums_the_rings_travel_and_the_cars) {
    RIG(r, 1, "{" CAR "," ROAD("'player': 'Car'") "}");
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 100);
    camber_value event = rig_await(&r, RECYCLED, 60);
    assert_near(number_at(event, "distance"),
                number_at(event, "tick") / 2 + rig_entity(&r, "Car").z);
}

TEST(slabs_take_the_curve_of_their_present_z) {
    RIG(r, 0, "{" ROAD("'curveAmplitude': 6, 'curveWavelength': 140") "}");
    camber_slab slabs[16];
    rig_run(&r, 777);
    for (size_t i = 0; i < slabs_of(&r, 0, slabs); i++) {
        double k = 2 * acos(-1) / 140;
        assert_near(slabs[i].x, 6 * sin(k * slabs[i].z));
        assert_near(slabs[i].yaw, atan(6 * k * cos(k * slabs[i].z)));
    }
    rig_do(&r, "{'command': 'set', 'entityId': 'Road', 'component': 'RoadTreadmill', 'props': "
               "{'alignToCurve': false}}");
    ck_assert_double_eq(slab_called(&r, "Road:road:3").yaw, 0);
}

TEST(speed_set_retunes_one_treadmill_or_all) {
    RIG(r, 0, "{" ROAD("") ", 'Other': {'components': {'RoadTreadmill': {}}}}");
    rig_do(&r, "{'command': 'roadTreadmill.speed.set', 'entityId': 'Other', 'speed': 60}");
    ck_assert_double_eq(slab_called(&r, "Road:road:1").z, -0.5);
    ck_assert_double_eq(slab_called(&r, "Other:road:1").z, -1);
    rig_do(&r, "{'command': 'roadTreadmill.speed.set', 'speed': 120}");
    ck_assert_double_eq(slab_called(&r, "Road:road:1").z, -2.5);
    ck_assert_double_eq(slab_called(&r, "Other:road:1").z, -3);
}

TEST(reset_restores_the_layout_and_zeroes_the_odometer) {
    RIG(r, 0, "{" ROAD("") "}");
    rig_run(&r, 333);
    rig_do(&r, "{'command': 'roadTreadmill.reset'}");
    ck_assert_double_eq(slab_called(&r, "Road:road:0").z, -20);
    ck_assert_double_eq(slab_called(&r, "Road:road:11").z, 200);
    ck_assert_double_eq(number_at(rig_await(&r, RECYCLED, 60), "distance"), 10.5);
}

#define SET_ROAD(props)                                                                            \
    "{'command': 'set', 'entityId': 'Road', 'component': 'RoadTreadmill', 'props': {" props "}}"

TEST(more_slabs_join_at_the_head_and_fewer_leave_from_the_tail) {
    RIG(r, 1, "{" CAR "," PARKED("'segmentCount': 4") "}");
    rig_move(&r, "Car", 0, 40); /* the ring now runs 2, 3, 0, 1 from z 20 */
    rig_do(&r, SET_ROAD("'segmentCount': 6"));
    ck_assert_double_eq(slab_called(&r, "Road:road:2").z, 20);
    ck_assert_double_eq(slab_called(&r, "Road:road:1").z, 80);
    ck_assert_double_eq(slab_called(&r, "Road:road:4").z, 100);
    ck_assert_double_eq(slab_called(&r, "Road:road:5").z, 120);
    rig_do(&r, SET_ROAD("'segmentCount': 3"));
    assert_ring(&r, 0, 10, 3, 20);
}

TEST(a_resize_keeps_the_ring_whole) {
    RIG(r, 0, "{" ROAD("") "}");
    rig_run(&r, 1234);
    rig_do(&r, SET_ROAD("'segmentLength': 7, 'recycleBehind': 0"));
    assert_ring(&r, 0, -3.5, 12, 7);
}

TEST(a_ring_cannot_outgrow_the_reserve) {
    RIG(r, 0, "{" ROAD("") "}");
    rig_do(&r, SET_ROAD("'segmentCount': 45"));
    assert_contains(text_at(rig_event(&r, "command.refused", 0), "reason"), "Rules.reserve");
    rig_do(&r, SET_ROAD("'segmentCount': 44"));
    assert_ring(&r, 0, -30, 44, 20);
}

TEST(each_driver_has_a_ring_on_one_lattice) {
    RIG(r, 2, "{" CAR "," PARKED("") "}");
    rig_move(&r, "Car#2", 0, 1007);
    assert_ring(&r, 0, -30, 12, 20);
    assert_ring(&r, 1, 977, 12, 20);
    ck_assert_double_eq(fmod(slab_called(&r, "Road#2:road:0").z, 20), 0);
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car'}");
    assert_ring(&r, CAMBER_EVERY_SEAT, 977, 12, 20);
}

TEST(a_disabled_treadmill_stands_still) {
    RIG(r, 0, "{" ROAD("") "}");
    rig_do(&r, SET_ROAD("'enabled': false"));
    rig_run(&r, 100);
    ck_assert_double_eq(slab_called(&r, "Road:road:1").z, 0);
}

#include "server/load/scenes.h"

#include "core/math/real.h"
#include "proto/text/json.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

#include <sys/stat.h>
#include <unistd.h>

#define SQUARE "x_m,y_m,w_tr_right_m,w_tr_left_m\n0,0,5,5\n200,0,5,5\n200,200,5,5\n0,200,5,5\n"
#define STRAIGHT "'Track': {'points': [{'x': 0, 'z': 0, 'width': 4}, {'x': 0, 'z': 100}]}"

static const char *scene_with_csv(const char *name, const char *csv) {
    camber_buffer json = {0};
    json_write(fixture_value("{'Course': {'components': {'Track': {'csv': '%s'}}}}", csv), &json);
    const char *path = fixture_file(name, json.data, json.size);
    camber_buffer_free(&json);
    return path;
}

/* Releases the scene. */
static double length_of(camber_scene *scene) {
    ck_assert_ptr_nonnull(scene);
    double length = camber_track_length(camber_scene_about(scene).track);
    camber_scene_release(scene);
    return length;
}

static uint32_t laps_with(uint32_t laps, camber_value document) {
    camber_error error;
    camber_scene *scene =
        scene_read_document(document, &(scene_options){.laps = laps}, NULL, &error);
    ck_assert_msg(scene, "%s", error.message);
    camber_world *world = camber_world_create(scene, NULL, NULL);
    camber_race race = {0};
    camber_world_race(world, &race);
    camber_world_destroy(world);
    camber_scene_release(scene);
    return race.laps;
}

TEST(a_circuit_is_the_same_track_alone_beside_a_scene_and_without_its_ending) {
    ck_assert_int_eq(mkdir(fixture_path("sub"), 0700), 0);
    const char *csv = fixture_file("sub/square.csv", LITERAL(SQUARE));
    const char *json = scene_with_csv("sub/scene.json", "square.csv");
    double length = length_of(scenes_open(csv, NULL, NULL));
    ck_assert(length > 800 && length < 889); /* between the square and the circle round it */
    ck_assert_double_eq(length_of(scenes_open(json, NULL, NULL)), length);
    ck_assert_double_eq(length_of(scenes_open(fixture_file("bare", LITERAL(SQUARE)), NULL, NULL)),
                        length);
    ck_assert_double_eq(length_of(scenes_find(fixture_path("sub"), "scene", NULL, NULL)), length);
    ck_assert_double_eq(length_of(scenes_find(fixture_path("sub"), "square", NULL, NULL)), length);

    const scene_options twice = {.scale = 2};
    ck_assert_double_eq_tol(length_of(scenes_open(csv, &twice, NULL)), 2 * length, 0.1);
    ck_assert_double_eq_tol(length_of(scenes_open(json, &twice, NULL)), 2 * length, 0.1);
}

TEST(a_scale_multiplies_points_and_widths_or_says_that_it_cannot) {
    const scene_options thrice = {.scale = 3};
    camber_scene *scene = scene_read_document(
        fixture_value("{'entities': {'A': {'components': {" STRAIGHT "}}}}"), &thrice, NULL, NULL);
    camber_station start = camber_track_at(camber_scene_about(scene).track, 0);
    ck_assert_double_eq_tol(start.right - start.left, 12, 1e-9);
    ck_assert_double_eq_tol(length_of(scene), 300, 1e-6);
    camber_error error;
    ck_assert(!scenes_open("highway", &thrice, &error));
    assert_contains(error.message, "highway: only a Track");
}

TEST(laps_are_set_on_the_race_or_on_a_new_one) {
    const char *loop = "'Track': {'generate': {'seed': 1}}";
    camber_value bare = fixture_value("{'Race': {'components': {%s}}}", loop);
    ck_assert_uint_eq(laps_with(0, bare), 0);
    ck_assert_uint_eq(laps_with(4, bare), 4);
    ck_assert_uint_eq(
        laps_with(5, fixture_value("{'A': {'components': {%s, 'Race': {'laps': 2}}}}", loop)), 5);
    ck_assert_uint_eq(
        laps_with(
            6, fixture_value("{'entities': {'A': {'components': {%s, 'Race': {'distance': 9}}}}}",
                             loop)),
        6);
}

TEST(a_document_from_the_wire_cannot_name_a_file) {
    camber_error error;
    ck_assert(!scene_read_document(fixture_value("{'A': {'components': {'Track': {'csv': '%s'}}}}",
                                                 fixture_file("square.csv", LITERAL(SQUARE))),
                                   NULL, NULL, &error));
    assert_contains(error.message, "A.Track.csv: only a scene file may name a file");
}

TEST(nothing_reaches_outside_the_scenes_folder) {
    const char *folder = fixture_path("in"), *outside = fixture_file("inn.csv", LITERAL(SQUARE));
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    ck_assert_int_eq(symlink(outside, fixture_path("in/link.csv")), 0);
    ck_assert_int_eq(mkfifo(fixture_path("in/pipe.json"), 0600), 0);
    fixture_file("in/.hidden.csv", LITERAL(SQUARE));
    fixture_file("in/notes.txt", LITERAL(SQUARE));
    scene_with_csv("in/up.json", "../inn.csv");
    scene_with_csv("in/linked.json", "link.csv");
    const char *names[] = {"../inn.csv", "..",        "",   "link",  "pipe",
                           ".hidden",    "notes.txt", "up", "linked"};
    camber_error error;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert_msg(!scenes_find(folder, names[i], NULL, &error), "%s", names[i]);
        assert_contains(error.message, "no such");
        ck_assert_ptr_null(strstr(error.message, folder));
    }
    const char *absolute = scene_with_csv("in/absolute.json", outside);
    ck_assert(!scenes_find(folder, "absolute", NULL, NULL));
    ck_assert(!scenes_find(folder, outside, NULL, NULL) && !scenes_find(NULL, outside, NULL, NULL));
    ck_assert(length_of(scenes_open(absolute, NULL, NULL)) > 0);
}

TEST(errors_name_the_scene_the_prop_the_circuit_and_its_line) {
    camber_error error;
    fixture_file("bad.csv", LITERAL(SQUARE "1,oops,5,5\n0,100,5,5\n"));
    ck_assert(!scenes_open(scene_with_csv("a.json", "bad.csv"), NULL, &error));
    assert_contains(error.message, "a.json: Course.Track.csv: bad.csv: line 6");
    ck_assert(!scenes_open("higway", NULL, &error));
    assert_contains(error.message, "highway");
}

TEST(a_scene_file_may_have_16_mib_and_no_more) {
    static char text[(16 << 20) + 1];
    memset(text, ' ', sizeof text);
    text[0] = '{';
    text[1] = '}';
    camber_error error;
    camber_scene *scene = scenes_open(fixture_file("a.json", text, sizeof text - 1), NULL, &error);
    ck_assert_msg(scene, "%s", error.message);
    camber_scene_release(scene);
    ck_assert(!scenes_open(fixture_file("a.json", text, sizeof text), NULL, &error));
    ck_assert_int_eq(error.status, CAMBER_LIMIT);
    assert_contains(error.message, "16 MiB");
}

TEST(each_failed_allocation_is_reported) {
    fixture_file("square.csv", LITERAL(SQUARE));
    const char *path = scene_with_csv("scene.json", "square.csv");
    for (size_t n = 0;; n++) {
        camber_error error;
        allocation_fail_after(n);
        camber_scene *scene = scenes_open(path, &(scene_options){.laps = 2}, &error);
        if (!allocation_stop_failing()) {
            ck_assert(length_of(scene) > 0);
            break;
        }
        ck_assert_msg(!scene && error.status == CAMBER_NO_MEMORY, "%zu: %s", n, error.message);
    }
}

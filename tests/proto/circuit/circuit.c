#include "proto/circuit/circuit.h"

#include "core/math/real.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

#define HEADER "# x_m,y_m,w_tr_right_m,w_tr_left_m\n"
#define ROWS "0,1,5,6\n1200.5,-2.25,5.125,5.125\n40,80,4,3\n"
#define RING "0,0,4,4\n20,0,4,4\n40,0,4,4\n40,20,4,4\n40,40,4,4\n20,40,4,4\n0,40,4,4\n0,20,4,4\n"

static bool closed; /* the last file that points_of read */

static const char *points_of(const char *text, double scale) {
    static camber_error error;
    camber_buffer out = {0};
    circuit track = {0};
    bool read = circuit_read(text, strlen(text), (circuit_options){.scale = scale}, &track, &error);
    if (read)
        circuit_write_points(&track, NULL, &out);
    closed = track.line.closed;
    centreline_free(&track.line);
    const char *result = read ? fixture_text(camber_value_in(&out)) : error.message;
    camber_buffer_free(&out);
    return result;
}

TEST(the_centreline_stays_where_it_is_between_unequal_widths) {
    assert_contains(points_of(HEADER ROWS, 1), "[{'x':0,'z':-1,'width':11,'offset':-0.5},");
    assert_contains(points_of(HEADER ROWS, 10), ",{'x':400,'z':-800,'width':70,'offset':5}]");
}

TEST(a_file_reads_the_same_however_it_was_saved) {
    static const char *const files[] = {
        ROWS,
        HEADER ROWS "0,1,5,6\n",
        "\xef\xbb\xbf"
        "0,1,5,6\r\n\r\n,,,\r\n1200.5,-2.25,5.125,5.125\r\n40,80,4,3",
        "Monza, 2024 layout\n\nx_m,y_m,w_tr_right_m,w_tr_left_m\n" ROWS "Exported by hand\n",
        HEADER "0;1;5;6\n1200,5;-2,25;5,125;5,125\n40;80;4;3\n",
        "0;1;5;6;\n1.200,5;\xe2\x88\x92"
        "2,25;5,125;5,125;\n40;80;4;3;\n",
        "0\t1\t5\t6\n1 200.5\t-2.25\t5.125\t5.125\n// hairpin\n40\t80\t4\t3\n",
        "  0   1  5 6\n1.2005e3 -2.25 5.125 5.125 # fast\n+40 80 4 3\n",
        "\"0\",\"1\",\"5\",\"6\"\n\"1,200.5\",\"-2.25\",\"5.125\",\"5.125\"\n40 m, 80, 4, 3\n",
        "0,1,2,3\n" ROWS,
        "1;2;3;4\n0;1;5;6\n1200,5;-2,25;5,125;5,125\n40;80;4;3\n",
        ",0,1,2,3\n0,0,1,5,6\n1,1200.5,-2.25,5.125,5.125\n2,40,80,4,3\n",
        "V1,V2,V3,V4\n" ROWS,
        "# from longitude and latitude\n" ROWS,
        "North,East,widthLeft,widthRight\n1,0,6,5\n-2.25,1200.5,5.125,5.125\n80,40,3,4\n",
        "x_mm,y (cm),right_m,left_m\n0,100,5,6\n1200500,-225,5.125,5.125\n40000,8000,4,3\n",
        "lon,lat,x,y,right_x,right,left\n9,45,0,1,7,5,6\n9,45,1200.5,-2.25,7,5.125,5.125\n"
        "9,45,40,80,7,4,3\n",
        "Left (m),Name,Y,X,Right (m)\n6,a,1,0,5\n5.125,\"b, c\",-2.25,1200.5,5.125\n3,,80,40,4\n",
    };
    const char *plain = points_of(HEADER ROWS, 1);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        ck_assert_str_eq(points_of(files[i], 1), plain);
}

TEST(a_row_of_units_under_the_header_is_obeyed) {
    const char *in_metres = points_of(HEADER "0,0,5,5\n2000,0,5,5\n0,1000,5,5\n", 1);
    ck_assert_str_eq(points_of("x,y,right,left\n[km],[km],m,m\n0,0,5,5\n2,0,5,5\n0,1,5,5\n", 1),
                     in_metres);
}

TEST(a_bad_file_names_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"", "has no points"},
        {HEADER "0,0,5,5\n", "at least 3 different points, got 1"},
        {HEADER ROWS "1,nan,5,5\n", "line 5: y_m: must be a finite number, got \"nan\""},
        {HEADER ROWS "1,1e999,5,5\n", "line 5: y_m: must be a finite number"},
        {HEADER ROWS "#N/A,2,5,5\n", "line 5: x_m: must be a finite number, got \"#N/A\""},
        {HEADER ROWS "1,2,0,0\n", "line 5: the track's width must be above 0"},
        {HEADER ROWS "1,2,-1,5\n", "line 5: w_tr_right_m: must be at least 0"},
        {HEADER ROWS "1,2,5\n", "line 5: w_tr_left_m: is missing"},
        {HEADER "1,5,2,5,5,5,5,5\n", "line 2: has 8 cells where there are 4 columns; decimal"},
        {HEADER ROWS "\"1,234\",2,5,5\n", "line 5: x_m: \"1,234\" could be thousands"},
        {HEADER ROWS "lost\n" ROWS, "line 5: is not a point"},
        {"# s_m; x_m; y_m; kappa_radpm\n0;1;2;3\n",
         "line 1: has no track widths, so this looks like a racing line"},
        {"lon,lat,right,left\n" ROWS, "line 3: longitude 1200.5 and latitude -2.25 are no place"},
        {"x_px,y_px,right,left\n" ROWS, "line 1: column 1 is in degrees or pixels"},
        {"pos_x,pos_y,pos_z,speed\n" ROWS, "line 1: column 3 is \"pos z\", which is no width"},
        {"0,0,0.1,8\n50,0,0.2,9\n0,50,0.3,7\n", "columns 3 and 4 average 0.2 and 8"},
        {"0,0,0,1\n50,0,1,0\n0,50,0,1\n", "the rows are cones"},
        {HEADER "0,0,5,5\n2,0,5,5\n0,1.5,5,5\n", "look like another unit"},
        {RING "800,20,40,40\n", "line 9: lies 800 m from the rows on both sides"},
        {"x,y,z,right,left\n0,0,0,4,4\n50,2,0,4,4\n0,1,50,4,4\n", "line 1: z spans more than y"},
        {"x,y,right,left\ndeg,deg,m,m\n" ROWS, "line 1: column 1 is in degrees"},
        {"0,0,4,4\n0,90,4,4\n9,0,4,4\n9,90,4,4\n18,0,4,4\n18,90,4,4\n27,0,4,4\n27,90,4,4\n",
         "doubles back at 6 of its 8 points"},
        {"0,0,1,1\n0,0,1,1\n0,0,1,1\n", "at least 3 different points, got 1"},
        {"1,2,3\n3,4,5\n5,7,9\n", "line 1: has 3 columns and no header"},
        {"9.281,45.61\n9.282,45.62\n9.291,45.61\n", "look like longitude and latitude"},
        {"x,y\n0,0\n3,0\n3,2\n", "give a narrower --width"},
        {"x,y\n0,0\n1e300,0\n3,2\n", "point 2: lengths may be up to"},
        {"x,y\n0,0\n200000,0\n0,200000\n", "a track may be 250 km long"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(points_of(cases[i][0], 1), cases[i][1]);
}

TEST(a_line_is_a_loop_only_if_its_end_leads_to_its_start) {
    static const struct {
        const char *file;
        bool closed;
    } cases[] = {
        {ROWS, true},
        {RING, true},
        {"0,0,4,4\n20,0,4,4\n40,1,4,4\n", false},
        {"0,0,4,4\n20,0,4,4\n40,0,4,4\n40,20,4,4\n40,40,4,4\n40,60,4,4\n", false},
        /* Its longest straight has no points, and both ends line up with that. */
        {"0,0,4,4\n20,0,4,4\n20,20,4,4\n0,20,4,4\n-20,20,4,4\n-40,20,4,4\n-60,20,4,4\n"
         "-80,20,4,4\n-80,0,4,4\n-60,0,4,4\n",
         true},
        {"0,0,4,4\n20,0,4,4\n40,0,4,4\n40,20,4,4\n40,40,4,4\n40,60,4,4\n0,0,4,4\n", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(points_of(cases[i].file, 1), "[{'x':0,");
        ck_assert_msg(closed == cases[i].closed, "case %zu", i);
    }
}

TEST(a_lap_that_runs_on_past_its_start_is_cut_there) {
    const char *lap = points_of(RING "-4,0,4,4\n", 1);
    ck_assert_str_eq(points_of(RING "-4,0,4,4\n1,0.1,4,4\n5,0,4,4\n", 1), lap);
    ck_assert(closed);
}

TEST(a_header_vouches_for_widths_that_would_not_be_believed) {
    assert_contains(points_of(HEADER "0,0,0,8\n50,0,0,8\n0,50,0,8\n", 1), "'width':8,'offset':-4");
    assert_contains(points_of(HEADER "0,1,2,3\n50,0,2,3\n0,50,2,3\n", 1), "[{'x':0,'z':-1,");
}

#include "core/game/bot_handler.h"
#include "core/math/real.h"
#include "tests/core/game/game_rig.h"

#include <pthread.h>
#include <stdio.h>

/* `open` and `close` so many times around `middle`. It lasts until the next call. */
static const char *nested(const char *open, const char *middle, const char *close, int times) {
    static char source[15000];
    char *end = source;
    ck_assert((strlen(open) + strlen(close)) * (size_t)times + strlen(middle) < sizeof source);
    for (int i = 0; i <= 2 * times; i++)
        end = stpcpy(end, i < times ? open : i == times ? middle : close);
    return source;
}

static const char *first_error(const char *source) {
    static char message[sizeof(camber_error)];
    GAME_RIG(r, 1, "", source);
    rig_run(&r, 1);
    ck_assert_msg(rig_events(&r, "game.error"), "this passes: %s", source);
    snprintf(message, sizeof message, "%s", text_at(rig_event(&r, "game.error", 0), "message"));
    return message;
}

TEST(each_way_of_nesting_loads_40_deep_and_is_refused_300_deep) {
    static const char *const ways[][3] = {
        {"(", "1", ")"},          {"[", "1", "]"},          {"{", "", "}"},
        {"`${", "1", "}`"},       {"!", "1", ""},           {"", "1", "+1"},
        {"", "1", "**1"},         {"", "1", ",1"},          {"", "[]", "?.a"},
        {"1?1:", "1", ""},        {"x=>", "1", ""},         {"if(1)", ";", ""},
        {"if(0);else ", ";", ""}, {"do ", ";", "while(0)"}, {"function f(){", "", "}"}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        GAME_RIG(r, 1, "", nested(ways[i][0], ways[i][1], ways[i][2], 40));
        const char *message = game_rig_refusal(nested(ways[i][0], ways[i][1], ways[i][2], 300));
        ck_assert_msg(strstr(message, "may nest 200 deep"), "%zu: %s", i, message);
    }
}

TEST(the_top_level_has_the_bounds_of_a_handler) {
    ck_assert(strstr(game_rig_refusal("for (;;);"), "used up its work"));
    ck_assert(strstr(game_rig_refusal("const f = () => f(); f()"), "nest too deep"));
    ck_assert(strstr(game_rig_refusal("`x`.repeat(1e9)"), "may make 16384 items"));
}

TEST(the_library_ends_what_is_huge_or_holds_itself) {
    static const char *const cases[][2] = {
        {"`ab`.repeat(1e308)", "16384 items"},
        {"``.padEnd(Infinity)", "16384 items"},
        {"`x`.repeat(20000).split(``)", "16384 items"},
        {"const s = `x`.repeat(3000); s.replaceAll(`x`, s)", "16384 items"},
        {"const s = `x`.repeat(40000); s.indexOf(s.slice(20000) + `y`)", "used up its work"},
        {"Math.max(...Array.from({ length: 9000 }))", "variables and arguments"},
        {"Array.from({ length: 5000 }, (x, i) => -i).sort((a, b) => a - b)", "used up its work"},
        {"const a = [1]; for (const x of a) a.push(x)", "used up its work"},
        {"const a = []; a.push(a); a.join()", "nests too deep"},
        {"const a = []; a.push(a); a.flat(Infinity)", "flattened 32 deep"},
        {"let a = []; for (let i = 0; i < 30; i++) a = [a, a]; a.flat(31)", "used up its work"},
        {"let a = []; for (let i = 0; i < 25; i++) a = [a, a]; a.join()", "16384 items"},
        {"let a = []; for (let i = 0; i < 15; i++) a = [a, a, a]; emit(`a`, a)", "4096 bytes"},
        {"const props = {}; for (let i = 0; i < 500; i++) props[i] = true; command(`set`, { "
         "entityId: `Car`, component: `Vars`, props })",
         "used up its work"},
        {"const o = {}; o.o = o; for (;;) console.log(o)", "used up its work"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[200];
        snprintf(source, sizeof source, "on(`tick`, () => { %s })", cases[i][0]);
        const char *message = first_error(source);
        ck_assert_msg(strstr(message, cases[i][1]), "%s: %s", cases[i][0], message);
    }
}

TEST(timers_that_each_set_two_more_end_in_an_error_and_the_world_goes_on) {
    GAME_RIG(r, 1, "",
             "on(`open`, () => after(0, `a`)); on(`game.emit`, () => { after(0, `a`); after(0, "
             "`a`) })");
    ck_assert(strstr(text_at(rig_await(&r, "game.error", 20), "message"), "used up its work"));
    rig_run(&r, 20);
}

static void count_errors(void *count, const camber_event *event) {
    *(int *)count += strcmp(event->type, "game.error") == 0;
}

static void *step_once(void *world) {
    static int errors;
    errors = 0;
    camber_world_step(world, &(camber_frame){0}, &(camber_listener){count_errors, &errors});
    return errors == 1 ? world : NULL;
}

TEST(a_bots_handlers_share_their_work_and_running_out_is_reported_once) {
    GAME_RIG(r, 1, "", "for (let i = 0; i < 200; i++) bot(() => { for (;;); })");
    int errors = 0;
    bot_handler_run(r.world, world_entity(r.world, 0), &(camber_input){0},
                    &(camber_listener){count_errors, &errors});
    ck_assert_int_eq(errors, 1);
}

/* The wasm build has as much. A sanitizer's frames are several times the size. */
TEST(the_deepest_calls_fit_a_stack_of_1_mib) {
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
    enum { STACK_BYTES = 1 << 20 };
#else
    enum { STACK_BYTES = 32 << 20 };
#endif
    static const char *const ways[][2] = {{"[0].map(() => ", ")"},
                                          {"[1, 2].sort(() => ", ")"},
                                          {"Boolean(", ")"},
                                          {"({ a: ", "})"},
                                          {"[x[0] = ", "] = []"},
                                          {"x[0] += ", ""},
                                          {"- ", ""}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        char source[2000];
        snprintf(source, sizeof source, "const f = (x = [0]) => (%.1900s); on(`tick`, () => f())",
                 nested(ways[i][0], "f()", ways[i][1], 30));
        ck_assert_msg(strstr(first_error(source), "nest too deep"), "%s", first_error(source));
        GAME_RIG(r, 1, "", source);
        pthread_attr_t small;
        pthread_t thread;
        void *ended = NULL;
        ck_assert(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, STACK_BYTES));
        ck_assert(!pthread_create(&thread, &small, step_once, r.world));
        ck_assert(!pthread_join(thread, &ended) && ended);
        pthread_attr_destroy(&small);
    }
}

/* camber replay diff */
#include "proto/text/json.h"
#include "replays/view/diff.h"
#include "server/load/file.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <stdio.h>
#include <string.h>

enum { MAX_STATE_BYTES = 256 << 20, MAX_SHOWN_VALUE_BYTES = 200 };

typedef struct diff_arguments {
    replay_choice a, b;
    int64_t at, from, mark, limit;
    bool json;
} diff_arguments;

/* A run with a cursor, or a saved state. */
typedef struct diff_side {
    replay_source source;
    camber_buffer bytes;
    camber_world *state;
} diff_side;

static const camber_world *diff_world(const diff_side *side) {
    return side->state ? side->state : playback_world(side->source.cursor);
}

static bool diff_is_database(const char *path) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool whole = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return whole && memcmp(start, magic, sizeof magic) == 0;
}

static bool diff_open(diff_side *side, const replay_choice *choice, bool database) {
    if (database)
        return replay_source_open(&side->source, choice, REPLAY_CURSOR);
    side->source.path = choice->path;
    return file_read(choice->path, MAX_STATE_BYTES, &side->bytes, &side->source.error);
}

/* A state that was saved without its scene borrows that of `other`, if that has a world. */
static bool diff_restore(diff_side *side, const diff_side *other) {
    const camber_buffer *bytes = &side->bytes;
    side->state = camber_world_restore(NULL, bytes->data, bytes->size, &side->source.error);
    if (!side->state && (other->state || other->source.cursor))
        side->state = camber_world_restore(other->state ? camber_world_scene(other->state)
                                                        : playback_scene(other->source.cursor),
                                           bytes->data, bytes->size, &side->source.error);
    return side->state != NULL;
}

static bool diff_seek(diff_side *side, uint64_t tick) {
    return side->state || playback_seek(side->source.cursor, tick, NULL, &side->source.error);
}

/* Opens both sides. Returns the one that failed, or NULL. */
static diff_side *diff_open_both(const diff_arguments *asked, diff_side *a, diff_side *b) {
    replay_choice other = {asked->b.path ? asked->b.path : asked->a.path, asked->b.run};
    /* Asked first, since closing a file drops the locks that SQLite has on it. */
    bool other_is_database = diff_is_database(other.path);
    if (!diff_open(a, &asked->a, diff_is_database(asked->a.path)))
        return a;
    if (!asked->b.path && !other.run && a->source.run.parent[0])
        other.run = a->source.run.parent;
    camber_error *error = &a->source.error;
    if (asked->mark != OPTION_ABSENT && a->source.cursor && !asked->b.path) {
        uint64_t tick;
        b->source.path = "the uploaded state";
        return catalog_mark(a->source.store, &a->source.run, (uint32_t)asked->mark, &tick,
                            &b->bytes, error)
                   ? NULL
                   : a;
    }
    if (asked->mark != OPTION_ABSENT)
        error_set(error, CAMBER_INVALID, "--mark takes one database, and nothing else to compare");
    else if (!asked->b.path && (!other.run || !a->source.cursor))
        error_set(error, CAMBER_INVALID, "nothing to compare with: give B, --other-run or --mark");
    else
        return diff_open(b, &other, other_is_database) ? NULL : b;
    return a;
}

/* Brings both sides to the tick that is to be compared. Returns the one that failed, or NULL. */
static diff_side *diff_line_up(const diff_arguments *asked, diff_side *a, diff_side *b) {
    if (!a->source.cursor && !diff_restore(a, b))
        return a;
    if (!b->source.cursor && !diff_restore(b, a))
        return b;
    const camber_world *state = a->state ? a->state : b->state;
    if (!state && asked->at == OPTION_ABSENT) {
        uint64_t from = asked->from == OPTION_ABSENT ? 0 : (uint64_t)asked->from;
        return diff_runs(a->source.cursor, b->source.cursor, from, &a->source.error) ? NULL : a;
    }
    uint64_t tick = asked->at == OPTION_ABSENT ? camber_world_tick(state) : (uint64_t)asked->at;
    return !diff_seek(a, tick) ? a : !diff_seek(b, tick) ? b : NULL;
}

/* Two recordings can differ where this build sees no difference, if another build made one. */
static bool diff_strays(const diff_side *a, const diff_side *b) {
    return !a->state && !b->state &&
           playback_diverged(a->source.cursor, NULL) != playback_diverged(b->source.cursor, NULL);
}

static bool diff_write(const diff_arguments *asked, const diff_side *a, const diff_side *b,
                       camber_buffer *out) {
    size_t map = camber_open_map(out, NULL);
    bool same = diff_describe(diff_world(a), diff_world(b), (size_t)asked->limit, out) &&
                !diff_strays(a, b);
    if (!a->state && !b->state && playback_frame(a->source.cursor) &&
        playback_frame(b->source.cursor))
        diff_frames(a->source.cursor, b->source.cursor, "frame", out);
    camber_put_bool(out, "same", same);
    camber_close(out, map);
    return same;
}

static void diff_print_line(const char *entity, const char *field, camber_value a, camber_value b) {
    camber_buffer sides[2] = {0};
    for (int i = 0; i < 2; i++) {
        json_write(i ? b : a, &sides[i]);
        camber_buffer_append(&sides[i], "", 1);
    }
    if (!sides[0].failed && !sides[1].failed)
        replay_print("    %s %s: %.*s vs %.*s", *entity ? entity : "(world)", field,
                     MAX_SHOWN_VALUE_BYTES, (const char *)sides[0].data, MAX_SHOWN_VALUE_BYTES,
                     (const char *)sides[1].data);
    camber_buffer_free(&sides[0]);
    camber_buffer_free(&sides[1]);
}

static void diff_print_lines(camber_value differences) {
    CAMBER_EACH (line, differences) {
        const char *entity = camber_text(camber_get(line.value, "entity"));
        const char *field = camber_text(camber_get(line.value, "field"));
        camber_value a = camber_get(line.value, "a");
        if (*field)
            diff_print_line(entity, field, a, camber_get(line.value, "b"));
        else
            replay_print("    %s: only in the %s", entity,
                         camber_kind_of(a) == CAMBER_NULL ? "second" : "first");
    }
}

static void diff_print(camber_value result, bool searched) {
    double tick = camber_number(camber_get(result, "tick"));
    double count = camber_number(camber_get(result, "count"));
    camber_value differences = camber_get(result, "differences");
    if (camber_bool(camber_get(result, "same"))) {
        printf("the same %s tick %.0f\n", searched ? "up to" : "at", tick);
        return;
    }
    printf("%s at tick %.0f, in %.0f field%s\n", searched ? "they first differ" : "they differ",
           tick, count, count == 1 ? "" : "s");
    diff_print_lines(differences);
    if (count > (double)camber_count(differences))
        puts("    ... (--limit shows more)");
    if (count == 0)
        puts("    Another build recorded one of them. Compare what `replay show --save` of each "
             "build writes for this tick.");
    if (camber_count(camber_get(result, "frame"))) {
        puts("the frames of that tick differ too");
        diff_print_lines(camber_get(result, "frame"));
    }
}

static int diff_compare(const diff_arguments *asked, const diff_side *a, const diff_side *b) {
    camber_buffer out = {0};
    bool same = diff_write(asked, a, b, &out);
    if (asked->json || out.failed)
        output_json(camber_value_in(&out));
    else
        diff_print(camber_value_in(&out), !a->state && !b->state && asked->at == OPTION_ABSENT);
    camber_buffer_free(&out);
    return same ? STATUS_FINE : STATUS_VERDICT;
}

static int diff_run(const void *given) {
    const diff_arguments *asked = given;
    diff_side sides[2] = {0};
    diff_side *failed = diff_open_both(asked, &sides[0], &sides[1]);
    if (!failed)
        failed = diff_line_up(asked, &sides[0], &sides[1]);
    int status =
        failed ? replay_source_fail(&failed->source) : diff_compare(asked, &sides[0], &sides[1]);
    for (diff_side *side = sides; side < sides + 2; side++) {
        if (side->source.cursor)
            replay_source_warn(&side->source);
        camber_world_destroy(side->state);
        camber_buffer_free(&side->bytes);
        replay_source_close(&side->source);
    }
    return status;
}

static const option diff_options[] = {
    OPTION(TEXT, diff_arguments, a.path, "A", .required = true,
           .help = "A database, an export or a saved state"),
    OPTION(TEXT, diff_arguments, b.path, "B", .help = "Another (default: A again)"),
    OPTION(TEXT, diff_arguments, a.run, "--run", .value = "ID",
           .help = "Which run of A (default: the newest)"),
    OPTION(TEXT, diff_arguments, b.run, "--other-run", .value = "ID",
           .help = "Which run of B (default: the newest; without B, the first run's parent)"),
    OPTION_REPLAY_MARK(diff_arguments, mark,
                       "Compare A's run with the state uploaded with this mark"),
    OPTION_REPLAY_TICK(diff_arguments, from, "--from", "Search two runs from this tick on"),
    OPTION_REPLAY_TICK(diff_arguments, at, "--at", "Compare runs at just this tick"),
    OPTION(INTEGER, diff_arguments, limit, "--limit", .value = "N", .min = 1, .max = 1e9,
           .preset = "50", .help = "Show at most N fields"),
    OPTION_JSON(diff_arguments, json),
    {0}};

const verb replay_diff_verb = {
    .name = "diff",
    .summary = "Find the first tick, entity and field that differ",
    .about = "Two runs are played side by side over the ticks that both have. A run and a saved "
             "state are compared at the state's tick. The status is 1 if they differ.",
    .example = "camber replay diff before.db after.db\n"
               "camber replay diff mine.state theirs.state\n"
               "camber replay diff camber.db --run 3f9qk2x7m0ab --mark 2",
    .options = diff_options,
    .size = sizeof(diff_arguments),
    .run = diff_run};

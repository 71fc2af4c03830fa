/* camber replay list */
#include "core/data/text.h"
#include "core/math/real.h"
#include "replays/store/timestamp.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct list_arguments {
    replay_choice choice;
    const char *driver, *account, *room, *scene, *label;
    double since, until;
    int64_t limit;
    bool marked, json;
} list_arguments;

static bool list_parse_time(const char *text, void *member, camber_error *error) {
    return timestamp_parse(text, member, error);
}

/* ---- The table ---- */

enum { RUN, STARTED, ROOM, SCENE, SEED, TICKS, TIME, STATE, DRIVERS, COLUMNS };
enum { CELL_BYTES = 256, MAX_NAMED_DRIVERS = 8 };

typedef struct list_row {
    char cells[COLUMNS][CELL_BYTES];
} list_row;

static const list_row headings = {
    {"RUN", "STARTED (UTC)", "ROOM", "SCENE", "SEED", "TICKS", "TIME", "STATE", "DRIVERS"}};

static double list_number(camber_value map, const char *key) {
    return camber_number(camber_get(map, key));
}

static const char *list_text(camber_value map, const char *key) {
    const char *text = camber_text(camber_get(map, key));
    return *text ? text : "-";
}

PRINTF_LIKE(2) static void list_append(char cell[CELL_BYTES], const char *format, ...) {
    size_t used = strlen(cell);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell + used, CELL_BYTES - used, format, arguments);
    va_end(arguments);
    text_make_printable(cell);
}

static void list_fill(list_row *row, camber_value run) {
    *row = (list_row){0};
    const char *started = list_text(run, "startedAt");
    double seconds = floor(list_number(run, "ticks") / real_max(1, list_number(run, "tickRate")));
    list_append(row->cells[RUN], "%s", list_text(run, "run"));
    list_append(row->cells[STARTED], "%.10s %.8s", started,
                strlen(started) > 11 ? started + 11 : "");
    list_append(row->cells[ROOM], "%s", list_text(run, "room"));
    list_append(row->cells[SCENE], "%s", list_text(run, "scene"));
    list_append(row->cells[SEED], "%.0f", list_number(run, "seed"));
    list_append(row->cells[TICKS], "%.0f..%.0f", list_number(run, "from"), list_number(run, "to"));
    list_append(row->cells[TIME], "%.0f:%02.0f:%02.0f", floor(seconds / 3600),
                fmod(floor(seconds / 60), 60), fmod(seconds, 60));
    list_append(row->cells[STATE], "%s", list_text(run, "state"));
    camber_value drivers = camber_get(run, "drivers");
    CAMBER_EACH (driver, drivers)
        if (driver.index < MAX_NAMED_DRIVERS)
            list_append(row->cells[DRIVERS], "%s%s", driver.index ? ", " : "",
                        camber_text(driver.value));
    if (camber_count(drivers) > MAX_NAMED_DRIVERS)
        list_append(row->cells[DRIVERS], " and %zu more",
                    camber_count(drivers) - MAX_NAMED_DRIVERS);
    if (!camber_count(drivers))
        list_append(row->cells[DRIVERS], "-");
}

static int list_width(const char *cell) {
    int characters = 0;
    for (; *cell; cell++)
        characters += (*cell & 0xc0) != 0x80;
    return characters;
}

static void list_print_row(const list_row *row, const int *widths) {
    for (int column = 0; column < DRIVERS; column++)
        printf("%s%*s", row->cells[column], widths[column] - list_width(row->cells[column]) + 2,
               "");
    puts(row->cells[DRIVERS]);
}

static const char *list_who(camber_value map, const char *key) {
    return list_text(map, *camber_text(camber_get(map, key)) ? key : "car");
}

static void list_print_result(camber_value result) {
    const char *ending = list_text(result, "ending");
    char time[CELL_BYTES] = "";
    if (camber_bool(camber_get(result, "finished")))
        list_append(time, "%.3f s", list_number(result, "seconds"));
    else if (strcmp(ending, "ranked") == 0 || strcmp(ending, "eliminated") == 0)
        list_append(time, "%s", ending);
    else if (strcmp(ending, "unfinished") == 0)
        list_append(time, "did not finish");
    else
        list_append(time, "did not finish (%s)", ending);
    if (camber_kind_of(camber_get(result, "score")) == CAMBER_NUMBER)
        list_append(time, ", score %.15g", list_number(result, "score"));
    if (list_number(result, "bestLapSeconds") > 0)
        list_append(time, ", best lap %.3f s", list_number(result, "bestLapSeconds"));
    camber_value handover = camber_get(result, "tookOver");
    if (handover.at)
        list_append(time, ", took over from %s at %.1f s", list_text(handover, "from"),
                    list_number(handover, "seconds"));
    replay_print("    place %.0f: %s, %s", list_number(result, "position"),
                 list_who(result, "name"), time);
}

static void list_print_details(camber_value run) {
    if (camber_bool(camber_get(run, "pruned")))
        replay_print("    pruned: only its results and laps are left");
    if (*camber_text(camber_get(run, "label")))
        replay_print("    label: %s", list_text(run, "label"));
    if (camber_bool(camber_get(run, "tuned")))
        replay_print("    tuned: a command from outside changed its world");
    if (*camber_text(camber_get(run, "parent")))
        replay_print("    from run %s at tick %.0f", list_text(run, "parent"),
                     list_number(run, "parentTick"));
    CAMBER_EACH (gap, camber_get(run, "gaps"))
        replay_print("    gap between ticks %.0f and %.0f", list_number(gap.value, "from"),
                     list_number(gap.value, "to"));
    CAMBER_EACH (mark, camber_get(run, "marks")) {
        const char *who = list_who(mark.value, "driver");
        bool signed_by = strcmp(who, "-") != 0;
        replay_print("    mark %.0f at tick %.0f%s%s%s: %s", list_number(mark.value, "mark"),
                     list_number(mark.value, "tick"), signed_by ? " by " : "", signed_by ? who : "",
                     list_number(mark.value, "stateBytes") > 0 ? ", with a state" : "",
                     list_text(mark.value, "note"));
    }
    if (*camber_text(camber_get(run, "outcome")))
        replay_print("    race: %s", list_text(run, "outcome"));
    CAMBER_EACH (result, camber_get(run, "results"))
        list_print_result(result.value);
}

static void list_print_table(camber_value runs) {
    int widths[COLUMNS];
    list_row row;
    for (int column = 0; column < COLUMNS; column++)
        widths[column] = list_width(headings.cells[column]);
    CAMBER_EACH (run, runs) {
        list_fill(&row, run.value);
        for (int column = 0; column < COLUMNS; column++)
            if (widths[column] < list_width(row.cells[column]))
                widths[column] = list_width(row.cells[column]);
    }
    list_print_row(&headings, widths);
    CAMBER_EACH (run, runs) {
        list_fill(&row, run.value);
        list_print_row(&row, widths);
        list_print_details(run.value);
    }
}

static int list_use(replay_source *source, const void *given) {
    const list_arguments *asked = given;
    catalog_filter filter = {.run = asked->choice.run,
                             .room = asked->room,
                             .scene = asked->scene,
                             .label = asked->label,
                             .account = asked->account,
                             .driver = asked->driver,
                             .since = asked->since,
                             .until = asked->until,
                             .marked = asked->marked,
                             .limit = asked->limit == OPTION_ABSENT ? 0 : (uint32_t)asked->limit};
    camber_buffer runs = {0};
    int status = STATUS_FINE;
    if (!catalog_list(source->store, &filter, &runs, &source->error))
        status = replay_source_fail(source);
    else if (asked->json)
        output_json(camber_value_in(&runs));
    else
        list_print_table(camber_value_in(&runs));
    camber_buffer_free(&runs);
    return status;
}

static int list_run(const void *given) {
    return replay_source_use(&((const list_arguments *)given)->choice, REPLAY_FILE, list_use,
                             given);
}

static const option list_options[] = {
    OPTION_REPLAY_CHOICE(list_arguments, choice, "all"),
    OPTION(TEXT, list_arguments, driver, "--driver", .value = "NAME",
           .help = "Runs with a driver whose name holds NAME, or whose account is NAME"),
    OPTION(CUSTOM, list_arguments, since, "--since", .value = "TIME", .parse = list_parse_time,
           .help = "Runs that went on at TIME or later"),
    OPTION(CUSTOM, list_arguments, until, "--until", .value = "TIME", .parse = list_parse_time,
           .help = "Runs that had started by TIME"),
    OPTION(TEXT, list_arguments, room, "--room", .value = "NAME", .help = "Runs of this room"),
    OPTION(TEXT, list_arguments, scene, "--scene", .value = "NAME", .help = "Runs of this scene"),
    OPTION(TEXT, list_arguments, label, "--label", .value = "TEXT", .help = "Runs with this label"),
    OPTION(TEXT, list_arguments, account, "--account", .value = "ID",
           .help = "Runs that this account drove in"),
    OPTION(SWITCH, list_arguments, marked, "--marked", .help = "Runs with a mark"),
    OPTION(INTEGER, list_arguments, limit, "--limit", .value = "N", .min = 1, .max = 1e9,
           .help = "Only the newest N"),
    OPTION_JSON(list_arguments, json),
    {0}};

const verb replay_list_verb = {
    .name = "list",
    .summary = "List runs, with their drivers, marks and results",
    .about =
        "The oldest comes first. A TIME is 2026-03-14, 2026-03-14T09:26:53+01:00, 09:26 for "
        "today, an age such as 90s, 30m, 2h or 7d, or seconds since 1970. Without a zone it is "
        "in UTC.",
    .example = "camber replay list camber.db --driver tester --since 2h",
    .options = list_options,
    .size = sizeof(list_arguments),
    .run = list_run};

/* camber bench. */
#include "tools/cli/bench/workload.h"
#include "tools/cli/output.h"
#include "tools/cli/verb.h"

#include "core/data/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const bench_workload *const bench_tables[] = {
    bench_step_workloads,   bench_game_workloads,   bench_net_workloads,
    bench_replay_workloads, bench_python_workloads, NULL,
};

/* The workloads of all tables, by number. Returns NULL after the last. */
static const bench_workload *bench_at(size_t index) {
    for (const bench_workload *const *table = bench_tables; *table; table++)
        for (const bench_workload *workload = *table; workload->name; workload++)
            if (index-- == 0)
                return workload;
    return NULL;
}

static const bench_workload *bench_named(const char *name) {
    text_guess guess = {.wanted = name};
    const bench_workload *workload;
    for (size_t i = 0; (workload = bench_at(i)); i++) {
        if (strcmp(workload->name, name) == 0)
            return workload;
        text_guess_offer(&guess, workload->name);
    }
    output_misuse("no workload is called \"%s\"; the nearest is \"%s\"", name, guess.best);
    return NULL;
}

static void bench_print(const bench_workload *workload, int64_t size, camber_value figures) {
    printf("%s: %s", workload->name, workload->what);
    if (workload->size)
        printf(", with N = %" PRId64, size);
    putchar('\n');
    CAMBER_EACH (figure, figures) {
        double value = camber_number(figure.value);
        printf("    %-30s %12.*f\n", figure.key, value >= 100 || value == floor(value) ? 0 : 2,
               value);
    }
    fflush(stdout);
}

static bool bench_measure(const bench_workload *workload, bench_settings settings,
                          camber_buffer *all, camber_error *error) {
    settings.size = settings.size == OPTION_ABSENT ? workload->size : settings.size;
    settings.seconds = isnan(settings.seconds) ? workload->seconds : settings.seconds;
    camber_buffer figures = {0};
    size_t map = camber_open_map(&figures, NULL);
    bool measured = workload->measure(&settings, &figures, error);
    if (settings.json && workload->size)
        camber_put_number(&figures, "size", (double)settings.size);
    camber_close(&figures, map);
    if (!measured)
        error_prefix(error, "%s", workload->name);
    else if (settings.json)
        camber_put(all, workload->name, camber_value_in(&figures));
    else
        bench_print(workload, settings.size, camber_value_in(&figures));
    camber_buffer_free(&figures);
    return measured;
}

static const bench_workload *bench_chosen(const option_texts *names, size_t index) {
    if (!names->count)
        return bench_at(index);
    return index < names->count ? bench_named(names->items[index]) : NULL;
}

static int bench_run(const void *given) {
    const bench_settings *settings = given;
    const bench_workload *workload;
    for (size_t i = 0; i < settings->names.count; i++)
        if (!bench_named(settings->names.items[i]))
            return STATUS_USAGE;
    if (settings->size != OPTION_ABSENT &&
        (settings->names.count != 1 || !bench_chosen(&settings->names, 0)->size))
        return output_misuse("--size needs one workload that has an N, such as cars");
    if (settings->list) {
        for (size_t i = 0; (workload = bench_chosen(&settings->names, i)); i++)
            printf("%-10s %s\n", workload->name, workload->what);
        return STATUS_FINE;
    }

    camber_buffer all = {0};
    size_t map = camber_open_map(&all, NULL);
    int status = STATUS_FINE;
    for (size_t i = 0; (workload = bench_chosen(&settings->names, i)); i++) {
        camber_error error;
        if (!bench_measure(workload, *settings, &all, &error))
            status = output_failure(&error);
    }
    camber_close(&all, map);
    if (settings->json)
        output_json(camber_value_in(&all));
    camber_buffer_free(&all);
    return status;
}

static const option bench_options[] = {
    OPTION(TEXTS, bench_settings, names, "WORKLOAD", .help = "What to measure; by default, all"),
    OPTION(SWITCH, bench_settings, list, "--list", .help = "Name the workloads, and measure none"),
    OPTION(INTEGER, bench_settings, size, "--size", .value = "N", .min = 1, .max = 1e6,
           .help = "The N of the one workload that is named"),
    OPTION(NUMBER, bench_settings, seconds, "--seconds", .value = "S", .min = 0.01, .max = 3600,
           .help = "How long to measure each for"),
    OPTION(INTEGER, bench_settings, seats, "--seats", .value = "N", .min = 1,
           .max = CAMBER_MAX_SEATS, .help = "Seats in each room, in place of eight"),
    OPTION(SWITCH, bench_settings, no_udp, "--no-udp", .help = "Keep served clients to TCP"),
    OPTION(TEXT, bench_settings, scene, "--scene", .value = "NAME",
           .help = "A bundled scene for `game` and the served workloads, in place of theirs"),
    OPTION(INTEGER, bench_settings, threads, "--threads", .value = "N", .min = 1, .max = 64,
           .help = "Threads that verify, or of the server that a workload starts"),
    OPTION_JSON(bench_settings, json),
    {0}};

const verb bench_verb = {.name = "bench",
                         .summary = "Measure this machine",
                         .about = "A workload that fails, as one does whose clients miss their "
                                  "rate, is reported and gives no figure.",
                         .example = "camber bench standard\ncamber bench cars --size 1000 --json",
                         .options = bench_options,
                         .size = sizeof(bench_settings),
                         .run = bench_run};

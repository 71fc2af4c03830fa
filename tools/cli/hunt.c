/* camber hunt */
#include "replays/search/hunt.h"
#include "replays/play/parallel.h"
#include "server/load/scenes.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/progress.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/scene_flags.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { HUNT_KEPT_BYTES = 32 << 20 };

typedef struct hunt_seeds {
    int64_t first, last;
} hunt_seeds;

typedef struct hunt_arguments {
    const char *scene, *until, *entity, *output;
    scene_flags flags;
    hunt_seeds seeds;
    int64_t ticks, seats, check_every, max_finds, threads;
    bool no_commands, json;
} hunt_arguments;

static bool hunt_parse_seeds(const char *text, void *member, camber_error *error) {
    static const option seed = {.type = OPTION_INTEGER, .max = (double)CAMBER_MAX_SEED};
    hunt_seeds *seeds = member;
    char first[32];
    const char *dots = strstr(text, "..");
    snprintf(first, sizeof first, "%.*s", (int)strcspn(text, "."), text);
    return (text + strlen(first) == (dots ? dots : text + strlen(text)) &&
            option_parse_value(&seed, first, &seeds->first, NULL) &&
            option_parse_value(&seed, dots ? dots + 2 : text, &seeds->last, NULL) &&
            seeds->first <= seeds->last) ||
           error_set(error, CAMBER_INVALID,
                     "must be a seed, or a rising range of them such as 0..999, got \"%s\"", text);
}

/* A crash is a find too, and all that can be saved of it is its seed. */
static void hunt_name_the_seed(int signal_number) {
    char line[] = "camber: crashed on seed                     \n";
    char digits[20];
    size_t count = 0, at = strlen("camber: crashed on seed ");
    for (uint64_t seed = hunt_current_seed(); seed || !count; seed /= 10)
        digits[count++] = (char)('0' + seed % 10);
    while (count)
        line[at++] = digits[--count];
    line[at++] = '\n';
    if (write(STDERR_FILENO, line, at) < 0)
        _exit(STATUS_ENVIRONMENT);
    raise(signal_number);
}

static void hunt_catch_crashes(void) {
    static const int crashes[] = {SIGSEGV, SIGABRT, SIGFPE, SIGBUS, SIGILL};
    struct sigaction action = {.sa_handler = hunt_name_the_seed, .sa_flags = (int)SA_RESETHAND},
                     old;
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        if (sigaction(crashes[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) /* no sanitizer */
            sigaction(crashes[i], &action, NULL);
}

static bool hunt_go_on(void *bar, uint64_t seeds) {
    progress_update(bar, seeds);
    return !interrupt_requested();
}

static void hunt_put_find(const hunt_find *find, const char *path, camber_buffer *out) {
    size_t map = camber_open_map(out, NULL);
    camber_put_number(out, "seed", (double)find->seed);
    camber_put_number(out, "tick", (double)find->sighting.tick);
    camber_put_text(out, goal_kind_names[find->sighting.kind], find->sighting.name);
    camber_put_text(out, "note", find->sighting.note);
    camber_put_text(out, "report", path);
    camber_close(out, map);
}

static bool hunt_write_finds(const hunt_arguments *asked, const hunt_options *options,
                             const hunt_result *result, camber_buffer *out, camber_error *error) {
    if (result->find_count && mkdir(asked->output, 0777) != 0 && errno != EEXIST)
        return error_set(error, CAMBER_ENVIRONMENT, "%s: %s", asked->output, strerror(errno));
    size_t list = camber_open_list(out, "finds");
    for (const hunt_find *find = result->finds; find < result->finds + result->find_count; find++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/hunt-%.*s-%" PRIu64 ".db", asked->output,
                 (int)strcspn(options->scene_name, "."), options->scene_name, find->seed);
        if (!hunt_write_report(options, find, path, error))
            return false;
        hunt_put_find(find, path, out);
        if (!asked->json)
            replay_print("%s: seed %" PRIu64 ", tick %" PRIu64 ": %s", path, find->seed,
                         find->sighting.tick, find->sighting.note);
    }
    camber_close(out, list);
    return true;
}

static bool hunt_report(const hunt_arguments *asked, const hunt_options *options,
                        const hunt_result *result, camber_error *error) {
    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    camber_put_number(&out, "seeds", (double)result->seeds);
    camber_put_number(&out, "ticks", (double)result->ticks);
    bool written = hunt_write_finds(asked, options, result, &out, error);
    if (written && asked->json)
        replay_print_map(&out, map);
    else if (written)
        printf("%" PRIu32 " find%s in %" PRIu64 " seed%s, %" PRIu64 " ticks%s\n",
               result->find_count, result->find_count == 1 ? "" : "s", result->seeds,
               result->seeds == 1 ? "" : "s", result->ticks,
               result->seeds <= options->last_seed - options->first_seed ? " (stopped early)" : "");
    camber_buffer_free(&out);
    return written;
}

static int hunt_start(const void *given) {
    const hunt_arguments *asked = given;
    camber_error error;
    progress bar = progress_start("seeds", (uint64_t)(asked->seeds.last - asked->seeds.first) + 1);
    hunt_options options = {.scene_name = scenes_label(asked->scene),
                            .wanted.events.entity = asked->entity,
                            .first_seed = (uint64_t)asked->seeds.first,
                            .last_seed = (uint64_t)asked->seeds.last,
                            .ticks = (uint64_t)asked->ticks,
                            .check_every = (uint64_t)asked->check_every,
                            .seats = asked->seats == OPTION_ABSENT ? 0 : (uint32_t)asked->seats,
                            .commands = !asked->no_commands,
                            .threads = asked->threads == OPTION_ABSENT ? parallel_cores()
                                                                       : (uint32_t)asked->threads,
                            .max_finds = (uint32_t)asked->max_finds,
                            .progress = hunt_go_on,
                            .context = &bar};
    if (asked->entity && !asked->until)
        return output_misuse("--entity needs --until");
    options.scene = scene_flags_open(asked->scene, &asked->flags, options.first_seed, &error);
    if (!options.scene ||
        (asked->until && !goal_read(&options.wanted, asked->until, options.scene, &error))) {
        camber_scene_release(options.scene);
        return output_failure(&error);
    }
    replay_doubt_entity(asked->entity, options.scene);

#ifdef __GLIBC__
    /* Each check makes two worlds. Giving their pages back and getting new ones takes as long. */
    mallopt(M_MMAP_THRESHOLD, HUNT_KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * HUNT_KEPT_BYTES);
#endif
    interrupt_catch();
    hunt_catch_crashes();
    hunt_result result;
    bool fine = hunt_run(&options, &result, &error);
    progress_clear(&bar);
    fine = fine && hunt_report(asked, &options, &result, &error);
    free(result.finds);
    camber_scene_release(options.scene);
    return !fine ? output_failure(&error) : result.find_count ? STATUS_VERDICT : STATUS_FINE;
}

static const option hunt_flags[] = {
    OPTION(TEXT, hunt_arguments, scene, "SCENE", .required = true, .help = SCENE_HELP),
    OPTION(CUSTOM, hunt_arguments, seeds, "--seeds", .value = "A..B", .preset = "0..999",
           .parse = hunt_parse_seeds, .help = "The seeds to try, both ends included"),
    OPTION(TEXT, hunt_arguments, until, "--until", .value = "TYPE",
           .help = "Look for an event, or a variable such as 'health<=0', and not for a fault"),
    OPTION(TEXT, hunt_arguments, entity, "--entity", .value = "ID",
           .help = "The event must name this entity"),
    OPTION(INTEGER, hunt_arguments, ticks, "--ticks", .value = "N", .min = 1, .max = 1e9,
           .preset = "1200", .help = "Drive each seed for N ticks"),
    OPTION(INTEGER, hunt_arguments, seats, "--seats", .value = "N", .min = 1,
           .max = CAMBER_MAX_SEATS,
           .help = "Seats (default: the scene's own, and up to three more by the seed)"),
    OPTION(SWITCH, hunt_arguments, no_commands, "--no-commands", .help = "Only drive"),
    OPTION(INTEGER, hunt_arguments, check_every, "--check-every", .value = "K", .min = 1,
           .max = 1e9, .preset = "30",
           .help = "Check the invariants at every Kth tick, and after commands"),
    OPTION(TEXT, hunt_arguments, output, "--output", .letter = 'o', .value = "DIR", .preset = ".",
           .help = "Write each find's report here, as hunt-SCENE-SEED.db"),
    OPTION(INTEGER, hunt_arguments, max_finds, "--max-finds", .value = "N", .min = 1, .max = 100000,
           .preset = "10", .help = "Stop at N finds, those of the lowest seeds"),
    OPTION(INTEGER, hunt_arguments, threads, "--threads", .value = "N", .min = 1,
           .max = PARALLEL_MAX_THREADS, .help = "Threads (default: one a core)"),
    OPTION_SCENE_FLAGS(hunt_arguments, flags),
    OPTION_JSON(hunt_arguments, json),
    {0}};

const verb hunt_verb = {
    .name = "hunt",
    .summary = "Drive a scene at random until something breaks or happens",
    .about =
        "Each seed gives a world, random inputs and random commands. A fault is a broken invariant "
        "or a failure of the game's script that no random command has led to. A find is written as "
        "a "
        "report that every replay verb reads, with a mark on its tick, and makes the status 1.",
    .example = "camber hunt highway --seeds 0..9999\n"
               "camber hunt drift.json --until car.contact --no-commands -o finds",
    .options = hunt_flags,
    .size = sizeof(hunt_arguments),
    .run = hunt_start};

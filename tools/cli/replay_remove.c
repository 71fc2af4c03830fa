/* camber replay remove */
#include "replays/prune/removal.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <inttypes.h>

typedef struct remove_arguments {
    replay_choice choice;
    int64_t mark;
    bool marks, json;
} remove_arguments;

static void remove_report(const remove_arguments *asked, bool whole, uint64_t marks) {
    camber_buffer out = {0};
    if (asked->json) {
        size_t map = camber_open_map(&out, NULL);
        camber_put_text(&out, "run", asked->choice.run);
        camber_put_bool(&out, "whole", whole);
        if (!whole)
            camber_put_number(&out, "marks", (double)marks);
        replay_print_map(&out, map);
    } else if (whole) {
        replay_print("removed run %s", asked->choice.run);
    } else {
        replay_print("removed %" PRIu64 " mark%s of run %s", marks, marks == 1 ? "" : "s",
                     asked->choice.run);
    }
}

static int remove_run(const void *given) {
    const remove_arguments *asked = given;
    uint32_t mark = asked->mark == OPTION_ABSENT ? 0 : (uint32_t)asked->mark;
    if (mark && asked->marks)
        return output_misuse("give --mark for one mark or --marks for all, not both");

    replay_source source = {.path = asked->choice.path};
    camber_error *error = &source.error;
    bool whole = !mark && !asked->marks;
    uint64_t marks = 0;
    source.store = archive_open_to_write(source.path, ARCHIVE_EDIT, error);
    bool removed = source.store &&
                   catalog_find(source.store, asked->choice.run, &source.run, error) &&
                   (whole ? removal_of_run(source.store, &source.run, error)
                          : removal_of_marks(source.store, &source.run, mark, &marks, error));
    replay_source_close(&source);
    if (!removed)
        return replay_source_fail(&source);
    remove_report(asked, whole, marks);
    return STATUS_FINE;
}

static const option remove_options[] = {
    OPTION(TEXT, remove_arguments, choice.path, "DB", .required = true,
           .help = "A database of runs"),
    OPTION(TEXT, remove_arguments, choice.run, "--run", .value = "ID", .required = true,
           .help = "Which run"),
    OPTION_REPLAY_MARK(remove_arguments, mark, "Remove only this mark"),
    OPTION(SWITCH, remove_arguments, marks, "--marks", .help = "Remove only the run's marks"),
    OPTION_JSON(remove_arguments, json),
    {0}};

const verb replay_remove_verb = {
    .name = "remove",
    .summary = "Remove a run for good, or its marks",
    .about =
        "A run goes with its marks, results and laps. One that is being recorded can lose only "
        "its marks. A run with no mark left is pruned like any other.",
    .example = "camber replay remove camber.db --run 3f9qk2x7m0ab --marks",
    .options = remove_options,
    .size = sizeof(remove_arguments),
    .run = remove_run};

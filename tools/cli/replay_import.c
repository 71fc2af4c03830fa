/* camber replay import */
#include "replays/transfer/import.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <string.h>

typedef struct import_arguments {
    replay_choice choice;
    option_texts files;
    bool trusted, json;
} import_arguments;

typedef struct importer {
    const import_arguments *asked;
    archive *target;
    replay_source source;
    camber_buffer results;
} importer;

static bool import_one(void *context, const run_info *run, camber_error *error) {
    static const char *const outcomes[] = {"added", "present", "extended", "renamed"};
    static const char *const phrases[] = {"added", "was there already", "replaced a clip of itself",
                                          "added beside its other ticks, as "};
    importer *self = context;
    const char *path = self->asked->choice.path;
    /* Opened only now, so that a mistyped FILE leaves no empty database behind. */
    if (!self->target && !(self->target = archive_open_to_write(path, ARCHIVE_ADD, error)))
        return error_prefix(error, "cannot import into %s", path);
    import_result result;
    if (!import_run(self->source.store, run, self->target, &result, error) ||
        (self->asked->trusted && strcmp(result.id, run->id) == 0 &&
         !import_trust(self->target, run->id, error)))
        return error_prefix(error, "cannot import into %s", path);
    if (!self->asked->json)
        replay_print("run %s: %s%s", run->id, phrases[result.outcome],
                     result.outcome == IMPORT_RENAMED ? result.id : "");
    size_t map = camber_open_map(&self->results, NULL);
    camber_put_text(&self->results, "run", result.id);
    camber_put_text(&self->results, "outcome", outcomes[result.outcome]);
    camber_close(&self->results, map);
    return true;
}

static int import_start(const void *given) {
    importer self = {.asked = given};
    const import_arguments *asked = given;
    int status = STATUS_FINE;
    size_t list = camber_open_list(&self.results, NULL);
    for (size_t i = 0; i < asked->files.count && status == STATUS_FINE; i++) {
        replay_choice file = {asked->files.items[i], asked->choice.run};
        if (replay_would_overwrite(&file, asked->choice.path)) {
            status = STATUS_USAGE;
            break;
        }
        if (!replay_source_open(&self.source, &file, REPLAY_FILE) ||
            !catalog_each(self.source.store, &(catalog_filter){.run = file.run}, import_one, &self,
                          &self.source.error))
            status = replay_source_fail(&self.source);
        replay_source_close(&self.source);
    }
    camber_close(&self.results, list);
    if (asked->json)
        output_json(camber_value_in(&self.results));
    camber_buffer_free(&self.results);
    archive_close(self.target);
    return status;
}

static const option import_options[] = {
    OPTION(TEXT, import_arguments, choice.path, "DB", .required = true,
           .help = "The database to add to, which is made if it is missing"),
    OPTION(TEXTS, import_arguments, files, "FILE", .required = true,
           .help = "Exports or databases to take runs from"),
    OPTION(TEXT, import_arguments, choice.run, "--run", .value = "ID",
           .help = "Which run (default: all)"),
    OPTION(SWITCH, import_arguments, trusted, "--trusted",
           .help = "Your own servers wrote them: put their matches in the feed and on the boards"),
    OPTION_JSON(import_arguments, json),
    {0}};

const verb replay_import_verb = {
    .name = "import",
    .summary = "Merge runs into a database",
    .about = "Each run is checked, and goes in whole or not at all. One that is there already only "
             "brings its marks.",
    .example = "camber replay import reports.db report.db other.db",
    .options = import_options,
    .size = sizeof(import_arguments),
    .run = import_start};

/* What the replay verbs share: naming a run, opening it, and walking over its ticks. */
#ifndef TOOLS_CLI_REPLAY_SOURCE_H
#define TOOLS_CLI_REPLAY_SOURCE_H

#include "proto/snapshot/event_log.h"
#include "replays/play/playback.h"
#include "replays/store/catalog.h"
#include "tools/cli/output.h"
#include "tools/cli/verb.h"

typedef struct replay_choice {
    const char *path, *run;
} replay_choice;

typedef struct replay_span {
    int64_t from, to;
} replay_span;

#define REPLAY_DB_HELP "A database of runs, or an export"

/* Rows for a table of options, where `member` is a replay_choice, an int64_t or a replay_span. */
#define OPTION_REPLAY_CHOICE(record, member, otherwise)                                            \
    OPTION(TEXT, record, member.path, "DB", .required = true, .help = REPLAY_DB_HELP),             \
        OPTION(TEXT, record, member.run, "--run", .value = "ID",                                   \
               .help = "Which run (default: " otherwise ")")
#define OPTION_REPLAY_RUN(record, member) OPTION_REPLAY_CHOICE(record, member, "the newest")
#define OPTION_REPLAY_TICK(record, member, name, text)                                             \
    OPTION(INTEGER, record, member, name, .value = "TICK", .max = 1e15, .help = text)
#define OPTION_REPLAY_MARK(record, member, text)                                                   \
    OPTION(INTEGER, record, member, "--mark", .value = "N", .min = 1, .max = 1e9, .help = text)
#define OPTION_REPLAY_SPAN(record, member)                                                         \
    OPTION_REPLAY_TICK(record, member.from, "--from", "Start here (default: the run's first)"),    \
        OPTION_REPLAY_TICK(record, member.to, "--to", "End here (default: the run's last)")

typedef struct replay_source {
    const char *path;
    archive *store;
    run_info run;
    playback *cursor;
    camber_error error; /* for the calls that a verb makes */
} replay_source;

typedef enum replay_depth { REPLAY_FILE, REPLAY_RUN, REPLAY_CURSOR } replay_depth;

/* Opens as much as `depth` says. Close the source even after a failure, which `error` holds. */
bool replay_source_open(replay_source *source, const replay_choice *choice, replay_depth depth);
void replay_source_close(replay_source *source);

/* Opens a source, hands it to `use` and closes it. Returns the exit status. */
int replay_source_use(const replay_choice *choice, replay_depth depth,
                      int (*use)(replay_source *source, const void *arguments),
                      const void *arguments);

/* Prints the source's error after its path, and returns the exit status. */
int replay_source_fail(replay_source *source);

/* Warns if this build has computed something else than was recorded, and says whether it has. */
bool replay_source_warn(const replay_source *source);

/* Warns if `id`, which may be NULL, looks mistyped. It is no error, since commands add entities. */
void replay_doubt_entity(const char *id, const camber_scene *scene);

/* Clamps the span to the run, or takes the clip around `mark` unless that is OPTION_ABSENT. */
bool replay_source_range(replay_source *source, replay_span span, int64_t mark, uint64_t *from,
                         uint64_t *to);

/* Calls `visit` at each tick of the range that can be played, until it returns false. Events pile
 * up in the log for the visit to clear. Gaps and damage are passed over with a warning. Returns the
 * exit status. */
int replay_source_walk(replay_source *source, uint64_t from, uint64_t to,
                       bool (*visit)(void *context, event_log *events), void *context);

/* Whether `output`, which may be NULL, is the very file that is being read. Says so if it is. */
bool replay_would_overwrite(const replay_choice *choice, const char *output);

/* NULL and "-" are. */
bool replay_is_standard_output(const char *path);

/* Writes `bytes` to standard output, or as a file that replaces no database, and frees them.
 * Returns the status. */
int replay_write_file(const char *path, camber_buffer *bytes);

/* Prints a line that may quote a file, whose text must not get to command the terminal. */
PRINTF_LIKE(1) void replay_print(const char *format, ...);

/* Closes the map that `out` starts with, prints it as JSON and frees it. */
void replay_print_map(camber_buffer *out, size_t map);

#endif

/* camber replay: the verbs that work on recorded runs. */
#include "tools/cli/replay_verbs.h"

static const verb *const replay_verbs[] = {
    &replay_list_verb,   &replay_verify_verb, &replay_show_verb,
    &replay_trace_verb,  &replay_events_verb, &replay_plot_verb,
    &replay_serve_verb,  &replay_diff_verb,   &replay_rerun_verb,
    &replay_shrink_verb, &replay_export_verb, &replay_import_verb,
    &replay_prune_verb,  &replay_remove_verb, NULL};

const verb replay_verb = {
    .name = "replay",
    .summary = "Find, check, look into and cut recorded runs",
    .about = "DB is a server's database or an export, and may be in use. Only import, prune, "
             "remove and rerun ever change one.",
    .example = "camber replay list camber.db --driver tester --since 2h\n"
               "camber replay export camber.db --mark 1 -o report.db\n"
               "camber replay verify report.db",
    .verbs = replay_verbs};

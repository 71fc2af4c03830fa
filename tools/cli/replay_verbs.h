/* The verbs under `camber replay`. */
#ifndef TOOLS_CLI_REPLAY_VERBS_H
#define TOOLS_CLI_REPLAY_VERBS_H

#include "tools/cli/verb.h"

extern const verb replay_list_verb, replay_verify_verb, replay_show_verb, replay_trace_verb,
    replay_events_verb, replay_plot_verb, replay_export_verb, replay_import_verb, replay_prune_verb,
    replay_remove_verb, replay_diff_verb, replay_rerun_verb, replay_shrink_verb, replay_serve_verb;

#endif

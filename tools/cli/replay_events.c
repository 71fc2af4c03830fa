/* camber replay events */
#include "replays/play/event_filter.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <stdio.h>

typedef struct events_arguments {
    replay_choice choice;
    replay_span span;
    option_texts types;
    const char *entity;
    bool json;
} events_arguments;

typedef struct events_printer {
    event_filter filter;
    bool as_list;
    size_t printed;
} events_printer;

static bool events_visit(void *context, event_log *events) {
    events_printer *self = context;
    bool going = true;
    camber_event event;
    for (size_t at = 0; going && event_log_next(events, &at, &event);) {
        if (!event_filter_passes(&self->filter, &event))
            continue;
        if (self->as_list)
            putchar(self->printed++ ? ',' : ' ');
        going = output_json_line(event.body);
    }
    event_log_clear(events);
    return going;
}

static int events_use(replay_source *source, const void *given) {
    const events_arguments *asked = given;
    events_printer self = {.filter.entity = asked->entity, .as_list = asked->json};
    for (size_t i = 0; i < asked->types.count; i++)
        if (!event_filter_add(&self.filter, asked->types.items[i], playback_scene(source->cursor),
                              &source->error))
            return output_failure(&source->error);
    replay_doubt_entity(asked->entity, playback_scene(source->cursor));
    uint64_t from, to;
    if (!replay_source_range(source, asked->span, OPTION_ABSENT, &from, &to))
        return replay_source_fail(source);
    if (asked->json)
        puts("[");
    int status = replay_source_walk(source, from, to, events_visit, &self);
    if (asked->json)
        puts("]");
    return status;
}

static int events_run(const void *given) {
    return replay_source_use(&((const events_arguments *)given)->choice, REPLAY_CURSOR, events_use,
                             given);
}

static const option events_options[] = {
    OPTION_REPLAY_RUN(events_arguments, choice),
    OPTION(TEXTS, events_arguments, types, "--type", .value = "TYPE",
           .help =
               "Only this type, game's own event, or pattern such as 'race.*'; may be repeated"),
    OPTION(TEXT, events_arguments, entity, "--entity", .value = "ID",
           .help = "Only events that name this entity, in any role"),
    OPTION_REPLAY_SPAN(events_arguments, span),
    OPTION(SWITCH, events_arguments, json, "--json", .help = "Print one list, not JSON Lines"),
    {0}};

const verb replay_events_verb = {
    .name = "events",
    .summary = "Print a run's events, one a line",
    .example = "camber replay events report.db --type car.contact --entity Car --from 600",
    .options = events_options,
    .size = sizeof(events_arguments),
    .run = events_run};

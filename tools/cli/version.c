/* camber version, which is also camber --version. */
#include "proto/build_id.h"
#include "replays/store/tables.h"
#include "server/settings.h"
#include "tools/cli/output.h"
#include "tools/cli/verb.h"

#include <stdio.h>

typedef struct version_arguments {
    bool json;
} version_arguments;

static int version_run(const void *given) {
    const version_arguments *arguments = given;
    if (!arguments->json) {
        printf("camber %s (rules %d, protocol %d, schema %d, build %s)\n", CAMBER_VERSION,
               CAMBER_RULES, PROTOCOL_VERSION, TABLES_VERSION, build_id);
        return STATUS_FINE;
    }
    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    camber_put_text(&out, "version", CAMBER_VERSION);
    camber_put_number(&out, "rules", CAMBER_RULES);
    camber_put_number(&out, "protocol", PROTOCOL_VERSION);
    camber_put_number(&out, "schema", TABLES_VERSION);
    camber_put_text(&out, "build", build_id);
    camber_close(&out, map);
    output_json(camber_value_in(&out));
    camber_buffer_free(&out);
    return STATUS_FINE;
}

static const option version_options[] = {OPTION_JSON(version_arguments, json), {0}};

const verb version_verb = {
    .name = "version",
    .summary = "Print the release, and its rules, protocol and schema",
    .about = "The rules say what a step computes, the protocol what goes over the wire, and the "
             "schema how recordings are stored. A release handles all older ones of each.",
    .example = "camber version --json",
    .options = version_options,
    .size = sizeof(version_arguments),
    .run = version_run};

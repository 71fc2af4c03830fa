/* camber check: validates a scene and sums it up, or prints what scenes may hold. */
#include "core/data/text.h"
#include "core/scene/scene.h"
#include "proto/scene/game_types.h"
#include "proto/scene/schema.h"
#include "proto/text/json.h"
#include "server/load/scenes.h"
#include "server/report/log.h"
#include "tools/cli/output.h"
#include "tools/cli/scene_flags.h"
#include "tools/cli/verb.h"

#include <stdio.h>

typedef struct check_arguments {
    const char *scene;
    scene_flags flags;
    uint64_t seed;
    bool schema, reference, types, json;
} check_arguments;

static void check_warn(void *warnings, const char *message) {
    log_warning("%s", message);
    camber_put_text(warnings, NULL, message);
}

/* How many entities have each component that the simulation uses. */
static void check_count_components(const camber_scene *scene, camber_buffer *out) {
    camber_value entities = scene_entities_of(camber_scene_document(scene));
    camber_buffer catalogue = {0};
    camber_catalogue_under(camber_scene_about(scene).rules, &catalogue);
    size_t map = camber_open_map(out, "components");
    CAMBER_EACH (kind, camber_get(camber_value_in(&catalogue), "components")) {
        uint32_t count = 0;
        CAMBER_EACH (owner, entities)
            count += camber_get(camber_get(owner.value, "components"), kind.key).at != NULL;
        if (count)
            camber_put_number(out, kind.key, count);
    }
    camber_close(out, map);
    out->failed |= catalogue.failed;
    camber_buffer_free(&catalogue);
}

static void check_sum_up(const camber_world *world, camber_buffer *out) {
    const camber_scene *scene = camber_world_scene(world);
    camber_scene_info about = camber_scene_about(scene);
    camber_put_number(out, "entities", about.entities);
    camber_put_number(out, "seats", about.seats);
    camber_put_number(out, "rules", about.rules);
    camber_put_number(out, "tickRate", about.tick_rate);
    camber_put_text(out, "handedness", about.right_handed ? "right" : "left");
    check_count_components(scene, out);
    if (about.track) {
        size_t map = camber_open_map(out, "track");
        camber_put_number(out, "length", camber_track_length(about.track));
        camber_put_bool(out, "closed", camber_track_closed(about.track));
        camber_put_bool(out, "seeded", about.seeded_track);
        camber_close(out, map);
    }
    camber_race contest;
    if (camber_world_race(world, &contest)) {
        size_t map = camber_open_map(out, "race");
        camber_put_number(out, "laps", contest.laps);
        camber_put_number(out, "distance", contest.distance);
        camber_close(out, map);
    }
}

static double check_number(camber_value map, const char *key) {
    return camber_number(camber_get(map, key));
}

static void check_print(camber_value summary) {
    camber_value track = camber_get(summary, "track"), contest = camber_get(summary, "race");
    size_t warnings = camber_count(camber_get(summary, "warnings"));
    printf("%s: valid", camber_text(camber_get(summary, "scene")));
    if (warnings)
        printf(", with %zu warning%s", warnings, warnings == 1 ? "" : "s");
    printf("\n  entities    %.0f\n  seats       %.0f\n  rules       %.0f, at %.0f Hz, %s-handed\n",
           check_number(summary, "entities"), check_number(summary, "seats"),
           check_number(summary, "rules"), check_number(summary, "tickRate"),
           camber_text(camber_get(summary, "handedness")));
    if (track.at)
        printf("  track       %.0f m, %s%s\n", check_number(track, "length"),
               camber_bool(camber_get(track, "closed")) ? "closed" : "open",
               camber_bool(camber_get(track, "seeded")) ? ", another for each seed" : "");
    if (contest.at && check_number(contest, "laps") == 0)
        puts("  race        a match, with no finish line");
    else if (contest.at)
        printf("  race        %.0f lap%s, %.0f m\n", check_number(contest, "laps"),
               check_number(contest, "laps") == 1 ? "" : "s", check_number(contest, "distance"));
    CAMBER_EACH (kind, camber_get(summary, "components"))
        printf("  %-12s%.0f %s\n", kind.index ? "" : "components", camber_number(kind.value),
               kind.key);
}

/* Makes a world too, since some limits show only then. */
static camber_world *check_load(const check_arguments *asked, camber_buffer *warnings,
                                camber_error *error) {
    scene_options options = scene_flags_options(&asked->flags, asked->seed);
    options.load.warn = check_warn;
    options.load.context = warnings;
    camber_scene *scene = scenes_open(asked->scene, &options, error);
    if (!scene)
        return NULL;
    camber_world *world =
        camber_world_create(scene, &(camber_world_options){.seed = asked->seed}, error);
    camber_scene_release(scene);
    if (!world)
        error_prefix(error, "%s", asked->scene);
    return world;
}

static bool check_scene(const check_arguments *asked, camber_buffer *out, camber_error *error) {
    char name[sizeof error->message];
    snprintf(name, sizeof name, "%s", asked->scene);
    text_make_printable(name);
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "scene", name);
    size_t warnings = camber_open_list(out, "warnings");
    camber_world *world = check_load(asked, out, error);
    if (!world)
        return false;
    camber_close(out, warnings);
    check_sum_up(world, out);
    camber_close(out, map);
    camber_world_destroy(world);
    if (out->failed)
        return error_no_memory(error);
    if (asked->json)
        output_json(camber_value_in(out));
    else
        check_print(camber_value_in(out));
    return true;
}

static bool check_describe(const check_arguments *asked, camber_buffer *text, camber_error *error) {
    camber_buffer catalogue = {0}, schema = {0};
    camber_catalogue_under(scene_flags_rules(&asked->flags, CAMBER_RULES), &catalogue);
    if (asked->schema) {
        schema_write(camber_value_in(&catalogue), &schema);
        json_write_indented(camber_value_in(&schema), text);
        camber_buffer_append(text, "\n", 1);
    } else {
        schema_write_reference(camber_value_in(&catalogue), text);
    }
    bool failed = catalogue.failed || schema.failed || text->failed;
    camber_buffer_free(&catalogue);
    camber_buffer_free(&schema);
    if (failed)
        return error_no_memory(error);
    fwrite(text->data, 1, text->size, stdout);
    return true;
}

static bool check_declare(const check_arguments *asked, camber_buffer *text, camber_error *error) {
    camber_scene *scene = scene_flags_open(asked->scene, &asked->flags, asked->seed, error);
    if (!scene)
        return false;
    game_types_write(scene, text);
    camber_scene_release(scene);
    if (text->failed)
        return error_no_memory(error);
    fwrite(text->data, 1, text->size, stdout);
    return true;
}

static int check_main(const void *given) {
    const check_arguments *asked = given;
    if (asked->schema ? asked->reference : !asked->scene && !asked->reference)
        return output_misuse(
            "give one of SCENE, --schema and --reference (see \"camber check --help\")");
    if (asked->types && (asked->schema || asked->reference || asked->json))
        return output_misuse("--types takes a SCENE, and no other format");
    camber_buffer out = {0};
    camber_error error;
    bool fine = asked->schema || asked->reference ? check_describe(asked, &out, &error)
                : asked->types                    ? check_declare(asked, &out, &error)
                                                  : check_scene(asked, &out, &error);
    camber_buffer_free(&out);
    return fine ? STATUS_FINE : output_failure(&error);
}

static const option check_options[] = {
    OPTION(TEXT, check_arguments, scene, "SCENE", .help = SCENE_HELP),
    OPTION_SCENE_FLAGS(check_arguments, flags),
    OPTION(SEED, check_arguments, seed, "--seed", .value = "N", .preset = "0",
           .help = "The seed that draws a generated track"),
    OPTION(SWITCH, check_arguments, schema, "--schema", .help = "Print the JSON Schema of scenes"),
    OPTION(SWITCH, check_arguments, reference, "--reference",
           .help = "Print every component, command and event, as Markdown"),
    OPTION(SWITCH, check_arguments, types, "--types",
           .help = "Print TypeScript declarations for the scene's script"),
    OPTION_JSON(check_arguments, json),
    {0}};

const verb check_verb = {
    .name = "check",
    .summary = "Validate a scene and sum it up",
    .about = "An unknown name is a warning, with the nearest known name. Anything else that is "
             "wrong is an error, with its path, and the exit status is 2.",
    .example = "camber check circuit --strict\n"
               "camber check karts --types > camber.d.ts\n"
               "camber check --schema > scene.schema.json",
    .options = check_options,
    .size = sizeof(check_arguments),
    .run = check_main};

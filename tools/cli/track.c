/* camber track: measures a scene's track, and exports it. */
#include "core/track/mesh/scenery.h"
#include "proto/export/gltf.h"
#include "proto/export/track_look.h"
#include "proto/export/track_map.h"
#include "proto/text/json.h"
#include "server/load/scenes.h"
#include "tools/cli/output.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/scene_flags.h"
#include "tools/cli/verb.h"

#include <stdio.h>

typedef struct track_arguments {
    const char *scene, *glb, *svg, *document;
    double at;
    uint64_t seed;
    scene_flags flags;
    bool json;
} track_arguments;

static const option track_options[] = {
    OPTION(TEXT, track_arguments, scene, "SCENE", .required = true, .help = SCENE_HELP),
    OPTION(NUMBER, track_arguments, at, "--at", .value = "METRES", .min = -FIELD_FAR,
           .max = FIELD_FAR,
           .help = "Describe one place; this wraps round a loop, and stops at an open end"),
    OPTION(TEXT, track_arguments, glb, "--glb", .value = "FILE",
           .help = "Write the surface, terrain and props as glTF 2.0 binary"),
    OPTION(TEXT, track_arguments, svg, "--svg", .value = "FILE",
           .help = "Write a map with the zones"),
    OPTION(TEXT, track_arguments, document, "--scene", .value = "FILE",
           .help = "Write the scene as JSON, with the track's points in it"),
    OPTION(SEED, track_arguments, seed, "--seed", .value = "N",
           .help = "Draws a generated track that has no seed of its own"),
    OPTION_SCENE_FLAGS(track_arguments, flags),
    OPTION_JSON(track_arguments, json),
    {0}};

static void track_describe_place(const camber_track *track, double along, camber_buffer *out) {
    camber_station station = camber_track_at(track, along);
    camber_put_number(out, "x", station.x + 0.0);
    camber_put_number(out, "y", station.y + 0.0);
    camber_put_number(out, "z", station.z + 0.0);
    camber_put_number(out, "width", station.right - station.left);
    camber_put_number(out, "left", station.left);
    camber_put_number(out, "right", station.right);
    camber_put_number(out, "yaw", atan2(station.forward_x + 0.0, station.forward_z));
    camber_put_number(out, "slope", station.slope + 0.0);
    camber_put_number(out, "camber", station.camber + 0.0);
    camber_put_number(out, "curvature", station.curvature + 0.0);
    size_t zones = camber_open_map(out, "zones");
    const char *zone;
    for (size_t i = 0; (zone = camber_track_zone(track, i)); i++)
        camber_put_number(out, zone, camber_track_zone_weight(track, along, zone));
    camber_close(out, zones);
}

/* The totals are those of the exported file, so they take in the props. */
static void track_describe_mesh(const camber_mesh *mesh, camber_buffer *out) {
    sheet props = {0};
    track_look_props(mesh, &props);
    out->failed |= sheet_failed(&props);
    camber_mesh_zone total = sheet_zone(&props, "");
    sheet_free(&props);
    for (size_t i = 0; i < mesh->zone_count; i++) {
        total.vertex_count += mesh->zones[i].vertex_count;
        total.triangle_count += mesh->zones[i].triangle_count;
    }
    camber_put_number(out, "vertices", (double)total.vertex_count);
    camber_put_number(out, "triangles", (double)total.triangle_count);
    camber_put_number(out, "props", (double)mesh->prop_count);
    size_t materials = camber_open_map(out, "trianglesByMaterial");
    for (size_t i = 0; i < mesh->zone_count; i++)
        camber_put_number(out, mesh->zones[i].name, (double)mesh->zones[i].triangle_count);
    camber_close(out, materials);
}

static void track_print(camber_value report, int indent) {
    CAMBER_EACH (item, report) {
        field_text name;
        snprintf(name, sizeof name, "%s", item.key);
        text_make_printable(name);
        camber_kind kind = camber_kind_of(item.value);
        if (kind == CAMBER_NUMBER) {
            printf("%*s%-*s %.10g\n", indent, "", 12 - indent, name,
                   real_round(camber_number(item.value) * 1e4) / 1e4 + 0.0);
        } else if (kind == CAMBER_BOOL) {
            printf("%-12s %s\n", name, camber_bool(item.value) ? "yes" : "no");
        } else if (camber_count(item.value)) {
            puts(name);
            track_print(item.value, indent + 2);
        }
    }
}

static int track_report(const track_arguments *arguments, const camber_track *track,
                        const camber_mesh *mesh) {
    camber_buffer report = {0};
    size_t map = camber_open_map(&report, NULL);
    if (isnan(arguments->at)) {
        camber_put_number(&report, "length", camber_track_length(track));
        camber_put_bool(&report, "closed", camber_track_closed(track));
    } else {
        track_describe_place(track, arguments->at, &report);
    }
    if (mesh && isnan(arguments->at))
        track_describe_mesh(mesh, &report);
    camber_close(&report, map);
    if (arguments->json || report.failed)
        output_json(camber_value_in(&report));
    else
        track_print(camber_value_in(&report), 0);
    camber_buffer_free(&report);
    return STATUS_FINE;
}

static int track_write_map(const track_arguments *arguments, const camber_scene *scene) {
    camber_buffer svg = {0};
    track_map_write(scene, scenes_label(arguments->scene), &svg);
    return replay_write_file(arguments->svg, &svg);
}

static int track_write_document(const char *path, const camber_buffer *document) {
    camber_buffer json = {.failed = document->failed};
    json_write_indented(camber_value_in(document), &json);
    camber_buffer_append(&json, "\n", 1);
    return replay_write_file(path, &json);
}

static int track_write_model(const char *path, const camber_scene *scene, const camber_mesh *mesh) {
    camber_buffer glb = {0};
    camber_error error;
    if (gltf_write_mesh(scene, mesh, &glb, &error))
        return replay_write_file(path, &glb);
    camber_buffer_free(&glb);
    return output_failure(&error);
}

static bool track_is_piped(const char *path) {
    return path && replay_is_standard_output(path);
}

static int track_count_piped(const track_arguments *arguments) {
    return track_is_piped(arguments->svg) + track_is_piped(arguments->glb) +
           track_is_piped(arguments->document);
}

static int track_run_scene(const track_arguments *arguments, const camber_scene *scene,
                           const camber_buffer *document) {
    camber_error error;
    const camber_track *track = scenery_track(scene, &error);
    /* A place, a map or a scene needs no mesh, so they work on a track that is too big for one. */
    bool writes = arguments->svg || arguments->document;
    bool needs_mesh = arguments->glb || (isnan(arguments->at) && (arguments->json || !writes));
    camber_mesh *mesh = track && needs_mesh ? camber_scene_mesh(scene, &error) : NULL;
    if (!track || (needs_mesh && !mesh)) {
        error_prefix(&error, "%s", arguments->scene);
        return output_failure(&error);
    }
    int status = arguments->svg ? track_write_map(arguments, scene) : STATUS_FINE;
    if (arguments->document && status == STATUS_FINE)
        status = track_write_document(arguments->document, document);
    if (arguments->glb && status == STATUS_FINE)
        status = track_write_model(arguments->glb, scene, mesh);
    if (status == STATUS_FINE && !track_count_piped(arguments))
        status = track_report(arguments, track, mesh);
    camber_mesh_destroy(mesh);
    return status;
}

static int track_run(const void *record) {
    const track_arguments *arguments = record;
    camber_error error;
    if (track_count_piped(arguments) + arguments->json > 1)
        return output_misuse(
            "only one of --svg -, --glb -, --scene - and --json can have standard output");
    camber_buffer document = {0};
    scene_options options = scene_flags_options(&arguments->flags, arguments->seed);
    options.document = &document;
    camber_scene *scene = scenes_open(arguments->scene, &options, &error);
    int status = scene ? track_run_scene(arguments, scene, &document) : output_failure(&error);
    camber_scene_release(scene);
    camber_buffer_free(&document);
    return status;
}

const verb track_verb = {.name = "track",
                         .summary = "Measure a track, and export it as a map or a 3D model",
                         .example = "camber track sled --glb sled.glb --svg sled.svg\n"
                                    "camber track circuit --seed 7 --at 250 --json\n"
                                    "camber track Spielberg.csv --scale 10\n"
                                    "camber track lap.gpx --width 10 --scene lap.json",
                         .options = track_options,
                         .size = sizeof(track_arguments),
                         .run = track_run};

/* The core takes a finished document, so circuit files, a scale and a count of laps are all edits
 * made in a copy. Whatever is misshapen is copied as it is, for the core to explain. */
#include "proto/scene/scene_read.h"

#include "core/scene/scene.h"
#include "core/track/track_props.h"
#include "proto/circuit/circuit_race.h"
#include "proto/circuit/geojson.h"
#include "proto/text/encoding.h"
#include "proto/text/json.h"

#include <stdio.h>

typedef struct edit {
    const scene_options *options;
    const scene_files *files;
    camber_buffer out;
    bool scaled, has_race, has_circuit;
    double width; /* of the last Track's lane, if it names a circuit file and gives one */
    bool closed;  /* the last circuit file was a loop */
} edit;

typedef bool editor(edit *job, const reader *at, camber_value value);

static bool scene_is_map(camber_value value) {
    return camber_kind_of(value) == CAMBER_MAP;
}

static bool scene_copy(edit *job, const reader *at, camber_value value) {
    camber_put(&job->out, at->key, value);
    return true;
}

static bool scene_edit_items(edit *job, const reader *at, camber_value value, editor *each) {
    CAMBER_EACH (item, value) {
        reader inner = reader_item(at, &item);
        if (!each(job, &inner, item.value))
            return false;
    }
    return true;
}

/* Copies a list or map, with each item passed through `each`. */
static bool scene_edit_within(edit *job, const reader *at, camber_value value, editor *each) {
    if (camber_kind_of(value) < CAMBER_LIST)
        return scene_copy(job, at, value);
    size_t mark = (scene_is_map(value) ? camber_open_map : camber_open_list)(&job->out, at->key);
    bool edited = scene_edit_items(job, at, value, each);
    camber_close(&job->out, mark);
    return edited;
}

static bool scene_scale_length(edit *job, const reader *at, camber_value value) {
    static const char *const lengths[] = {"x", "y", "z", "width", "offset", NULL};
    if (camber_kind_of(value) != CAMBER_NUMBER || (at->key && field_choice(lengths, at->key) < 0))
        return scene_copy(job, at, value);
    camber_put_number(&job->out, at->key, camber_number(value) * job->options->scale);
    return true;
}

static bool scene_scale_point(edit *job, const reader *at, camber_value point) {
    return scene_edit_within(job, at, point, scene_scale_length);
}

static double scene_scale(const scene_options *options) {
    return options && options->scale > 0 ? options->scale : 1;
}

static bool scene_fail_for_file(const reader *at, const char *name, const camber_error *cause) {
    reader_fail(at, "%s: %s", name, cause->message);
    if (at->error)
        at->error->status = cause->status;
    return false;
}

static bool scene_inline_circuit(edit *job, const reader *at, camber_value name) {
    if (camber_kind_of(name) != CAMBER_TEXT)
        return reader_expected(at, "the name of a circuit file", name);
    if (!job->files)
        return reader_fail(at, "only a scene file may name a file; give the track's \"points\"");
    camber_buffer bytes = {0};
    camber_error cause;
    circuit track = {0};
    circuit_options options = {scene_scale(job->options), job->width};
    bool read = job->files->read(job->files->context, camber_text(name), &bytes, &cause) &&
                circuit_read(bytes.data, bytes.size, options, &track, &cause);
    if (read)
        circuit_write_points(&track, "points", &job->out);
    job->closed = track.line.closed;
    job->has_circuit = true;
    centreline_free(&track.line);
    camber_buffer_free(&bytes);
    return read || scene_fail_for_file(at, camber_text(name), &cause);
}

static bool scene_edit_track_prop(edit *job, const reader *at, camber_value value) {
    bool file = strcmp(at->key, "csv") == 0, points = strcmp(at->key, "points") == 0;
    job->scaled |= file || points;
    if (file)
        return scene_inline_circuit(job, at, value);
    if (job->width > 0 && strcmp(at->key, "width") == 0)
        return true; /* it is in the points */
    if (points && scene_scale(job->options) != 1)
        return scene_edit_within(job, at, value, scene_scale_point);
    return scene_copy(job, at, value);
}

static bool scene_read_width(edit *job, const reader *at, camber_value track) {
    bool known = field_find(&track_table, "width", rules_or_newest(job->options->load.rules));
    camber_value own = known ? camber_get(track, "width") : (camber_value){0};
    reader width = reader_key(at, "width");
    job->width = job->options->width > 0 ? job->options->width : camber_number(own);
    return !own.at || camber_number(own) > 0 || reader_expected(&width, "a number above 0", own);
}

static bool scene_edit_track(edit *job, const reader *at, camber_value track) {
    bool file = camber_get(track, "csv").at;
    job->width = 0;
    if (file && !scene_read_width(job, at, track))
        return false;
    if (file && (camber_get(track, "points").at || camber_get(track, "generate").at))
        return reader_fail(at, "takes only one of \"points\", \"csv\" and \"generate\"");
    size_t map = camber_open_map(&job->out, at->key);
    bool edited = scene_edit_items(job, at, track, scene_edit_track_prop);
    if (file && !camber_get(track, "closed").at)
        camber_put_bool(&job->out, "closed", job->closed);
    camber_close(&job->out, map);
    return edited;
}

static bool scene_decode_script(const camber_buffer *bytes, camber_buffer *text,
                                camber_error *error) {
    if (!encoding_decode(bytes->data, bytes->size, text, error))
        return false;
    size_t valid = text_valid_prefix((const char *)text->data, text->size), line = 1;
    for (size_t at = 0; at < valid; at++)
        line += text->data[at] == '\n';
    return valid == text->size ||
           error_set(error, CAMBER_INVALID, "line %zu is not UTF-8; save the file as that", line);
}

static bool scene_edit_game_prop(edit *job, const reader *at, camber_value value) {
    if (strcmp(at->key, "script") != 0 || !job->files)
        return scene_copy(job, at, value);
    if (camber_kind_of(value) != CAMBER_TEXT)
        return reader_expected(at, "the name of a JavaScript file", value);
    const char *name = camber_text(value), *slash = strrchr(name, '/');
    camber_buffer bytes = {0}, text = {0};
    camber_error cause;
    bool read = job->files->read(job->files->context, name, &bytes, &cause) &&
                scene_decode_script(&bytes, &text, &cause);
    if (read)
        camber_put_text(&job->out, "source", (const char *)text.data);
    if (read && strlen(slash ? slash + 1 : name) <= CAMBER_MAX_ID_BYTES)
        camber_put_text(&job->out, "sourceName", slash ? slash + 1 : name);
    camber_buffer_free(&bytes);
    camber_buffer_free(&text);
    return read || scene_fail_for_file(at, name, &cause);
}

/* Under rules that have no Game, its props are the author's own. */
static bool scene_edit_game(edit *job, const reader *at, camber_value props) {
    if (component_find(at->key, rules_or_newest(job->options->load.rules)) < 0)
        return scene_copy(job, at, props);
    if (camber_get(props, "script").at && camber_get(props, "source").at)
        return reader_fail(at, "takes only one of \"script\" and \"source\"");
    return scene_edit_within(job, at, props, scene_edit_game_prop);
}

static void scene_put_race(edit *job, camber_value given) {
    size_t map = camber_open_map(&job->out, "Race");
    camber_put_number(&job->out, "laps", job->options->laps);
    CAMBER_EACH (item, given)
        if (strcmp(item.key, "laps") != 0 && strcmp(item.key, "distance") != 0 &&
            strcmp(item.key, "timeLimitSeconds") != 0)
            camber_put(&job->out, item.key, item.value);
    camber_close(&job->out, map);
    job->has_race = true;
}

static bool scene_edit_component(edit *job, const reader *at, camber_value props) {
    if (!at->key || !scene_is_map(props))
        return scene_copy(job, at, props);
    if (strcmp(at->key, "Track") == 0)
        return scene_edit_track(job, at, props);
    if (strcmp(at->key, "Game") == 0)
        return scene_edit_game(job, at, props);
    if (strcmp(at->key, "Race") != 0 || !job->options->laps)
        return scene_copy(job, at, props);
    scene_put_race(job, props);
    return true;
}

static bool scene_edit_entity_key(edit *job, const reader *at, camber_value value) {
    if (!at->key || strcmp(at->key, "components") != 0 || !scene_is_map(value))
        return scene_copy(job, at, value);
    /* Paths leave "components" out, as in Course.Track.csv. */
    size_t map = camber_open_map(&job->out, at->key);
    bool edited = scene_edit_items(job, at->parent, value, scene_edit_component);
    camber_close(&job->out, map);
    return edited;
}

static bool scene_edit_entity(edit *job, const reader *at, camber_value value) {
    return scene_edit_within(job, at, value, scene_edit_entity_key);
}

static void scene_add_race(edit *job, camber_value entities) {
    char id[32] = "Race";
    for (unsigned n = 2; camber_get(entities, id).at; n++)
        snprintf(id, sizeof id, "Race%u", n);
    size_t owner = camber_open_map(&job->out, id);
    size_t parts = camber_open_map(&job->out, "components");
    scene_put_race(job, (camber_value){0});
    camber_close(&job->out, parts);
    camber_close(&job->out, owner);
}

static bool scene_edit_entities(edit *job, const char *key, camber_value entities,
                                camber_error *error) {
    size_t map = camber_open_map(&job->out, key);
    if (!scene_edit_items(job, &(reader){.error = error}, entities, scene_edit_entity))
        return false;
    if (job->options->laps && !job->has_race)
        scene_add_race(job, entities);
    camber_close(&job->out, map);
    if (scene_scale(job->options) != 1 && !job->scaled)
        return error_set(error, CAMBER_INVALID,
                         "only a Track with \"points\" or \"csv\" can be scaled, and it has none");
    return job->options->width == 0 || job->has_circuit ||
           error_set(error, CAMBER_INVALID,
                     "only a circuit file can be given a width, and it has none");
}

static bool scene_edit(edit *job, camber_value document, camber_error *error) {
    camber_value entities = scene_entities_of(document);
    if (entities.at == document.at)
        return scene_edit_entities(job, NULL, document, error);
    size_t map = camber_open_map(&job->out, NULL);
    CAMBER_EACH (item, document)
        if (item.value.at != entities.at)
            camber_put(&job->out, item.key, item.value);
        else if (!scene_edit_entities(job, item.key, entities, error))
            return false;
    camber_close(&job->out, map);
    return true;
}

camber_scene *scene_read_document(camber_value document, const scene_options *options,
                                  const scene_files *files, camber_error *error) {
    static const scene_options plain;
    edit job = {.options = options ? options : &plain, .files = files};
    if (!scene_is_map(document))
        return camber_scene_load(document, &job.options->load, error);
    camber_scene *scene = NULL;
    if (scene_edit(&job, document, error) && (!job.out.failed || error_no_memory(error)))
        scene = camber_scene_load(camber_value_in(&job.out), &job.options->load, error);
    if (scene && job.options->document)
        camber_put(job.options->document, NULL, camber_value_in(&job.out));
    camber_buffer_free(&job.out);
    return scene;
}

static bool scene_check_size(size_t size, camber_error *error) {
    return size <= SCENE_MAX_BYTES ||
           error_set(error, CAMBER_LIMIT, "a scene may have %d bytes, got %zu", SCENE_MAX_BYTES,
                     size);
}

camber_scene *scene_read_json(const void *bytes, size_t size, const scene_options *options,
                              const scene_files *files, camber_error *error) {
    camber_buffer document = {0};
    camber_scene *scene = NULL;
    if (scene_check_size(size, error) && json_read(bytes, size, &document, error))
        scene = geojson_is(camber_value_in(&document))
                    ? scene_read_circuit(bytes, size, options, error)
                    : scene_read_document(camber_value_in(&document), options, files, error);
    camber_buffer_free(&document);
    return scene;
}

camber_scene *scene_read_circuit(const void *bytes, size_t size, const scene_options *options,
                                 camber_error *error) {
    scene_options rest = options ? *options : (scene_options){0};
    circuit_options wanted = {scene_scale(options), rest.width};
    rest.scale = rest.width = 0;
    circuit track = {0};
    camber_buffer document = {0};
    camber_scene *scene = NULL;
    if (scene_check_size(size, error) && circuit_read(bytes, size, wanted, &track, error) &&
        circuit_race_write(&track, rules_or_newest(rest.load.rules), &document, error))
        scene = scene_read_document(camber_value_in(&document), &rest, NULL, error);
    centreline_free(&track.line);
    camber_buffer_free(&document);
    return scene;
}

#include "replays/store/stored_scene.h"

#include "proto/text/json.h"
#include "replays/store/blob.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum { MAX_FORM_BYTES = 128 << 20 };
enum { DIGEST, CHECKSUM, FORM, JSON };

static const char insertion[] =
    "INSERT INTO scenes(digest, checksum, form, json) VALUES (?, ?, ?, CAST(? AS TEXT))"
    " RETURNING key";

static void stored_scene_digest(const camber_buffer *form, char digest[SQL_DIGEST_SIZE]) {
    XXH128_hash_t hash = XXH3_128bits(form->data, form->size);
    snprintf(digest, SQL_DIGEST_SIZE, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

static void stored_scene_remember(archive *store, camber_scene *scene, const char *digest) {
    size_t at = store->next_scene++ % SQL_KNOWN_SCENES;
    camber_scene_release(store->scenes[at].scene);
    store->scenes[at].scene = camber_scene_retain(scene);
    memcpy(store->scenes[at].digest, digest, SQL_DIGEST_SIZE);
}

void stored_scene_forget_all(archive *store) {
    for (size_t i = 0; i < SQL_KNOWN_SCENES; i++) {
        camber_scene_release(store->scenes[i].scene);
        store->scenes[i].scene = NULL;
    }
}

static int64_t stored_scene_key(archive *store, const char *digest) {
    return SQL_RUN(store, "SELECT key FROM scenes WHERE digest = ?", sql_text(digest));
}

static int64_t stored_scene_insert(archive *store, const camber_scene *scene, const char *digest,
                                   const camber_buffer *form) {
    camber_buffer json = {0};
    json_write(camber_scene_document(scene), &json);
    if (json.failed)
        sql_fail_with_code(store, SQLITE_NOMEM);
    sql_value text = sql_blob(json.data, json.size);
    int64_t key = SQL_RUN(store, insertion, sql_text(digest), sql_u64(blob_checksum(text, NULL, 0)),
                          blob_compress(store, form->data, form->size, 0), text);
    camber_buffer_free(&json);
    return key;
}

int64_t stored_scene_put(archive *store, camber_scene *scene) {
    /* The row is looked up each time, since it may have been pruned or rolled back. */
    int64_t key = 0;
    for (size_t i = 0; i < SQL_KNOWN_SCENES && !key; i++)
        if (store->scenes[i].scene == scene)
            key = stored_scene_key(store, store->scenes[i].digest);
    if (key || sql_failed(store))
        return key;

    camber_buffer form = {0};
    camber_scene_encode(scene, &form);
    if (form.failed) {
        sql_fail_with_code(store, SQLITE_NOMEM);
    } else {
        char digest[SQL_DIGEST_SIZE];
        stored_scene_digest(&form, digest);
        stored_scene_remember(store, scene, digest);
        if (!(key = stored_scene_key(store, digest)))
            key = stored_scene_insert(store, scene, digest, &form);
    }
    camber_buffer_free(&form);
    return key;
}

/* Returns a query that stands on the run's scene, or NULL. */
static sqlite3_stmt *stored_scene_row(archive *store, int64_t run, char digest[SQL_DIGEST_SIZE]) {
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT digest, checksum, form, json FROM scenes"
                                  " WHERE key = (SELECT scene_key FROM runs WHERE key = ?)",
                                  sql_int(run));
    if (!sql_next(store, row)) {
        sql_fail(store, CAMBER_DAMAGED, "its scene is damaged: the row is missing");
        return NULL;
    }
    sql_get_text(row, DIGEST, digest, SQL_DIGEST_SIZE);
    return row;
}

static bool stored_scene_expand(archive *store, sqlite3_stmt *row, const char *digest,
                                camber_buffer *form) {
    char found[SQL_DIGEST_SIZE] = "none";
    if (blob_expand(store, sql_of_column(row, FORM), 0, MAX_FORM_BYTES, form))
        stored_scene_digest(form, found);
    return (strcmp(found, digest) == 0 &&
            blob_checksum(sql_of_column(row, JSON), NULL, 0) == sql_get_u64(row, CHECKSUM)) ||
           sql_fail(store, CAMBER_DAMAGED, "its scene is damaged: the checksum does not match");
}

camber_scene *stored_scene_get(archive *store, int64_t run) {
    char digest[SQL_DIGEST_SIZE];
    sqlite3_stmt *row = stored_scene_row(store, run, digest);
    if (!row)
        return NULL;
    camber_scene *scene = NULL;
    for (size_t i = 0; i < SQL_KNOWN_SCENES && !scene; i++)
        if (store->scenes[i].scene && strcmp(store->scenes[i].digest, digest) == 0)
            scene = camber_scene_retain(store->scenes[i].scene);

    camber_buffer form = {0};
    if (!scene && stored_scene_expand(store, row, digest, &form)) {
        scene = camber_scene_decode(form.data, form.size, &store->failure);
        if (scene)
            stored_scene_remember(store, scene, digest);
    }
    camber_buffer_free(&form);
    sql_stop(row);
    return scene;
}

int64_t stored_scene_copy(archive *from, int64_t run, archive *to) {
    char digest[SQL_DIGEST_SIZE];
    camber_buffer form = {0};
    int64_t key = 0;
    sqlite3_stmt *row = stored_scene_row(from, run, digest);
    if (row && stored_scene_expand(from, row, digest, &form) &&
        !(key = stored_scene_key(to, digest)))
        key = SQL_RUN(to, insertion, sql_text(digest), sql_of_column(row, CHECKSUM),
                      sql_of_column(row, FORM), sql_of_column(row, JSON));
    camber_buffer_free(&form);
    sql_stop(row);
    return key;
}

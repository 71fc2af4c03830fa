#include "server/route/room_routes.h"

#include "server/load/scenes.h"
#include "server/playback/playback_room.h"
#include "server/room/creation.h"
#include "server/route/fetch.h"
#include "server/route/query.h"

static bool room_routes_missing(const char *name, refusal *why) {
    return refuse(why, REFUSAL_NOT_FOUND, "there is no room \"%.64s\"", name);
}

static const char *const room_routes_no_query[] = {NULL};

/* ---- Who may know of a room ----
 *
 * To a token for any room, a room's name is the key to it. So such a token may ask for a room by
 * name, but is not told the names. Someone with no token has claims of all zero. */

static bool room_routes_lists(const listing *entry, const void *bearer) {
    const token_claims *claims = bearer;
    bool any_room = strcmp(claims->room, TOKEN_ANY_ROOM) == 0;
    bool oversees = claims->may_read_runs || (any_room && claims->role == ROLE_DIRECTOR) ||
                    (claims->may_create && !claims->room[0]);
    return oversees || entry->status.listed || strcmp(entry->name, ROOM_MAIN) == 0 ||
           (!any_room && strcmp(entry->name, claims->room) == 0);
}

/* Whoever drove in a run may play it in a room with a fresh name, which no token has. */
static bool room_routes_confirms(const listing *entry, const void *bearer) {
    const token_claims *claims = bearer;
    return room_routes_lists(entry, claims) || strcmp(claims->room, TOKEN_ANY_ROOM) == 0 ||
           access_names_queue(claims, entry->queue) ||
           (claims->account[0] && strcmp(entry->clock, playback_room_clock.name) == 0);
}

/* A client stays in its room when its token ends, and still needs each new run's mesh. */
static directory_view room_routes_view_by_name(const http_request *request, token_claims *claims) {
    if (!access_claims_to_resume(&service_of(request->link)->settings, route_token(request), claims,
                                 &(refusal){0}))
        *claims = (token_claims){0};
    return (directory_view){room_routes_confirms, claims};
}

static bool room_routes_list(http_request *request, const char *name, refusal *why) {
    (void)name;
    token_claims claims;
    if (!query_check_keys(request, room_routes_no_query, why))
        return false;
    if (!route_claims(request, &claims, why)) {
        if (route_token(request)[0])
            return false;
        claims = (token_claims){0};
    }
    camber_buffer body = {0};
    size_t rooms = camber_open_list(&body, NULL);
    directory_write(&service_of(request->link)->rooms, (directory_view){room_routes_lists, &claims},
                    NULL, &body);
    camber_close(&body, rooms);
    return route_answer(request, HTTP_STATUS_OK, &body);
}

static bool room_routes_show(http_request *request, const char *name, refusal *why) {
    token_claims claims;
    directory_view view = room_routes_view_by_name(request, &claims);
    camber_buffer body = {0};
    return directory_write(&service_of(request->link)->rooms, view, name, &body)
               ? route_answer(request, HTTP_STATUS_OK, &body)
               : room_routes_missing(name, why);
}

/* ---- POST /rooms ---- */

typedef struct post_options {
    field_text room;
    double hold_seconds;
} post_options;

static const field post_rows[] = {FIELD(TEXT, post_options, room, "room"),
                                  FIELD(NUMBER, post_options, hold_seconds, "holdSeconds",
                                        .preset = 60, .max = MAX_WAIT_SECONDS)};

static const field_table post_table = REQUEST_TABLE(post_options, post_rows);

static void room_routes_created(void *asker, room *made, const refusal *why) {
    connection *link = asker;
    connection_resume(link);
    camber_buffer body = {0};
    if (!made) {
        http_refuse(link->state, why);
        return;
    }
    directory_write_one(&made->listing, &body);
    room_launch(made, 0);
    route_answer(link->state, HTTP_STATUS_CREATED, &body);
}

static bool room_routes_order(http_request *request, const token_claims *claims,
                              camber_value options, refusal *why) {
    post_options given;
    if (!creation_check_keys(options, &post_table, why) ||
        !request_read(&post_table, options, &given, why))
        return false;
    if (!given.room[0])
        creation_choose_name(claims, given.room);
    /* A backend's token need name no room, but one that does is for that room alone. */
    if (!creation_check_name(given.room, why) ||
        (claims->room[0] && !access_check_room(claims, given.room, why)))
        return false;
    creation_order order = {claims,
                            given.room,
                            options,
                            given.hold_seconds,
                            .done = room_routes_created,
                            .asker = request->link};
    if (!creation_begin(service_of(request->link), &order, why))
        return false;
    connection_pin(request->link);
    return true;
}

static bool room_routes_create(http_request *request, const char *name, refusal *why) {
    (void)name;
    token_claims claims;
    camber_buffer options = {0};
    bool ordered = route_claims(request, &claims, why) && access_check_create(&claims, why) &&
                   (claims.role == ROLE_DIRECTOR ||
                    bars_check(&service_of(request->link)->bars, claims.account, why)) &&
                   route_read_body(request, &options, why) &&
                   room_routes_order(request, &claims, camber_value_in(&options), why);
    camber_buffer_free(&options);
    return ordered;
}

/* ---- The mesh ---- */

typedef struct mesh_fetch {
    fetch fetch;
    camber_scene *scene;
    uint64_t asked_ms;
} mesh_fetch;

static bool room_routes_build_mesh(fetch *base, service *host) {
    mesh_fetch *self = OWNER_OF(base, mesh_fetch, fetch);
    bool built =
        service_check_running(host, &base->why) &&
        mesh_cache_write(&host->meshes, self->scene, self->asked_ms, &base->body, &base->why.error);
    camber_scene_release(self->scene);
    return built;
}

static bool room_routes_mesh(http_request *request, const char *name, refusal *why) {
    service *host = service_of(request->link);
    token_claims claims;
    directory_view view = room_routes_view_by_name(request, &claims);
    mesh_fetch plan = {.fetch = {.produce = room_routes_build_mesh, .type = "model/gltf-binary"},
                       .scene = directory_scene(&host->rooms, view, name),
                       .asked_ms = loop_now_ms(host->front)};
    if (!plan.scene)
        return room_routes_missing(name, why);
    if (!camber_scene_about(plan.scene).track)
        refuse(why, REFUSAL_NOT_FOUND, "the scene of room \"%s\" has no Track", name);
    else if (fetch_begin(request, &host->meshing, &plan.fetch, sizeof plan, why))
        return true;
    camber_scene_release(plan.scene);
    return false;
}

/* ---- The scenes ---- */

static bool room_routes_is_scene_file(const uv_dirent_t *entry) {
    size_t length = strlen(entry->name);
    return entry->type != UV_DIRENT_DIR && entry->name[0] != '.' &&
           scenes_is_file_name(entry->name) && text_valid_prefix(entry->name, length) == length;
}

static bool room_routes_find_scenes(fetch *self, service *host) {
    size_t names = camber_open_list(&self->body, NULL);
    for (const scenes_bundled *each = scenes_bundle; each->name; each++)
        camber_put_text(&self->body, NULL, each->name);
    if (host->settings.scenes) {
        uv_fs_t scan;
        uv_dirent_t entry;
        uv_fs_scandir(NULL, &scan, host->settings.scenes, 0, NULL);
        while (uv_fs_scandir_next(&scan, &entry) == 0)
            if (room_routes_is_scene_file(&entry))
                camber_put_text(&self->body, NULL, entry.name);
        uv_fs_req_cleanup(&scan);
    }
    camber_close(&self->body, names);
    return true;
}

static bool room_routes_scenes(http_request *request, const char *name, refusal *why) {
    (void)name;
    return fetch_begin(request, &service_of(request->link)->reading,
                       &(fetch){.produce = room_routes_find_scenes}, sizeof(fetch), why);
}

const route room_routes[] = {
    {HTTP_GET, "/rooms", room_routes_list},    {HTTP_POST, "/rooms", room_routes_create},
    {HTTP_GET, "/rooms/*", room_routes_show},  {HTTP_GET, "/rooms/*/track.glb", room_routes_mesh},
    {HTTP_GET, "/scenes", room_routes_scenes}, {0}};

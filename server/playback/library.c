#include "server/playback/library.h"

#include "replays/transfer/privacy.h"

enum { LIBRARY_MAX_FILES = 2 };

/* Returns how many there are. */
static size_t library_files(library self, const char *paths[LIBRARY_MAX_FILES], refusal *why) {
    size_t count = 0;
    recorder_flush(self.recorder, NULL); /* if the disk fails, what it has is still worth having */
    if (self.settings->replayed)
        paths[count++] = self.settings->replayed;
    if (self.settings->database)
        paths[count++] = self.settings->database;
    if (!count)
        refuse(why, REFUSAL_NOT_FOUND, "this server records nothing");
    return count;
}

static archive *library_open(const char *path, refusal *why) {
    archive *store = archive_open(path, &why->error);
    why->code = store ? REFUSAL_BY_STATUS : REFUSAL_INTERNAL;
    return store;
}

archive *library_open_own(const settings *chosen, refusal *why) {
    if (chosen->database)
        return library_open(chosen->database, why);
    refuse(why, REFUSAL_NOT_FOUND, "this server records nothing");
    return NULL;
}

static archive *library_search(library self, const char *id, run_info *run, refusal *why) {
    const char *paths[LIBRARY_MAX_FILES];
    for (size_t i = 0, count = library_files(self, paths, why); i < count; i++) {
        archive *store = library_open(paths[i], why);
        if (!store || catalog_find(store, id, run, &why->error))
            return store;
        archive_close(store);
        if (why->error.status != CAMBER_INVALID)
            break;
        refuse_as(why, REFUSAL_NOT_FOUND);
    }
    return NULL;
}

static bool library_directs(const token_claims *claims, const run_info *run) {
    return claims->role == ROLE_DIRECTOR &&
           (strcmp(claims->room, TOKEN_ANY_ROOM) == 0 || strcmp(claims->room, run->room) == 0);
}

archive *library_find(library self, const token_claims *claims, const char *id, run_info *run,
                      refusal *why) {
    archive *store = library_search(self, id, run, why);
    if (claims->may_read_runs || (!store && why->code != REFUSAL_NOT_FOUND))
        return store;
    bool drove = false;
    bool known = !store || catalog_drove(store, run, claims->account, &drove, &why->error);
    if (known && drove &&
        (library_directs(claims, run) || privacy_restrict(store, claims->account, &why->error)))
        return store;
    if (known && !drove)
        refuse(why, REFUSAL_FORBIDDEN,
               "a run is for its own drivers, and for a token with \"runs\": true");
    archive_close(store);
    return NULL;
}

bool library_list(library self, const catalog_filter *filter, const char *player, demand asker,
                  camber_buffer *out, refusal *why) {
    const char *paths[LIBRARY_MAX_FILES];
    size_t count = library_files(self, paths, why), list = camber_open_list(out, NULL);
    bool listed = count > 0;
    for (size_t i = 0; listed && i < count; i++) {
        archive *store = library_open(paths[i], why);
        if (store)
            archive_heed(store, asker);
        listed = store && (!player || privacy_restrict(store, player, &why->error)) &&
                 catalog_describe_each(store, filter, out, &why->error);
        archive_close(store);
    }
    camber_close(out, list);
    return listed;
}

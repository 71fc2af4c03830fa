#include "server/message/stray_keys.h"

#include "server/room/creation.h"

#include <stdio.h>

enum { STRAY_KEYS_MOST = 32, STRAY_KEYS_NAME_BYTES = 40 };

typedef struct request_keys {
    const char *type;
    bool opens; /* a room or a run, so that a setting in it would seem to count */
    const char *keys[STRAY_KEYS_MOST]; /* beside `type` and `id`; ended by NULL */
} request_keys;

/* The keys of `input` and `command` depend on the rules, and are the core's to judge. `configure`
 * and `next` refuse what they do not know. */
static const request_keys stray_keys_requests[] = {
    {"ping", false, {"roundTrip", "retract", "heard", "runNumber", "stay", "token"}},
    {"join", true, {"protocol", "rules",  "room",    "role",  "stream",  "rate",  "name",
                    "token",    "resume", "sensors", "omit",  "create",  "heard", "runNumber",
                    "class",    "vars",   "udp",     "match", "classes", "data",  "carTable"}},
    {"leave", false, {0}},
    {"follow", false, {"car"}},
    {"kick", false, {"room", "token", "car", "client", "account", "seconds"}},
    {"roster", false, {"room", "token"}},
    {"start", true, {"room", "token"}},
    {"close", false, {"room", "token"}},
    {"say", false, {"room", "token", "text", "kind", "to"}},
    {"bar", false, {"token", "account", "seconds"}},
    {"bars", false, {"token"}},
    {"queues", false, {"token"}},
    {"queue.set", true, {"token", "match", "create"}},
    {"queue.remove", false, {"token", "match"}},
    {"restart", true, {0}},
    {"mark", false, {"tick", "note"}},
    {"note", false, {"note"}},
    {"inspect", false, {"entity", "ranges"}},
    {"rename", false, {"name"}},
    {"desync", false, {"tick", "state"}},
    {"ready", false, {"ready"}},
    {"choose", false, {"class"}},
    {"rematch", true, {0}},
    {"reset", true, {"seed", "commands"}},
    {"save", false, {"standalone"}},
    {"restore", true, {"state"}},
    {"playback", false, {"paused", "speed", "seek", "step"}},
    {"takeover", true, {"car"}},
    {"feed", false, {"token", "after", "limit", "waitSeconds"}},
    {"runs",
     false,
     {"token", "driver", "account", "room", "scene", "label", "since", "until", "before", "limit",
      "search", "run"}},
    {"leaderboard",
     false,
     {"token", "board", "scene", "seed", "rules", "class", "by", "since", "until", "offset",
      "limit", "around", "account", "name"}},
    {"ghost", false, {"token", "entry"}},
    {"batch.create", true, {"scene",   "rules",     "token",         "worlds",   "seats",
                            "bots",    "seeds",     "sensors",       "maxTicks", "terminateOn",
                            "reward",  "autoReset", "skipCountdown", "record",   "hashes",
                            "buttons", "classes",   "vars",          "tracks",   "start",
                            "vary",    "commands",  "delay",         "eachSeat", "driversLast"}},
    {"batch.step",
     false,
     {"actions", "ticks", "hashes", "first", "count", "autopilot", "nextSeeds"}},
    {"batch.reset",
     true,
     {"worlds", "seeds", "hashes", "start", "vary", "commands", "state", "track"}},
    {"batch.save", false, {"world"}},
    {"batch.look", false, {"world", "seat", "sensors"}},
    {"batch.close", false, {0}}};

static const request_keys *stray_keys_find(const char *type) {
    for (size_t i = 0; i < COUNT_OF(stray_keys_requests); i++)
        if (strcmp(stray_keys_requests[i].type, type) == 0)
            return &stray_keys_requests[i];
    return NULL;
}

static void stray_keys_note(const char *within, const char *key, camber_buffer *ignored) {
    char name[STRAY_KEYS_NAME_BYTES];
    snprintf(name, sizeof name, "%s%s", within, key);
    text_make_printable(name);
    if (ignored->size + strlen(name) + 2 <= ignored->capacity)
        camber_put_text(ignored, NULL, name);
}

static bool stray_keys_check_create(const request_keys *join, camber_value create,
                                    camber_buffer *ignored, refusal *why) {
    reader root = {.error = &why->error, .refuses_typos = true}, at = reader_key(&root, "create");
    CAMBER_EACH (item, create) {
        text_guess guess = {.wanted = item.key};
        if (!item.key || camber_kind_of(item.value) == CAMBER_NULL ||
            creation_takes_key(create, item.key))
            continue;
        reader inner = reader_key(&at, item.key);
        if (!creation_takes_key((camber_value){0}, item.key)) {
            if (field_choice(join->keys, item.key) >= 0)
                return reader_fail(&inner, "belongs beside `create`, not in it");
            creation_offer_keys(&guess);
            if (!reader_unknown(&inner, "key", &guess))
                return false;
        }
        stray_keys_note("create.", item.key, ignored);
    }
    return true;
}

static bool stray_keys_check_items(const request_keys *request, camber_value message,
                                   camber_buffer *ignored, refusal *why) {
    bool joins = strcmp(request->type, "join") == 0;
    CAMBER_EACH (item, message) {
        if (strcmp(item.key, "type") == 0 || strcmp(item.key, "id") == 0 ||
            field_choice(request->keys, item.key) >= 0)
            continue;
        if (request->opens && creation_takes_key((camber_value){0}, item.key))
            return refuse(why, REFUSAL_INVALID,
                          "%s: `%s` cannot set this; it is a key of a join's `create`", item.key,
                          request->type);
        stray_keys_note("", item.key, ignored);
    }
    return !joins || stray_keys_check_create(request, camber_get(message, "create"), ignored, why);
}

bool stray_keys_check(camber_value message, camber_buffer *ignored, refusal *why) {
    const request_keys *request = stray_keys_find(camber_text(camber_get(message, "type")));
    size_t names = camber_open_list(ignored, NULL), empty = ignored->size;
    bool passed = !request || stray_keys_check_items(request, message, ignored, why);
    if (ignored->size > empty)
        camber_close(ignored, names);
    else
        camber_buffer_clear(ignored);
    return passed;
}

bool stray_keys_refuse(const char *type, camber_value body, refusal *why) {
    const request_keys *request = stray_keys_find(type);
    reader root = {.error = &why->error, .options = &(camber_load_options){.strict = true}};
    if (!request)
        return true;
    CAMBER_EACH (item, body) {
        text_guess guess = {.wanted = item.key};
        reader at = reader_item(&root, &item);
        for (const char *const *key = request->keys; *key; key++)
            if (strcmp(*key, "room") != 0 && strcmp(*key, "token") != 0)
                text_guess_offer(&guess, *key);
        if (!guess.exact)
            return guess.best ? reader_unknown(&at, "key", &guess)
                              : reader_fail(&at, "is unknown: `%s` takes no keys", type);
    }
    return true;
}

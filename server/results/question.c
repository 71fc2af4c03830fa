#include "server/results/question.h"

#include "replays/board/ghost.h"
#include "replays/board/leaderboard.h"
#include "server/load/scenes.h"
#include "server/playback/library.h"
#include "server/results/question_keys.h"

enum {
    QUESTION_USUAL_MATCHES = 100,
    QUESTION_USUAL_ENTRIES = 20,
    QUESTION_USUAL_RUNS = 1000,
    QUESTION_MAX_PAGE = 1000,
    QUESTION_MAX_RUNS = 100000,
    QUESTION_MAX_WAIT_SECONDS = 60,
    QUESTION_LOOK_AGAIN_MS = 2000 /* for what another process has stored */
};

#define QUESTION_TEXT(key, member) question_keys_text(given, key, member, sizeof(member), why)

static const char *question_or_null(const char *text) {
    return text[0] ? text : NULL;
}

/* It has no need to flush the recorder, since a match is stored before anyone hears of it. */
static archive *question_open(question *self, const service *host) {
    archive *store = library_open_own(&host->settings, &self->fetch.why);
    if (store)
        archive_heed(store, (demand){fetch_is_wanted, &self->fetch});
    return store;
}

static bool question_read_span(question *self, camber_value given, refusal *why) {
    return question_keys_time(given, "since", &self->since, why) &&
           question_keys_time(given, "until", &self->until, why);
}

static bool question_read_account(question *self, camber_value given, refusal *why) {
    return QUESTION_TEXT("account", self->account) &&
           (self->reader.may_read_runs || !self->account[0] ||
            strcmp(self->account, self->reader.account) == 0 ||
            refuse(why, REFUSAL_FORBIDDEN,
                   "account: another than its own needs a token with \"runs\": true"));
}

/* ---- The feed ---- */

static bool question_lacks_matches(fetch *base, service *host) {
    question *self = OWNER_OF(base, question, fetch);
    self->feed.looked_ms = loop_now_ms(host->front);
    if (self->feed.follows)
        followers_note(&host->followers, self->reader.account, self->feed.after.number,
                       self->feed.next.number, self->feed.looked_ms);
    return self->feed.next.number == self->feed.after.number;
}

static bool question_may_have_matches(const fetch *base, service *host) {
    const question *self = OWNER_OF(base, const question, fetch);
    return recorder_health_of(host->recorder).newest_match > self->feed.after.number ||
           loop_now_ms(host->front) >= self->feed.looked_ms + QUESTION_LOOK_AGAIN_MS;
}

static bool question_read_feed(question *self, camber_value given, refusal *why) {
    char after[RUN_NAME_SIZE] = "";
    camber_value cursor = camber_get(given, "after");
    bool from_start = camber_kind_of(cursor) == CAMBER_NUMBER && camber_number(cursor) == 0;
    if (!self->reader.may_read_runs)
        return refuse(why, REFUSAL_FORBIDDEN, "the feed needs a token with \"runs\": true");
    self->limit = QUESTION_USUAL_MATCHES;
    self->fetch.lacks_news = question_lacks_matches;
    self->fetch.may_have_news = question_may_have_matches;
    self->feed.follows = cursor.at || camber_get(given, "waitSeconds").at;
    return (from_start || QUESTION_TEXT("after", after)) &&
           (feed_parse_cursor(after, &self->feed.after, &why->error) ||
            error_prefix(&why->error, "after")) &&
           question_keys_whole(given, "limit", 1, QUESTION_MAX_PAGE, &self->limit, why) &&
           question_keys_seconds(given, "waitSeconds", QUESTION_MAX_WAIT_SECONDS,
                                 &self->fetch.wait_seconds, why);
}

static bool question_answer_feed(question *self, service *host) {
    archive *store = question_open(self, host);
    self->feed.next = self->feed.after;
    size_t map = camber_open_map(&self->fetch.body, NULL);
    bool read = store && feed_read(store, &self->feed.next, (uint32_t)self->limit,
                                   &self->fetch.body, &self->fetch.why.error);
    camber_close(&self->fetch.body, map);
    archive_close(store);
    return read;
}

const question_kind question_feed = {"feed",
                                     (const char *const[]){"after", "limit", "waitSeconds", NULL},
                                     true, question_read_feed, question_answer_feed};

/* ---- Runs ---- */

static bool question_read_runs(question *self, camber_value given, refusal *why) {
    self->limit = QUESTION_USUAL_RUNS;
    return QUESTION_TEXT("driver", self->name) && QUESTION_TEXT("room", self->runs.room) &&
           QUESTION_TEXT("scene", self->scene) && QUESTION_TEXT("label", self->runs.label) &&
           QUESTION_TEXT("run", self->runs.id) && QUESTION_TEXT("search", self->runs.search) &&
           QUESTION_TEXT("before", self->runs.before) &&
           (!self->runs.before[0] || catalog_check_cursor(self->runs.before, &why->error) ||
            error_prefix(&why->error, "before")) &&
           question_read_account(self, given, why) && question_read_span(self, given, why) &&
           question_keys_whole(given, "limit", 1,
                               self->reader.may_read_runs ? QUESTION_MAX_RUNS : QUESTION_MAX_PAGE,
                               &self->limit, why);
}

static bool question_answer_runs(question *self, service *host) {
    const char *player = self->reader.may_read_runs ? NULL : self->reader.account;
    catalog_filter filter = {.run = question_or_null(self->runs.id),
                             .room = question_or_null(self->runs.room),
                             .scene = question_or_null(self->scene),
                             .label = question_or_null(self->runs.label),
                             .before = question_or_null(self->runs.before),
                             .search = question_or_null(self->runs.search),
                             .driver = question_or_null(self->name),
                             .account = player ? player : question_or_null(self->account),
                             .since = self->since,
                             .until = self->until,
                             .limit = (uint32_t)self->limit};
    return library_list((library){&host->settings, host->recorder}, &filter, player,
                        (demand){fetch_is_wanted, &self->fetch}, &self->fetch.body,
                        &self->fetch.why);
}

const question_kind question_runs = {"runs",
                                     (const char *const[]){"driver", "account", "room", "scene",
                                                           "label", "since", "until", "before",
                                                           "limit", "search", "run", NULL},
                                     false, question_read_runs, question_answer_runs};

/* ---- Leaderboards ---- */

static bool question_read_board(question *self, camber_value given, refusal *why) {
    char key[RUN_NAME_SIZE] = "";
    if (!QUESTION_TEXT("board", key) || !QUESTION_TEXT("scene", self->scene) ||
        !question_keys_whole(given, "seed", 0, CAMBER_MAX_SEED, &self->board.seed, why) ||
        !question_keys_whole(given, "rules", 1, CAMBER_RULES, &self->board.rules, why))
        return false;
    if (key[0] && self->scene[0])
        return refuse(why, REFUSAL_INVALID, "board: give this or `scene`, not both");
    if (!self->scene[0] && (camber_get(given, "seed").at || camber_get(given, "rules").at))
        return refuse(why, REFUSAL_INVALID, "scene: must be given with `seed` or `rules`");
    if (key[0] && (strlen(key) != BOARD_KEY_DIGITS || key[strspn(key, "0123456789abcdef")]))
        return refuse(why, REFUSAL_INVALID,
                      "board: must be the %d hex digits of a welcome's, room's or match's `board`, "
                      "got \"%.64s\"",
                      BOARD_KEY_DIGITS, key);
    if (self->scene[0] || (key[0] && strcmp(key, self->reader.board.text) != 0))
        self->reader.class_name[0] = '\0';
    if (key[0])
        memcpy(self->reader.board.text, key, sizeof self->reader.board.text);
    if (!self->scene[0] && !self->reader.board.text[0])
        return refuse(why, REFUSAL_INVALID,
                      "board: give this or `scene`, or ask from a realtime room with a race");
    return QUESTION_TEXT("class", self->reader.class_name);
}

static bool question_read_me(question *self, camber_value given, refusal *why) {
    if (!question_read_account(self, given, why) || !QUESTION_TEXT("name", self->name))
        return false;
    if (!self->account[0] && !self->name[0]) {
        memcpy(self->account, self->reader.account, sizeof self->account);
        memcpy(self->name, self->reader.name, sizeof self->name);
    }
    return !self->board.around || self->account[0] || self->name[0] ||
           refuse(why, REFUSAL_INVALID, "around: say who with `account` or `name`");
}

static bool question_read_leaderboard(question *self, camber_value given, refusal *why) {
    field_text by = "lap", around = "";
    self->limit = QUESTION_USUAL_ENTRIES;
    if (!QUESTION_TEXT("by", by) || !QUESTION_TEXT("around", around))
        return false;
    self->board.by_race = strcmp(by, "race") == 0;
    self->board.around = around[0];
    if (!self->board.by_race && strcmp(by, "lap") != 0)
        return refuse(why, REFUSAL_INVALID, "by: must be lap or race, got \"%s\"", by);
    if (around[0] && strcmp(around, "me") != 0)
        return refuse(why, REFUSAL_INVALID,
                      "around: must be \"me\", whom `account` or `name` may name, got \"%s\"",
                      around);
    if (around[0] && camber_get(given, "offset").at)
        return refuse(why, REFUSAL_INVALID, "offset: give this or `around`, not both");
    return question_read_board(self, given, why) && question_read_me(self, given, why) &&
           question_read_span(self, given, why) &&
           (self->until == 0 || self->since < self->until ||
            refuse(why, REFUSAL_INVALID,
                   "until: must be after `since`; for one day, give the next day's date")) &&
           question_keys_whole(given, "offset", 0, CAMBER_MAX_SEED, &self->board.offset, why) &&
           question_keys_whole(given, "limit", 1, QUESTION_MAX_PAGE, &self->limit, why);
}

static bool question_find_board(question *self, const settings *chosen) {
    refusal *why = &self->fetch.why;
    uint32_t rules = self->board.rules ? (uint32_t)self->board.rules : chosen->rules;
    scene_options options = {.load = {.seed = self->board.seed, .rules = rules}};
    camber_scene *scene = scenes_find(chosen->scenes, self->scene, &options, &why->error);
    if (!scene)
        return error_prefix(&why->error, "scene");
    self->reader.board = board_key_of(scene, self->board.seed);
    camber_scene_release(scene);
    return self->reader.board.text[0] ||
           refuse(why, REFUSAL_INVALID, "scene: \"%.64s\" has no race", self->scene);
}

static bool question_answer_leaderboard(question *self, service *host) {
    if (self->scene[0] && !question_find_board(self, &host->settings))
        return false;
    leaderboard_query asked = {.board = self->reader.board.text,
                               .class_name = self->reader.class_name,
                               .kind = self->board.by_race ? "race" : "lap",
                               .since = self->since,
                               .until = self->until,
                               .offset = self->board.offset,
                               .limit = self->limit,
                               .account = question_or_null(self->account),
                               .name = question_or_null(self->name),
                               .around = self->board.around,
                               .shows_accounts = self->reader.may_read_runs};
    archive *store = question_open(self, host);
    size_t map = camber_open_map(&self->fetch.body, NULL);
    bool read = store && leaderboard_read(store, &asked, &self->fetch.body, &self->fetch.why.error);
    camber_close(&self->fetch.body, map);
    archive_close(store);
    return read;
}

const question_kind question_leaderboard = {
    "leaderboard",
    (const char *const[]){"board", "scene", "seed", "rules", "class", "by", "since", "until",
                          "offset", "limit", "around", "account", "name", NULL},
    false, question_read_leaderboard, question_answer_leaderboard};

/* ---- Ghosts ---- */

static bool question_read_ghost(question *self, camber_value given, refusal *why) {
    return QUESTION_TEXT("entry", self->entry) &&
           (self->entry[0] ||
            refuse(why, REFUSAL_INVALID, "entry: must be the `entry` of a leaderboard's row"));
}

static bool question_answer_ghost(question *self, service *host) {
    refusal *why = &self->fetch.why;
    archive *store = question_open(self, host);
    size_t map = camber_open_map(&self->fetch.body, NULL);
    bool read =
        store && (ghost_read(store, self->entry, &self->fetch.body, &why->error) ||
                  (why->error.status == CAMBER_INVALID && refuse_as(why, REFUSAL_NOT_FOUND)));
    camber_close(&self->fetch.body, map);
    archive_close(store);
    return read;
}

const question_kind question_ghost = {"ghost", (const char *const[]){"entry", NULL}, false,
                                      question_read_ghost, question_answer_ghost};

/* ---- Any of them ---- */

static bool question_produce(fetch *base, service *host) {
    question *self = OWNER_OF(base, question, fetch);
    return self->kind->answer(self, host);
}

bool question_read(question *self, const question_kind *kind, const question_reader *asker,
                   camber_value given, service *host, refusal *why) {
    memset(self, 0, sizeof *self);
    self->fetch.produce = question_produce;
    self->fetch.slow_lane = kind->is_short ? NULL : &host->slow_reading;
    self->kind = kind;
    self->reader = *asker;
    return kind->read(self, given, why);
}

job_lane *question_lane(const question *self, service *host) {
    return self->kind->is_short ? &host->reading : &host->trial_reading;
}

question_reader question_reader_of(const token_claims *claims) {
    question_reader asker = {.may_read_runs = claims->may_read_runs};
    memcpy(asker.account, claims->account, sizeof asker.account);
    return asker;
}

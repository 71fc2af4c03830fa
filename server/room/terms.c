#include "server/room/terms.h"

#include <stdio.h>

static const char *const terms_start_names[] = {"ready", "full", "host", NULL};
static const char *const terms_chat_names[] = {"everyone", "drivers", "off", NULL};

static const field terms_rows[] = {
    FIELD(INTEGER, room_terms, min_drivers, "minDrivers", .min = 1, .max = CAMBER_MAX_SEATS),
    FIELD(CHOICE, room_terms, start, "start", .choices = terms_start_names),
    FIELD(BOOL, room_terms, rematch, "rematch"),
    FIELD(BOOL, room_terms, handover, "handover"),
    FIELD(CHOICE, room_terms, chat, "chat", .choices = terms_chat_names),
    FIELD(NUMBER, room_terms, linger_seconds, "lingerSeconds", .max = MAX_WAIT_SECONDS)};

/* A word may stand in place of each of these. */
typedef struct terms_numbers {
    double lobby_seconds;
    int64_t bots;
} terms_numbers;

static const field terms_wait_row =
    FIELD(NUMBER, terms_numbers, lobby_seconds, "lobbySeconds", .max = MAX_WAIT_SECONDS);
static const field terms_bots_row =
    FIELD(INTEGER, terms_numbers, bots, "bots", .max = CAMBER_MAX_SEATS);

#define TERMS_ENDLESS "endless"
#define TERMS_FILL "fill"

static const field_table terms_table = {FIELD_ROWS(room_terms, terms_rows), .open = true};
static const char *const terms_other_keys[] = {"lobbySeconds", "bots", "host", NULL};

room_terms terms_default(const settings *chosen) {
    return (room_terms){.min_drivers = 1,
                        .lobby_seconds = chosen->lobby_seconds,
                        .linger_seconds = chosen->linger_seconds,
                        .rematch = true};
}

/* Leaves `is_word` alone if the key is left out. */
static bool terms_read_number(const reader *at, const field *row, const char *word,
                              camber_value options, terms_numbers *numbers, bool *is_word) {
    field_table table = {.rows = row, .count = 1, .size = sizeof *numbers, .open = true};
    camber_value given = camber_get(options, row->name);
    reader inner = reader_key(at, row->name);
    if (given.at)
        *is_word = camber_kind_of(given) == CAMBER_TEXT;
    if (camber_kind_of(given) != CAMBER_TEXT)
        return field_update(at, &table, options, numbers);
    return strcmp(camber_text(given), word) == 0 ||
           reader_fail(&inner, "must be a number or \"%s\", got \"%.64s\"", word,
                       camber_text(given));
}

static bool terms_read_host(const reader *parent, camber_value given, room_terms *terms) {
    reader at = reader_key(parent, "host");
    const char *account = camber_text(given);
    if (!given.at)
        return true;
    if (camber_kind_of(given) != CAMBER_BOOL && (!account[0] || strlen(account) >= RUN_NAME_SIZE))
        return reader_expected(&at, "an account, true or false", given);
    snprintf(terms->host, sizeof terms->host, "%s", account);
    terms->host_is_senior = camber_bool(given);
    return true;
}

bool terms_read(room_terms *terms, camber_value options, refusal *why) {
    reader at = {.error = &why->error};
    terms_numbers numbers = {terms->lobby_seconds, terms->bots};
    bool endless = isinf(terms->lobby_seconds);
    if (!field_update(&at, &terms_table, options, terms) ||
        !terms_read_number(&at, &terms_wait_row, TERMS_ENDLESS, options, &numbers, &endless) ||
        !terms_read_number(&at, &terms_bots_row, TERMS_FILL, options, &numbers, &terms->fills) ||
        !terms_read_host(&at, camber_get(options, "host"), terms))
        return false;
    terms->lobby_seconds = endless ? INFINITY : numbers.lobby_seconds;
    terms->bots = terms->fills ? 0 : (uint32_t)numbers.bots;
    return true;
}

bool terms_check_seats(const room_terms *terms, uint32_t seats, refusal *why) {
    if (terms->bots > seats)
        return refuse(why, REFUSAL_INVALID, "%u bots need as many seats, got %u", terms->bots,
                      seats);
    return terms->min_drivers == 1 || terms->min_drivers <= seats - terms->bots ||
           refuse(why, REFUSAL_INVALID, "minDrivers: is %u, but only %u seats are for people",
                  (unsigned)terms->min_drivers, seats - terms->bots);
}

bool terms_have_key(const char *key) {
    return field_find(&terms_table, key, CAMBER_RULES) || field_choice(terms_other_keys, key) >= 0;
}

bool terms_need_lobby(const char *key, camber_value value) {
    bool is_shared = !strcmp(key, terms_bots_row.name) || !strcmp(key, terms_wait_row.name);
    return terms_have_key(key) && !(is_shared && camber_kind_of(value) == CAMBER_NUMBER);
}

void terms_offer_keys(text_guess *guess) {
    FIELD_EACH (row, &terms_table, CAMBER_RULES)
        text_guess_offer(guess, row->name);
    for (const char *const *key = terms_other_keys; *key; key++)
        text_guess_offer(guess, *key);
}

static void terms_write_number(const field *row, const char *word, double number,
                               camber_buffer *out) {
    if (word)
        camber_put_text(out, row->name, word);
    else
        camber_put_number(out, row->name, number);
}

void terms_write(const room_terms *terms, camber_buffer *out) {
    size_t map = camber_open_map(out, "terms");
    field_write(&terms_table, terms, (camber_value){0}, CAMBER_RULES, out);
    terms_write_number(&terms_wait_row, isinf(terms->lobby_seconds) ? TERMS_ENDLESS : NULL,
                       terms->lobby_seconds, out);
    terms_write_number(&terms_bots_row, terms->fills ? TERMS_FILL : NULL, terms->bots, out);
    camber_close(out, map);
}

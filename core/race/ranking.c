#include "core/race/ranking.h"

#include "core/race/race.h"
#include "core/race/scores.h"
#include "core/race/standings.h"
#include "core/world/event.h"

typedef struct ranking_entry {
    camber_value seat, score;
    size_t extras; /* keys or items beside those */
    const char *extra_key;
} ranking_entry;

static ranking_entry ranking_entry_of(camber_value given) {
    bool keyed = camber_kind_of(given) == CAMBER_MAP;
    if (!keyed && camber_kind_of(given) != CAMBER_LIST)
        return (ranking_entry){.seat = given};
    ranking_entry entry = {0};
    CAMBER_EACH (item, given) {
        if (keyed ? strcmp(item.key, "entityId") == 0 : item.index == 0)
            entry.seat = item.value;
        else if (keyed ? strcmp(item.key, "score") == 0 : item.index == 1)
            entry.score = item.value;
        else if (!entry.extras++)
            entry.extra_key = item.key;
    }
    return entry;
}

static bool ranking_names_a_seat(camber_value seat) {
    double number = camber_number(seat);
    return camber_kind_of(seat) == CAMBER_TEXT ||
           (camber_kind_of(seat) == CAMBER_NUMBER && number >= 0 && number < CAMBER_MAX_SEATS &&
            number == floor(number));
}

static bool ranking_check_entry(const reader *at, camber_value item) {
    ranking_entry entry = ranking_entry_of(item);
    reader score_at = reader_key(at, "score"), seat_at = reader_key(at, "entityId");
    if (entry.extra_key)
        return reader_fail(at, "has the unknown key \"%.64s\"; an entry is {entityId, score}",
                           entry.extra_key);
    if (camber_kind_of(item) == CAMBER_MAP && !entry.seat.at)
        return reader_fail(at, "needs \"entityId\"");
    if (camber_kind_of(item) == CAMBER_MAP && !ranking_names_a_seat(entry.seat))
        return reader_expected(&seat_at, "a seat's id or number", entry.seat);
    if (entry.extras || !ranking_names_a_seat(entry.seat))
        return reader_expected(at, "a seat's id or number, {entityId, score} or [seat, score]",
                               item);
    bool sound = camber_kind_of(entry.score) == CAMBER_NUMBER &&
                 fabs(camber_number(entry.score)) <= MAX_SCORE;
    return !entry.score.at || sound ||
           reader_expected(&score_at, "a number from -1e11 to 1e11", entry.score);
}

bool ranking_check(const reader *at, camber_value ranking) {
    reader here = reader_key(at, "ranking");
    if (ranking.at && camber_kind_of(ranking) != CAMBER_LIST)
        return reader_expected(&here, "a list of seats", ranking);
    CAMBER_EACH (item, ranking) {
        reader inner = reader_item(&here, &item);
        if (!ranking_check_entry(&inner, item.value))
            return false;
    }
    return true;
}

/* Returns -1, with the reason, if the world has no such seat. */
static int ranking_seat(const camber_world *world, camber_value name, camber_error *refusal) {
    bool by_id = camber_kind_of(name) == CAMBER_TEXT;
    for (uint32_t seat = 0; seat < world->seats; seat++)
        if (by_id ? strcmp(world_entity(world, seat)->identity.id, camber_text(name)) == 0
                  : seat == camber_number(name))
            return (int)seat;
    if (by_id)
        error_set(refusal, CAMBER_INVALID, "no seat is called \"%.64s\"", camber_text(name));
    else
        error_set(refusal, CAMBER_INVALID, "no seat has the number %d", (int)camber_number(name));
    return -1;
}

/* A race that has ended in this very tick can still be ranked, as by a handler of `race.over`. */
static bool ranking_is_due(const camber_world *world, const entity *e, camber_error *refusal) {
    if (!e)
        return error_set(refusal, CAMBER_INVALID,
                         "there is nothing to finish; give the scene a Race, or Game.match");
    const race_state *state = &((race *)entity_part(e, PART_RACE))->state;
    if (state->phase < CAMBER_RACE_RUNNING)
        return error_set(refusal, CAMBER_INVALID, "the race has not started");
    bool open = state->phase == CAMBER_RACE_RUNNING ||
                (state->end_tick == world->state.tick && !state->ranked);
    return open || error_set(refusal, CAMBER_INVALID, "the race is over");
}

bool ranking_apply(camber_world *world, camber_value ranking, camber_error *refusal) {
    const entity *e = standings_race(world);
    if (!ranking_is_due(world, e, refusal))
        return false;
    struct {
        int64_t rank;
        camber_value score;
    } given[CAMBER_MAX_SEATS] = {0};
    CAMBER_EACH (item, ranking) {
        ranking_entry entry = ranking_entry_of(item.value);
        int seat = ranking_seat(world, entry.seat, refusal);
        if (seat < 0)
            return false;
        if (given[seat].rank)
            return error_set(refusal, CAMBER_INVALID, "\"%s\" is ranked twice",
                             world_entity(world, (uint32_t)seat)->identity.id);
        given[seat].rank = (int64_t)item.index + 1;
        given[seat].score = entry.score;
    }

    scores_step(world);
    racer *racers = world_annex(world, e, PART_RACE);
    for (uint32_t seat = 0; seat < world->seats; seat++) {
        racers[seat].rank = given[seat].rank;
        if (!given[seat].score.at)
            continue;
        racers[seat].scored = true;
        racers[seat].score = camber_number(given[seat].score) + 0.0;
    }
    race_state *state = &((race *)entity_part(e, PART_RACE))->state;
    state->ranked = true;
    EMIT(world, EVENT_RACE_RANKED, ID(e));
    if (state->phase == CAMBER_RACE_RUNNING)
        race_end(world, "ranked");
    return true;
}

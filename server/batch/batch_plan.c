#include "server/batch/batch_plan.h"

#include "core/world/event.h"

#define BATCH_CONTACT "car.contact"

typedef struct batch_options {
    int64_t worlds, seats, bots, rules, max_ticks;
    camber_value sensors, terminate_on, reward, record, auto_reset, delay;
    field_flag skip_countdown, each_seat, drivers_last;
} batch_options;

static const field batch_option_rows[] = {
    FIELD(INTEGER, batch_options, worlds, "worlds", .preset = 1, .min = 1, .max = BATCH_MAX_WORLDS),
    FIELD(INTEGER, batch_options, seats, "seats", .min = 1, .max = CAMBER_MAX_SEATS),
    FIELD(INTEGER, batch_options, bots, "bots", .max = CAMBER_MAX_SEATS - 1),
    FIELD(INTEGER, batch_options, rules, "rules", .min = 1, .max = CAMBER_RULES),
    REQUEST_TICK(batch_options, max_ticks, "maxTicks"),
    FIELD(ANY, batch_options, sensors, "sensors"),
    FIELD(ANY, batch_options, terminate_on, "terminateOn"),
    FIELD(ANY, batch_options, reward, "reward"),
    FIELD(ANY, batch_options, record, "record"),
    FIELD(ANY, batch_options, auto_reset, "autoReset"),
    FIELD(BOOL, batch_options, skip_countdown, "skipCountdown"),
    FIELD(BOOL, batch_options, each_seat, "eachSeat"),
    FIELD(BOOL, batch_options, drivers_last, "driversLast"),
    FIELD(ANY, batch_options, delay, "delay")};

typedef struct batch_reward {
    batch_terms weights;
    camber_value events, vars;
    field_flag on_road_only;
    double finish_seconds;
} batch_reward;

static const field batch_weight_rows[] = {
    FIELD(NUMBER, batch_reward, weights.progress, "progress", .preset = 1, FIELD_RANGE(1e9)),
    FIELD(NUMBER, batch_reward, weights.contact, "contact", .preset = 50, FIELD_RANGE(1e9)),
    FIELD(NUMBER, batch_reward, weights.off_road, "offRoad", .preset = 30, FIELD_RANGE(1e9)),
    FIELD(ANY, batch_reward, events, "events", .since = 2),
    FIELD(ANY, batch_reward, vars, "vars", .since = 2),
    FIELD(BOOL, batch_reward, on_road_only, "onRoadOnly", .since = 2),
    FIELD(NUMBER, batch_reward, finish_seconds, "finishSeconds", .max = 1e6, .since = 2)};

/* An event's code is its place among the catalogue's. Returns -1 for an unknown name. */
static int batch_plan_find_event(camber_value events, const char *name) {
    CAMBER_EACH (event, events)
        if (strcmp(event.key, name) == 0 && event.index < BATCH_MAX_EVENT_TYPES)
            return (int)event.index;
    return -1;
}

static bool batch_plan_add_ending(batch_plan *plan, camber_value events, const char *name,
                                  const reader *at) {
    int code = batch_plan_find_event(events, name);
    if (code >= 0)
        plan->ends_on[code] = true;
    else if (strcmp(name, BATCH_OFF_ROAD) == 0)
        plan->ends_off_road = true;
    else
        return batch_goals_end_on_event(&plan->goals, at, name);
    return true;
}

static bool batch_plan_read_endings(batch_plan *plan, camber_value events, camber_value given,
                                    refusal *why) {
    static const char *const presets[] = {BATCH_CONTACT, "race.finished", "race.over",
                                          "seat.eliminated"};
    reader root = {.error = &why->error,
                   .options = &(camber_load_options){.strict = true},
                   .rules = plan->rules};
    reader at = reader_key(&root, "terminateOn");
    for (size_t i = 0; !given.at && i < COUNT_OF(presets); i++)
        if (camber_get(events, presets[i]).at)
            batch_plan_add_ending(plan, events, presets[i], &at);
    CAMBER_EACH (item, given) {
        reader inner = reader_item(&at, &item);
        bool read = camber_kind_of(item.value) == CAMBER_MAP
                        ? batch_goals_end_on_variable(&plan->goals, &inner, item.value)
                        : request_check_kind("terminateOn", item.value, CAMBER_TEXT, why) &&
                              batch_plan_add_ending(plan, events, camber_text(item.value), &at);
        if (!read)
            return false;
    }
    return true;
}

static bool batch_plan_read_events(batch_plan *plan, camber_value given, refusal *why) {
    camber_buffer catalogue = {0};
    camber_catalogue_under(plan->rules, &catalogue);
    camber_value events = camber_get(camber_value_in(&catalogue), "events");
    bool read = events.at ? request_check_kind("terminateOn", given, CAMBER_LIST, why) &&
                                batch_plan_read_endings(plan, events, given, why)
                          : error_no_memory(&why->error);
    camber_buffer_free(&catalogue);
    return read;
}

static bool batch_plan_read_weights(batch_plan *plan, camber_value given, refusal *why) {
    static const field_table table = {FIELD_ROWS(batch_reward, batch_weight_rows)};
    reader root = {.error = &why->error,
                   .options = &(camber_load_options){.strict = true},
                   .rules = plan->rules};
    reader at = reader_key(&root, "reward");
    batch_reward reward = {0};
    field_preset(&table, &reward, at.rules);
    if (given.at && !field_load(&at, &table, given, &reward))
        return false;
    plan->weights = reward.weights;
    plan->on_road_only = reward.on_road_only;
    plan->finish_seconds = reward.finish_seconds;
    return batch_goals_read_pay(&plan->goals, &at, reward.events, reward.vars);
}

static bool batch_plan_read_record(batch_plan *plan, camber_value given, refusal *why) {
    reader root = {.error = &why->error}, at = reader_key(&root, "record");
    if (!given.at || camber_kind_of(given) == CAMBER_BOOL) {
        plan->record = camber_bool(given) ? BATCH_RECORD_ON : BATCH_RECORD_OFF;
        return true;
    }
    if (strcmp(camber_text(given), "crashes") != 0)
        return reader_expected(&at, "true, false or \"crashes\"", given);
    plan->record = BATCH_RECORD_CRASHES;
    return plan->ends_on[EVENT_CAR_CONTACT] ||
           reader_fail(&at, "no episode can end in a crash unless terminateOn holds \"%s\"",
                       BATCH_CONTACT);
}

static bool batch_plan_read_auto_reset(batch_plan *plan, camber_value given, refusal *why) {
    reader root = {.error = &why->error}, at = reader_key(&root, "autoReset");
    if (!given.at || camber_kind_of(given) == CAMBER_BOOL) {
        plan->auto_reset =
            !given.at || camber_bool(given) ? BATCH_RESET_AT_ONCE : BATCH_RESET_NEVER;
        return true;
    }
    plan->auto_reset = BATCH_RESET_NEXT_STEP;
    return strcmp(camber_text(given), "nextStep") == 0 ||
           reader_expected(&at, "true, false or \"nextStep\"", given);
}

static bool batch_plan_read_delay(batch_plan *plan, camber_value given, refusal *why) {
    static const field ticks = {.type = FIELD_INTEGER, .max = BATCH_MAX_DELAY};
    reader root = {.error = &why->error}, at = reader_key(&root, "delay");
    return !given.at || draw_read_range(&at, &ticks, given, &plan->delay);
}

bool batch_plan_read(camber_value message, uint32_t default_rules, batch_plan *plan, refusal *why) {
    static const field_table table = REQUEST_TABLE(batch_options, batch_option_rows);
    batch_options given;
    if (!request_read(&table, message, &given, why))
        return false;
    if (given.seats && given.bots >= given.seats)
        return refuse(why, REFUSAL_INVALID, "seats: must be more than the %d bots, got %d",
                      (int)given.bots, (int)given.seats);
    *plan =
        (batch_plan){.worlds = (uint32_t)given.worlds,
                     .rules = rules_or_newest(given.rules ? (uint32_t)given.rules : default_rules),
                     .seats = (uint32_t)given.seats,
                     .bots = (uint32_t)given.bots,
                     .max_ticks = given.max_ticks ? (uint64_t)given.max_ticks : UINT64_MAX,
                     .skip_countdown = given.skip_countdown,
                     .each_seat = given.each_seat,
                     .drivers_last = given.drivers_last};
    if (plan->each_seat && event_types[EVENT_SEAT_ELIMINATED].since > plan->rules)
        return refuse(why, REFUSAL_INVALID,
                      "eachSeat: rules %u cannot take a car out of a race; ask for newer ones",
                      plan->rules);
    if (!batch_plan_read_events(plan, given.terminate_on, why) ||
        !batch_plan_read_weights(plan, given.reward, why) ||
        !batch_plan_read_delay(plan, given.delay, why) ||
        !batch_plan_read_record(plan, given.record, why) ||
        !batch_plan_read_auto_reset(plan, given.auto_reset, why))
        return false;
    plan->sensors = camber_sensors_create_under(given.sensors, plan->rules, &why->error);
    return plan->sensors != NULL;
}

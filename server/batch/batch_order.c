/* Reading the requests that set a batch to work. */
#include "core/command/button_names.h"
#include "server/batch/batch.h"
#include "server/batch/batch_state.h"

typedef struct batch_order {
    int64_t ticks, first, count;
    field_flag hashes, autopilot;
} batch_order;

static const field batch_order_rows[] = {
    FIELD(INTEGER, batch_order, ticks, "ticks", .preset = 1, .min = 1, .max = BATCH_MAX_TICKS),
    FIELD(BOOL, batch_order, hashes, "hashes"), FIELD(BOOL, batch_order, autopilot, "autopilot"),
    FIELD(INTEGER, batch_order, first, "first", .max = BATCH_MAX_WORLDS - 1),
    FIELD(INTEGER, batch_order, count, "count", .min = 1, .max = BATCH_MAX_WORLDS)};

static bool batch_order_read(batch *self, camber_value message, bool steps, refusal *why) {
    static const field_table table = REQUEST_TABLE(batch_order, batch_order_rows);
    batch_order given;
    if (!request_read(&table, message, &given, why))
        return false;
    uint32_t worlds = self->stage.plan.worlds;
    if (!steps)
        given = (batch_order){.hashes = given.hashes};
    if (given.first >= worlds || given.first + given.count > worlds)
        return refuse(why, REFUSAL_INVALID, "first and count: must lie within the %u worlds",
                      worlds);
    self->ticks = (uint32_t)given.ticks;
    self->first = (uint32_t)given.first;
    self->count = given.count ? (uint32_t)given.count : worlds - self->first;
    self->autopilot = given.autopilot;
    self->backward = steps && (self->lanes[self->first].went_backward ^= true);
    self->wants_hashes = given.hashes;
    self->failed = false;
    return true;
}

/* ---- Resets ---- */

/* Marks the lanes that `worlds` lists, or all if it is absent. */
static bool batch_order_choose(batch *self, camber_value worlds, refusal *why) {
    uint32_t count = self->stage.plan.worlds;
    double last = -1;
    for (batch_lane *lane = self->lanes; lane < self->lanes + count; lane++) {
        lane->reopens = !worlds.at;
        lane->asked_seed = lane->next_seed;
    }
    CAMBER_EACH (item, worlds) {
        double index = camber_number(item.value);
        if (camber_kind_of(item.value) != CAMBER_NUMBER || index != floor(index) || index <= last ||
            index >= count)
            return refuse(why, REFUSAL_INVALID,
                          "worlds[%zu]: must be a whole number from 0 to %u, above the one before",
                          item.index, count - 1);
        self->lanes[(size_t)index].reopens = true;
        last = index;
    }
    return true;
}

static bool batch_order_check_seeds(camber_value seeds, size_t wanted, refusal *why) {
    uint64_t seed;
    if (camber_count(seeds) != wanted)
        return refuse(why, REFUSAL_INVALID, "seeds: must have one for each of %zu worlds, got %zu",
                      wanted, camber_count(seeds));
    CAMBER_EACH (item, seeds)
        if (camber_kind_of(item.value) != CAMBER_NULL && !request_read_seed(item.value, &seed, why))
            return error_prefix(&why->error, "seeds[%zu]", item.index);
    return true;
}

/* One seed is that of world 0, and the others count on from it. */
static bool batch_order_count_seeds(batch *self, camber_value seeds, refusal *why) {
    uint64_t first = 0;
    if (!request_read_seed(seeds, &first, why))
        return error_prefix(&why->error, "seeds");
    for (uint32_t i = 0; i < self->stage.plan.worlds; i++)
        if (self->lanes[i].reopens)
            self->lanes[i].asked_seed = (first + i) & CAMBER_MAX_SEED;
    return true;
}

static bool batch_order_seeds(batch *self, camber_value seeds, size_t chosen, refusal *why) {
    if (camber_kind_of(seeds) != CAMBER_LIST)
        return !seeds.at || batch_order_count_seeds(self, seeds, why);
    if (!batch_order_check_seeds(seeds, chosen, why))
        return false;
    batch_lane *lane = self->lanes;
    CAMBER_EACH (item, seeds) {
        while (!lane->reopens)
            lane++;
        if (camber_kind_of(item.value) != CAMBER_NULL &&
            !request_read_seed(item.value, &lane->asked_seed, why))
            return false;
        lane++;
    }
    return true;
}

static bool batch_order_buttons(batch *self, camber_value given, refusal *why) {
    reader root = {.error = &why->error}, at = reader_key(&root, "buttons");
    camber_value names = camber_scene_buttons(self->stage.tracks.scenes[0]);
    uint16_t chosen = 0;
    CAMBER_EACH (item, given) {
        reader inner = reader_item(&at, &item);
        uint16_t bit = 0;
        if (!button_names_read_one(&inner, names, item.value, &bit))
            return false;
        if (chosen & bit)
            return reader_fail(&inner, "\"%s\" is given twice", camber_text(item.value));
        chosen |= bit;
        self->buttons[self->button_count++] = bit;
    }
    return true;
}

bool batch_order_opening(batch *self, camber_value message, refusal *why) {
    camber_value none = {0}, buttons = camber_get(message, "buttons");
    self->reset = self->usual;
    return batch_order_read(self, message, false, why) &&
           request_check_kind("buttons", buttons, CAMBER_LIST, why) &&
           batch_order_buttons(self, buttons, why) &&
           class_list_read(&self->stage.classes, self->stage.tracks.scenes[0],
                           camber_get(message, "classes"), "classes", &why->error) &&
           batch_order_choose(self, none, why) && batch_order_count_seeds(self, none, why) &&
           batch_order_seeds(self, camber_get(message, "seeds"), self->stage.plan.worlds, why);
}

bool batch_order_reset(batch *self, camber_value message, refusal *why) {
    camber_value worlds = camber_get(message, "worlds");
    camber_buffer_clear(&self->reset_request);
    request_copy(message, (const char *const[]){"worlds", "seeds", NULL}, &self->reset_request);
    if (self->reset_request.failed)
        return error_no_memory(&why->error);
    return batch_order_read(self, message, false, why) &&
           opening_of_reset(camber_value_in(&self->reset_request), &self->usual,
                            self->stage.tracks.count, &self->reset, why) &&
           request_check_kind("worlds", worlds, CAMBER_LIST, why) &&
           batch_order_choose(self, worlds, why) &&
           batch_order_seeds(self, camber_get(message, "seeds"),
                             worlds.at ? camber_count(worlds) : self->stage.plan.worlds, why);
}

/* ---- Steps ---- */

static bool batch_order_input(batch *self, size_t world, size_t seat, const uint8_t *action,
                              refusal *why) {
    static const char *const names[BATCH_AXES] = {"throttle", "brake", "steer"};
    float numbers[BATCH_AXES + CAMBER_MAX_BUTTONS];
    size_t count = BATCH_AXES + self->button_count;
    memcpy(numbers, action, count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        if (!real_finite(numbers[i]))
            return refuse(why, REFUSAL_INVALID,
                          "actions: %s of world %zu, seat %zu: must be finite, got %s",
                          i < BATCH_AXES ? names[i] : "a button", world, seat,
                          isnan(numbers[i]) ? "NaN" : "infinity");
    camber_input input = camber_input_of(numbers[0], numbers[1], numbers[2]);
    for (size_t i = 0; i < self->button_count; i++)
        if (numbers[BATCH_AXES + i] > 0)
            input.buttons |= self->buttons[i];
    self->inputs[world * self->drivers + seat] = input;
    return true;
}

static bool batch_order_actions(batch *self, camber_value actions, refusal *why) {
    size_t width = BATCH_AXES + self->button_count;
    size_t worlds = self->count, stride = width * sizeof(float), size;
    const uint8_t *action = camber_bytes(actions, &size);
    if (self->autopilot)
        return !actions.at || refuse(why, REFUSAL_INVALID, "actions: give none with autopilot");
    if (!request_check_kind("actions", actions, CAMBER_BYTES, why))
        return false;
    if (size != worlds * self->drivers * stride)
        return refuse(
            why, REFUSAL_INVALID,
            "actions: must be float32 of shape (%zu, %zu, %zu), which is %zu bytes, got %zu",
            worlds, self->drivers, width, worlds * self->drivers * stride, size);
    for (size_t world = self->first; world < self->first + worlds; world++)
        for (size_t seat = 0; seat < self->drivers; seat++, action += stride)
            if (!batch_order_input(self, world, seat, action, why))
                return false;
    return true;
}

static bool batch_order_next_seeds(batch *self, camber_value given, refusal *why) {
    size_t size;
    uint64_t seed;
    const uint8_t *seeds = camber_bytes(given, &size);
    if (!given.at)
        return true;
    if (size != self->count * sizeof seed)
        return refuse(why, REFUSAL_INVALID, "nextSeeds: must be %u of uint64, as bytes",
                      self->count);
    for (uint32_t i = 0; i < self->count; i++) {
        memcpy(&seed, seeds + i * sizeof seed, sizeof seed);
        if (seed > CAMBER_MAX_SEED)
            return refuse(why, REFUSAL_INVALID, "nextSeeds[%u]: must be below 2^53", i);
    }
    for (uint32_t i = 0; i < self->count; i++)
        memcpy(&self->lanes[self->first + i].next_seed, seeds + i * sizeof seed, sizeof seed);
    return true;
}

static bool batch_order_check_reported(const batch *self, refusal *why) {
    for (uint32_t i = self->first; self->unreported && i < self->first + self->count; i++)
        if (self->lanes[i].unreported)
            return refuse(why, REFUSAL_NOT_NOW,
                          "world %u changed in a request that failed, so reset it first", i);
    return true;
}

bool batch_order_step(batch *self, camber_value message, refusal *why) {
    return batch_order_read(self, message, true, why) && batch_order_check_reported(self, why) &&
           batch_order_actions(self, camber_get(message, "actions"), why) &&
           batch_order_next_seeds(self, camber_get(message, "nextSeeds"), why);
}

#include "replays/search/hunt.h"

#include "core/data/error.h"
#include "core/math/random.h"
#include "core/math/real.h"
#include "core/scene/scene.h"
#include "replays/play/parallel.h"
#include "replays/record/report.h"
#include "replays/search/random_command.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { MAX_EXTRA_SEATS = 3, MAX_STEADY_TICKS = 180 };
enum { INPUT_STREAM = 1, COMMAND_STREAM, BUTTON_STREAM };

#define SEAT_CHANGE_SHARE 0.1 /* of the chance of a command */

typedef struct hunt_driver {
    uint64_t changes_at;
    bool by_bot; /* which keeps the car on the road and among the traffic */
    camber_bot bot;
    uint16_t buttons;
} hunt_driver;

/* One seed's world, and where its frames come from. */
typedef struct hunt_trial {
    camber_world *world;
    camber_frame frame;
    uint64_t stream, button_stream;
    double command_chance, press_chance;
    bool seats_only;       /* its only commands are those of drivers who come and go */
    bool tampered;         /* it has had others, which no script could be ready for */
    goal_sighting of_bots; /* a GOAL_BOT once a bot's handler has failed */
    random_commands commands;
    hunt_driver drivers[CAMBER_MAX_SEATS];
} hunt_trial;

static _Thread_local uint64_t current_seed;

uint64_t hunt_current_seed(void) {
    return current_seed;
}

static bool hunt_begin_trial(hunt_trial *trial, const hunt_options *options, camber_value catalogue,
                             uint64_t seed, camber_error *error) {
    /* Commands soon wreck a scene, so some seeds have few or none. */
    static const double command_chances[] = {0, 0.005, 0.02, 0.1};
    static const double press_chances[] = {0, 0.001, 0.005, 0.05}; /* of a button, in a tick */
    current_seed = seed;
    *trial = (hunt_trial){.stream = random_stream(seed, INPUT_STREAM),
                          .button_stream = random_stream(seed, BUTTON_STREAM),
                          .commands = {random_stream(seed, COMMAND_STREAM), catalogue, {0}, {0}}};
    trial->frame.rules = camber_scene_about(options->scene).rules;
    uint32_t own = camber_scene_about(options->scene).seats;
    uint32_t seats = own + random_below(&trial->stream, MAX_EXTRA_SEATS + 1);
    if (options->seats || !own || seats > CAMBER_MAX_SEATS)
        seats = options->seats;
    double chance = command_chances[random_below(&trial->stream, COUNT_OF(command_chances))];
    trial->command_chance = options->commands ? chance : 0;
    trial->seats_only = options->scene->script && random_below(&trial->commands.stream, 2);
    trial->command_chance *= trial->seats_only ? SEAT_CHANGE_SHARE : 1;
    trial->press_chance =
        press_chances[random_below(&trial->button_stream, COUNT_OF(press_chances))];
    trial->world = camber_world_create(
        options->scene, &(camber_world_options){.seed = seed, .seats = seats}, error);
    return trial->world || error_prefix(error, "seed %" PRIu64, seed);
}

static void hunt_end_trial(hunt_trial *trial) {
    random_commands_free(&trial->commands);
    camber_frame_free(&trial->frame);
    camber_world_destroy(trial->world);
}

/* Keys give full scale or nothing, and sticks what lies between. */
static double hunt_axis(uint64_t *stream, double key) {
    double stick = random_between(stream, -1, 1);
    uint32_t kind = random_below(stream, 8);
    return kind < 3 ? key : kind < 6 ? stick : kind == 6 ? 1 : -1;
}

static camber_input hunt_random_input(uint64_t *stream) {
    double throttle = hunt_axis(stream, 1);
    double brake = random_below(stream, 4) ? 0 : hunt_axis(stream, 1);
    double steer = hunt_axis(stream, 0);
    return camber_input_of(throttle, brake, steer);
}

static uint16_t hunt_next_buttons(hunt_trial *trial, uint16_t held, size_t count) {
    const double release_chance = 0.05;
    for (size_t bit = 0; bit < count; bit++)
        if (random_unit(&trial->button_stream) <
            (held >> bit & 1 ? release_chance : trial->press_chance))
            held ^= (uint16_t)(1U << bit);
    return held;
}

static void hunt_add_command(hunt_trial *trial) {
    const camber_world *world = trial->world;
    if (!trial->seats_only) {
        camber_frame_add(&trial->frame, random_command_next(&trial->commands, world), NULL);
        trial->tampered = true;
    } else if (camber_world_seats(world)) {
        uint32_t seat = random_below(&trial->commands.stream, camber_world_seats(world));
        camber_frame_add_seat(&trial->frame, camber_world_seat_id(world, seat),
                              !camber_world_seat_taken(world, seat), NULL);
    }
}

static const camber_frame *hunt_next_frame(hunt_trial *trial) {
    size_t buttons = camber_count(camber_scene_buttons(camber_world_scene(trial->world)));
    uint64_t tick = camber_world_tick(trial->world);
    for (uint32_t seat = 0; seat < camber_world_seats(trial->world); seat++) {
        hunt_driver *own = &trial->drivers[seat];
        if (tick >= own->changes_at) {
            own->changes_at = tick + 1 + random_below(&trial->stream, MAX_STEADY_TICKS);
            own->by_bot = random_below(&trial->stream, 2);
            trial->frame.inputs[seat] = hunt_random_input(&trial->stream);
        }
        if (own->by_bot)
            trial->frame.inputs[seat] = camber_bot_drive_heard(
                &own->bot, trial->world, seat, &(camber_listener){goal_hear_bot, &trial->of_bots});
        own->buttons = hunt_next_buttons(trial, own->buttons, buttons);
        trial->frame.inputs[seat].buttons = own->buttons;
    }
    camber_frame_clear_commands(&trial->frame);
    /* One command makes another likely, since bugs hide where two meet in a tick. */
    for (bool more = random_unit(&trial->stream) < trial->command_chance; more;) {
        hunt_add_command(trial);
        more = random_below(&trial->stream, 4) == 0;
    }
    return &trial->frame;
}

typedef struct hunt {
    const hunt_options *options;
    camber_value catalogue;

    pthread_mutex_t lock; /* for what follows */
    uint64_t next_seed;
    bool over;
    camber_error failure;
    hunt_result *result;
} hunt;

/* Returns whether the goal showed. The sighting's tick says how far the seed was driven. */
static bool hunt_seed(const hunt *shared, uint64_t check_every, hunt_find *find,
                      camber_error *error) {
    const hunt_options *options = shared->options;
    hunt_trial trial;
    goal wanted = options->wanted;
    bool found = false, seeks_faults = !wanted.events.by_type && !wanted.condition.text[0];
    if (!hunt_begin_trial(&trial, options, shared->catalogue, find->seed, error))
        return false;
    for (uint64_t tick = 1; tick <= options->ticks && !found; tick++) {
        const camber_frame *frame = hunt_next_frame(&trial);
        bool check =
            tick % check_every == 0 || tick == options->ticks || camber_frame_commands(frame).at;
        wanted.spares_script = trial.tampered;
        found = goal_step(&wanted, trial.world, frame, check, &find->sighting);
        if (!found && seeks_faults && !trial.tampered && trial.of_bots.kind == GOAL_BOT) {
            find->sighting = trial.of_bots;
            find->sighting.tick = tick;
            found = true;
        }
    }
    hunt_end_trial(&trial);
    return found;
}

static bool hunt_deal(hunt *shared, uint64_t *seed) {
    pthread_mutex_lock(&shared->lock);
    bool dealt = !shared->over && shared->next_seed <= shared->options->last_seed;
    *seed = shared->next_seed++;
    pthread_mutex_unlock(&shared->lock);
    return dealt;
}

/* Seeds are dealt in order and each is finished, so which finds are kept never depends on timing.
 */
static void hunt_keep(hunt *shared, const hunt_find *find) {
    hunt_result *result = shared->result;
    uint32_t at = result->find_count;
    for (; at && result->finds[at - 1].seed > find->seed; at--)
        result->finds[at] = result->finds[at - 1];
    result->finds[at] = *find;
    result->find_count += result->find_count < shared->options->max_finds;
    shared->over |= result->find_count == shared->options->max_finds;
}

static void hunt_work(void *context, uint32_t worker) {
    hunt *shared = context;
    const hunt_options *options = shared->options;
    for (hunt_find find = {0}; hunt_deal(shared, &find.seed);) {
        camber_error failure = {CAMBER_OK, ""};
        bool found = hunt_seed(shared, options->check_every, &find, &failure);
        if (found && find.sighting.kind == GOAL_INVARIANT) /* again, for the very tick */
            hunt_seed(shared, 1, &find, &failure);

        pthread_mutex_lock(&shared->lock);
        uint64_t seeds = ++shared->result->seeds;
        shared->result->ticks += find.sighting.tick;
        if (found)
            hunt_keep(shared, &find);
        if (failure.status && !shared->failure.status)
            shared->failure = failure;
        shared->over |= failure.status != CAMBER_OK;
        shared->over |= !worker && options->progress && !options->progress(options->context, seeds);
        pthread_mutex_unlock(&shared->lock);
    }
}

bool hunt_run(const hunt_options *options, hunt_result *result, camber_error *error) {
    camber_buffer catalogue = {0};
    camber_catalogue_under(camber_scene_about(options->scene).rules, &catalogue);
    *result = (hunt_result){.finds = calloc(options->max_finds + 1, sizeof(hunt_find))};
    hunt shared = {.options = options,
                   .catalogue = camber_value_in(&catalogue),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .next_seed = options->first_seed,
                   .result = result};
    if (result->finds && !catalogue.failed)
        parallel_run(options->threads, hunt_work, &shared);
    else
        error_no_memory(&shared.failure);
    pthread_mutex_destroy(&shared.lock);
    camber_buffer_free(&catalogue);
    return !shared.failure.status ||
           error_set(error, shared.failure.status, "%s", shared.failure.message);
}

bool hunt_write_report(const hunt_options *options, const hunt_find *find, const char *file_name,
                       camber_error *error) {
    camber_buffer catalogue = {0};
    camber_catalogue_under(camber_scene_about(options->scene).rules, &catalogue);
    hunt_trial trial;
    report file;
    recording_options about = {.room = "hunt", .scene = options->scene_name, .fresh = true};
    bool written =
        hunt_begin_trial(&trial, options, camber_value_in(&catalogue), find->seed, error) &&
        (!catalogue.failed || error_no_memory(error)) &&
        report_begin(&file, file_name, trial.world, about, error);
    if (written) {
        while (camber_world_tick(trial.world) < find->sighting.tick)
            report_step(&file, trial.world, hunt_next_frame(&trial));
        written = report_finish_at(&file, &find->sighting, error);
    }
    hunt_end_trial(&trial);
    camber_buffer_free(&catalogue);
    return written;
}

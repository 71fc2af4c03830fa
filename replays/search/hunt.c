#include "replays/search/hunt.h"

#include "core/data/error.h"
#include "core/math/random.h"
#include "core/math/real.h"
#include "replays/play/parallel.h"
#include "replays/record/report.h"
#include "replays/search/random_command.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { MAX_EXTRA_SEATS = 3, MAX_MOOD_TICKS = 180 };
enum { INPUT_STREAM = 1, COMMAND_STREAM };

typedef struct hunt_driver {
    uint64_t mood_ends;
    bool sober; /* a bot drives, which keeps the car on the road and among the traffic */
    camber_bot bot;
} hunt_driver;

/* One seed's world, and where its frames come from. */
typedef struct outing {
    camber_world *world;
    camber_frame frame;
    uint64_t stream;
    double command_chance;
    dice commands;
    hunt_driver drivers[CAMBER_MAX_SEATS];
} outing;

static _Thread_local uint64_t current_seed;

uint64_t hunt_current_seed(void) {
    return current_seed;
}

static bool hunt_set_out(outing *trip, const hunt_options *options, camber_value catalogue,
                         uint64_t seed, camber_error *error) {
    /* Commands soon wreck a scene, so some seeds have few or none. */
    static const double command_chances[] = {0, 0.005, 0.02, 0.1};
    current_seed = seed;
    *trip = (outing){.stream = random_stream(seed, INPUT_STREAM),
                     .commands = {random_stream(seed, COMMAND_STREAM), catalogue, {0}, {0}}};
    trip->frame.rules = camber_scene_about(options->scene).rules;
    uint32_t own = camber_scene_about(options->scene).seats;
    uint32_t seats = own + random_below(&trip->stream, MAX_EXTRA_SEATS + 1);
    if (options->seats || !own || seats > CAMBER_MAX_SEATS)
        seats = options->seats;
    double chance = command_chances[random_below(&trip->stream, COUNT_OF(command_chances))];
    trip->command_chance = options->commands ? chance : 0;
    trip->world = camber_world_create(options->scene,
                                      &(camber_world_options){.seed = seed, .seats = seats}, error);
    return trip->world || error_prefix(error, "seed %" PRIu64, seed);
}

static void hunt_come_home(outing *trip) {
    dice_free(&trip->commands);
    camber_frame_free(&trip->frame);
    camber_world_destroy(trip->world);
}

/* Keys give full scale or nothing, and sticks what lies between. */
static double hunt_axis(uint64_t *stream, double key) {
    double stick = random_between(stream, -1, 1);
    uint32_t kind = random_below(stream, 8);
    return kind < 3 ? key : kind < 6 ? stick : kind == 6 ? 1 : -1;
}

static camber_input hunt_wild_input(uint64_t *stream) {
    double throttle = hunt_axis(stream, 1);
    double brake = random_below(stream, 4) ? 0 : hunt_axis(stream, 1);
    double steer = hunt_axis(stream, 0);
    return camber_input_of(throttle, brake, steer);
}

static const camber_frame *hunt_next_frame(outing *trip) {
    uint64_t tick = camber_world_tick(trip->world);
    for (uint32_t seat = 0; seat < camber_world_seats(trip->world); seat++) {
        hunt_driver *driver = &trip->drivers[seat];
        if (tick >= driver->mood_ends) {
            driver->mood_ends = tick + 1 + random_below(&trip->stream, MAX_MOOD_TICKS);
            driver->sober = random_below(&trip->stream, 2);
            trip->frame.inputs[seat] = hunt_wild_input(&trip->stream);
        }
        if (driver->sober)
            trip->frame.inputs[seat] = camber_bot_drive(&driver->bot, trip->world, seat);
    }
    camber_frame_clear_commands(&trip->frame);
    /* One command makes another likely, since bugs hide where two meet in a tick. */
    for (bool more = random_unit(&trip->stream) < trip->command_chance; more;) {
        camber_frame_add(&trip->frame, dice_command(&trip->commands, trip->world), NULL);
        more = random_below(&trip->stream, 4) == 0;
    }
    return &trip->frame;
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
    outing trip;
    bool found = false;
    if (!hunt_set_out(&trip, options, shared->catalogue, find->seed, error))
        return false;
    for (uint64_t tick = 1; tick <= options->ticks && !found; tick++) {
        const camber_frame *frame = hunt_next_frame(&trip);
        bool check =
            tick % check_every == 0 || tick == options->ticks || camber_frame_commands(frame).at;
        found = goal_step(&options->wanted, trip.world, frame, check, &find->sighting);
    }
    hunt_come_home(&trip);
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
        if (found && !find.sighting.event) /* again, for the very tick */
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
        crew_run(options->threads, hunt_work, &shared);
    else
        error_no_memory(&shared.failure);
    pthread_mutex_destroy(&shared.lock);
    camber_buffer_free(&catalogue);
    return !shared.failure.status ||
           error_set(error, shared.failure.status, "%s", shared.failure.message);
}

bool hunt_write_report(const hunt_options *options, const hunt_find *find, const char *path,
                       camber_error *error) {
    camber_buffer catalogue = {0};
    camber_catalogue_under(camber_scene_about(options->scene).rules, &catalogue);
    outing trip;
    report file;
    recording_options about = {.room = "hunt", .scene = options->scene_name, .fresh = true};
    bool written = hunt_set_out(&trip, options, camber_value_in(&catalogue), find->seed, error) &&
                   (!catalogue.failed || error_no_memory(error)) &&
                   report_begin(&file, path, trip.world, about, error);
    if (written) {
        while (camber_world_tick(trip.world) < find->sighting.tick)
            report_step(&file, trip.world, hunt_next_frame(&trip));
        written = report_finish_at(&file, &find->sighting, error);
    }
    hunt_come_home(&trip);
    camber_buffer_free(&catalogue);
    return written;
}

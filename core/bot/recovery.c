#include "core/bot/recovery.h"

#include "core/bot/steering.h"
#include "core/math/mix.h"

#define STUCK_S 0.8
#define QUEUE_PATIENCE 4  /* how many times as long it waits when it has stopped by choice */
#define STALLED_SHARE 0.2 /* of creeping speed */
#define BACK_LENGTHS 0.8
#define MAX_SECONDS_LOST 30.0

/* How long it takes to wind on full lock, or to get moving. */
static double recovery_slowness_s(const situation *own) {
    return real_min(own->can.curvature / (own->can.winding + 1e-9) +
                        STALLED_SHARE * perception_creep(own) / (own->can.acceleration + 1e-9),
                    MAX_SECONDS_LOST);
}

/* No two tries are alike, so cars that are in each other's way do not stay in step. */
static int64_t recovery_backing_ms(const situation *own) {
    uint64_t luck =
        mix_finish(mix_word((uint64_t)own->car->identity.birth, (uint64_t)own->world->state.tick));
    double lengths = BACK_LENGTHS * (1 + (double)(luck % 16) / 12);
    double seconds = 1.5 * recovery_slowness_s(own) + lengths * own->length / perception_creep(own);
    return real_floor_int(1000 * seconds);
}

/* Whether the car is leaving the lane, nose first for a `sense` of 1 and tail first for -1. */
static bool recovery_leaves_lane(const situation *own, double sense) {
    const entity *car = own->car;
    vec2 right = path_right(own->world->road.hand, own->place.forward);
    double outward = sense * vec2_dot((vec2){car->heading.sin, car->heading.cos}, right);
    double soon = car->body.across + outward * own->length / 4;
    return sense * ability_forward_speed(car) > 0 &&
           (outward > 0.5 ? soon > car->road.right : outward < -0.5 && soon < car->road.left);
}

void recovery_watch(const situation *own, double alone, double seconds, pilot_memory *memory) {
    int64_t passed = real_floor_int(1000 * seconds);
    if (recovery_is_backing(memory)) {
        bool done = memory->trouble + passed >= 0 || recovery_leaves_lane(own, -1);
        memory->trouble = done ? 0 : memory->trouble + passed;
        return;
    }
    double speed = fabs(ability_forward_speed(own->car)), creep = perception_creep(own);
    if (speed > 1.5 * creep || alone < STALLED_SHARE * creep * 2) {
        memory->trouble = 0;
        return;
    }
    bool queueing = memory->speed < STALLED_SHARE * creep * 2;
    memory->trouble = speed > STALLED_SHARE * creep
                          ? 0
                          : memory->trouble + (queueing ? passed / QUEUE_PATIENCE : passed);
    if ((double)memory->trouble > 1000 * (STUCK_S + recovery_slowness_s(own)) ||
        (recovery_leaves_lane(own, 1) && steering_towards(own, memory->aim, false).turning_round))
        memory->trouble = -recovery_backing_ms(own);
}

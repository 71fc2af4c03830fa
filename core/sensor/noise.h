/* Noise on a reading. It follows from the world's seed, the tick, the seat and the sensor, so a
 * replay reads the same. */
#ifndef CORE_SENSOR_NOISE_H
#define CORE_SENSOR_NOISE_H

#include "core/math/random.h"
#include "core/sensor/sensor.h"

#define NOISE_MAX_DEVIATION 1e6

static inline bool noise_read_deviation(const reader *at, camber_value given, double *deviation) {
    *deviation = camber_number(given);
    return (camber_kind_of(given) == CAMBER_NUMBER && *deviation >= 0 &&
            *deviation <= NOISE_MAX_DEVIATION) ||
           reader_expected(at, "a standard deviation from 0 to 1e6", given);
}

static inline uint64_t noise_stream(const viewpoint *from, uint64_t sensor) {
    uint64_t of_tick = random_stream(from->world->seed, (uint64_t)from->world->state.tick);
    return random_stream(random_stream(of_tick, from->car->slot), sensor);
}

/* The sum of a word's four quarters, which is nearly normal: mean 0, deviation 1, and within 3.47.
 */
static inline double noise_draw(uint64_t *stream) {
    const uint64_t quarters = 0x0000ffff0000ffff;
    uint64_t word = random_next(stream), halves = (word & quarters) + (word >> 16 & quarters);
    int64_t sum = (int64_t)((halves & UINT32_MAX) + (halves >> 32));
    return (double)(sum - 2 * (int64_t)UINT16_MAX) * (sqrt(3) / 0x1p16);
}

#endif

#include "replays/store/run.h"

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/math/random.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

enum { ID_LENGTH = 12 };

uint64_t run_entropy(void) {
    static atomic_uint_fast64_t calls;
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) == 0)
        return bits;
    /* An id has to differ from the others, but is no secret. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return random_stream(random_stream((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec), calls++);
}

void run_mint_id(char id[RUN_ID_SIZE]) {
    static const char digits[] = "0123456789abcdefghjkmnpqrstvwxyz"; /* none looks like another */
    uint64_t bits = run_entropy();
    for (int i = 0; i < ID_LENGTH; i++, bits >>= 5)
        id[i] = digits[bits & 31];
    id[ID_LENGTH] = '\0';
}

void run_copy_name(char *to, size_t size, const char *name) {
    size_t length = name ? text_valid_prefix(name, strnlen(name, size - 1)) : 0;
    snprintf(to, size, "%.*s", (int)length, name ? name : "");
}

bool run_check_frames(const run_info *run, camber_error *error) {
    return !run->pruned ||
           error_set(error, CAMBER_INVALID,
                     "run %s has been pruned: only its results and laps are left", run->id);
}

const char *run_state_name(run_state state) {
    static const char *const names[] = {"recording", "finished", "interrupted"};
    return names[state];
}

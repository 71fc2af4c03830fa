/* What the fuzz targets share. They are one program, which docs/contributing.md says how to run.
 * A target aborts when Camber crashes, leaks, or breaks a promise. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "core/camber.h"
#include "core/math/real.h"

#include <string.h>

typedef struct fuzz_target {
    const char *name;
    void (*sow)(void); /* calls fuzz_seed */
    void (*run)(const uint8_t *bytes, size_t size);
    bool of_values; /* its inputs are JSON, msgpack or packed values, and are mutated as such */
    bool of_tokens; /* its inputs are JavaScript */
} fuzz_target;

extern const fuzz_target fuzz_circuit, fuzz_client, fuzz_datagram, fuzz_game, fuzz_http,
    fuzz_messages, fuzz_recording, fuzz_scene, fuzz_script, fuzz_state, fuzz_token;

/* For whatever call may fail. Only the fuzzing thread uses it. */
extern camber_error fuzz_error;

_Noreturn void fuzz_fail(const char *file, int line, const char *condition);
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

/* Requires that fuzz_error tells of bad input, in one line of UTF-8. */
void fuzz_require_refusal(void);

/* Adds the bytes to the corpus, and frees them. */
void fuzz_seed(camber_buffer *bytes);

/* Hands `take` each file that `pattern` matches, which there must be. It frees the bytes. */
void fuzz_seed_files(const char *pattern, void (*take)(camber_buffer *bytes));

/* A path in the target's own folder. It lasts until the next call. */
const char *fuzz_path(const char *name);

#endif

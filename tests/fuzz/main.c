/* camber-fuzz --folder=DIR/TARGET [libFuzzer's arguments], from the root of the repository.
 *
 * The folder's name picks the target. Its seeds are written to corpus/ in there, if that is an
 * argument too. libFuzzer passes over arguments that start with two dashes. */
#include "core/data/text.h"
#include "server/load/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutate.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define ENTRY __attribute__((visibility("default")))
ENTRY int LLVMFuzzerInitialize(const int *count, char ***arguments);
ENTRY int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
ENTRY size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

enum { MAX_SEED_BYTES = 1 << 20 };

camber_error fuzz_error;
static const fuzz_target *target;
static const char *folder;

void fuzz_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: expected %s\nthe last error: %s\n", file, line, condition,
            fuzz_error.message);
    abort();
}

void fuzz_require_refusal(void) {
    size_t length = strlen(fuzz_error.message);
    REQUIRE(fuzz_error.status != CAMBER_OK && fuzz_error.status < CAMBER_NO_MEMORY);
    REQUIRE(length && text_valid_prefix(fuzz_error.message, length) == length);
    REQUIRE(!strpbrk(fuzz_error.message, "\r\n\x1b"));
}

const char *fuzz_path(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void fuzz_seed(camber_buffer *bytes) {
    static unsigned count;
    char name[32];
    snprintf(name, sizeof name, "corpus/seed-%u", ++count);
    REQUIRE(!bytes->failed && file_write(fuzz_path(name), bytes->data, bytes->size, &fuzz_error));
    camber_buffer_free(bytes);
}

void fuzz_seed_files(const char *pattern, void (*take)(camber_buffer *bytes)) {
    glob_t found;
    REQUIRE(glob(pattern, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        camber_buffer bytes = {0};
        REQUIRE(file_read(found.gl_pathv[i], MAX_SEED_BYTES, &bytes, &fuzz_error));
        take(&bytes);
    }
    globfree(&found);
}

static const char *main_argument(char *const *arguments, const char *start) {
    for (; *arguments; arguments++)
        if (strncmp(*arguments, start, strlen(start)) == 0)
            return *arguments + strlen(start);
    return NULL;
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    static const fuzz_target *const targets[] = {
        &fuzz_circuit,   &fuzz_client, &fuzz_datagram, &fuzz_game,  &fuzz_http, &fuzz_messages,
        &fuzz_recording, &fuzz_scene,  &fuzz_script,   &fuzz_state, &fuzz_token};
    (void)count;
    REQUIRE((folder = main_argument(*arguments, "--folder=")) && strchr(folder, '/'));
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (strcmp(strrchr(folder, '/') + 1, targets[i]->name) == 0)
            target = targets[i];
    REQUIRE(target);
    mutate_learn(main_argument(*arguments, "-dict="));
    if (main_argument(*arguments, fuzz_path("corpus")))
        target->sow();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_error = (camber_error){0};
    target->run(bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    size_t mutated = target->of_values && seed % 8   ? mutate_values(bytes, size, room, seed)
                     : target->of_tokens && seed % 4 ? mutate_tokens(bytes, size, room, seed)
                                                     : 0;
    return mutated ? mutated : LLVMFuzzerMutate(bytes, size, room);
}

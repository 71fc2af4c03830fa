/* Bots in Python. The package measures itself, against this very program. */
#include "tools/cli/bench/workload.h"

#include "core/data/error.h"
#include "proto/text/json.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { USUAL_SEATS = 8 };

static bool bench_python(const char *workload, const bench_settings *settings,
                         camber_buffer *figures, camber_error *error) {
    char program[PATH_MAX], command[256], said[1024];
    if (uv_exepath(program, &(size_t){sizeof program}) != 0 || setenv("CAMBER", program, 1) != 0)
        return error_set(error, CAMBER_ENVIRONMENT, "cannot find this program's own path");
    snprintf(command, sizeof command,
             "\"${PYTHON:-python3}\" -m camber.bench %s --json --seconds %g --worlds %" PRId64
             " --seats %" PRId64 " --threads %" PRId64,
             workload, settings->seconds, settings->size,
             settings->seats == OPTION_ABSENT ? USUAL_SEATS : settings->seats,
             settings->threads == OPTION_ABSENT ? 0 : settings->threads);
    FILE *python = popen(command, "r"); /* NOLINT(cert-env33-c): only numbers vary */
    size_t size = python ? fread(said, 1, sizeof said, python) : 0;
    if (!python || pclose(python) != 0)
        return error_set(error, CAMBER_ENVIRONMENT,
                         "Python failed; it needs the camber package (pip install ./tools/python), "
                         "and $PYTHON may name the one that has it");
    camber_buffer document = {0};
    bool read = json_read(said, size, &document, error);
    if (read) {
        CAMBER_EACH (figure, camber_value_in(&document))
            camber_put(figures, figure.key, figure.value);
    }
    camber_buffer_free(&document);
    return read;
}

static bool bench_lockstep(const bench_settings *settings, camber_buffer *figures,
                           camber_error *error) {
    return bench_python("lockstep", settings, figures, error);
}

static bool bench_batch(const bench_settings *settings, camber_buffer *figures,
                        camber_error *error) {
    return bench_python("batch", settings, figures, error);
}

static bool bench_scan(const bench_settings *settings, camber_buffer *figures,
                       camber_error *error) {
    return bench_python("scan", settings, figures, error);
}

const bench_workload bench_python_workloads[] = {
    {"lockstep", "the standard room from Python, reading every car", bench_lockstep, 0, 2},
    {"batch", "N one-driver worlds from Python, with 13 sensors", bench_batch, 256, 3},
    {"scan", "N one-tenth cars from Python, each with a scan of 1,080 rays", bench_scan, 256, 3},
    {0},
};

#define _GNU_SOURCE /* sched_setaffinity, pipe2, environ */
#include "tools/cli/bench/child.h"

#include "core/data/error.h"
#include "server/load/file.h"
#include "tools/cli/bench/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { CHILD_MAX_TEXT_BYTES = 1 << 20 };

struct bench_child {
    pid_t pid;
    uint16_t port;
    char address[sizeof "127.0.0.1:65535"];
    char folder[BENCH_FOLDER_BYTES];
    cpu_set_t cores; /* that the caller had */
};

static bool child_fail(const char *what, camber_error *error) {
    return error_set(error, CAMBER_ENVIRONMENT, "cannot %s: %s", what, uv_strerror(-errno));
}

/* Takes the server's cores out of `rest`, unless they would be all of it. */
static cpu_set_t child_split_cores(cpu_set_t *rest, uint32_t threads) {
    if ((uint32_t)CPU_COUNT(rest) <= threads)
        return *rest;
    cpu_set_t taken;
    CPU_ZERO(&taken);
    for (size_t core = CPU_SETSIZE; core-- > 0 && (uint32_t)CPU_COUNT(&taken) < threads;)
        if (CPU_ISSET(core, rest)) {
            CPU_CLR(core, rest);
            CPU_SET(core, &taken);
        }
    return taken;
}

/* After the fork. The user's own settings for a server must not reach this one. */
static void child_become_server(const char *folder, char *threads, int out) {
    char *words[] = {"camber", "serve",       "--listen", "127.0.0.1:0", "--threads",
                     threads,  "--log-level", "error",    NULL};
    char program[PATH_MAX], **kept = environ;
    for (char **each = environ; *each; each++)
        if (strstr(*each, "CAMBER_") != *each && strstr(*each, "AGONES_") != *each)
            *kept++ = *each;
    *kept = NULL;
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && dup2(out, STDOUT_FILENO) >= 0 &&
        uv_exepath(program, &(size_t){sizeof program}) == 0 && chdir(folder) == 0)
        execv(program, words);
    _exit(EXIT_FAILURE);
}

static bool child_read_port(bench_child *self, int in, camber_error *error) {
    char line[128] = "";
    const char *colon = read(in, line, sizeof line - 1) > 0 ? strrchr(line, ':') : NULL;
    if (!colon)
        return error_set(error, CAMBER_ENVIRONMENT, "the server did not start");
    self->port = (uint16_t)strtoul(colon + 1, NULL, 10);
    snprintf(self->address, sizeof self->address, "127.0.0.1:%hu", self->port);
    return true;
}

static bool child_spawn(bench_child *self, uint32_t threads, camber_error *error) {
    char count[16];
    int ends[2];
    cpu_set_t rest = self->cores, own = child_split_cores(&rest, threads);
    snprintf(count, sizeof count, "%u", threads);
    if (sched_setaffinity(0, sizeof own, &own) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return child_fail("start a server", error);
    if ((self->pid = fork()) == 0)
        child_become_server(self->folder, count, ends[1]);
    bool forked = self->pid > 0 || child_fail("start a server", error);
    sched_setaffinity(0, sizeof rest, &rest);
    close(ends[1]);
    bool started = forked && child_read_port(self, ends[0], error);
    close(ends[0]);
    return started;
}

bench_child *bench_child_start(uint32_t threads, camber_error *error) {
    bench_child *self = calloc(1, sizeof *self);
    if (!self) {
        error_no_memory(error);
        return NULL;
    }
    if ((sched_getaffinity(0, sizeof self->cores, &self->cores) != 0 &&
         !child_fail("find the cores", error)) ||
        !bench_folder_make(self->folder, error)) {
        free(self);
        return NULL;
    }
    if (child_spawn(self, threads, error))
        return self;
    bench_child_stop(self);
    return NULL;
}

void bench_child_stop(bench_child *self) {
    if (!self)
        return;
    if (self->pid > 0 && kill(self->pid, SIGINT) == 0)
        waitpid(self->pid, NULL, 0);
    sched_setaffinity(0, sizeof self->cores, &self->cores);
    bench_folder_remove(self->folder);
    free(self);
}

const char *bench_child_address(const bench_child *self) {
    return self->address;
}

uint16_t bench_child_port(const bench_child *self) {
    return self->port;
}

/* The number after `label` in `text`, which ends in a NUL. */
static double child_number_after(const camber_buffer *text, const char *label) {
    const char *found = text->size && !text->failed ? strstr((char *)text->data, label) : NULL;
    return found ? strtod(found + strlen(label), NULL) : (double)NAN;
}

static bool child_fetch_metrics(const bench_child *self, camber_buffer *text, camber_error *error) {
    static const char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(self->port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int link = socket(AF_INET, SOCK_STREAM, 0);
    char bytes[4096];
    ssize_t got = -1;
    if (link >= 0 && connect(link, (struct sockaddr *)&address, sizeof address) == 0 &&
        send(link, request, strlen(request), MSG_NOSIGNAL) > 0)
        while ((got = recv(link, bytes, sizeof bytes, 0)) > 0)
            camber_buffer_append(text, bytes, (size_t)got);
    bool fetched = got == 0 || child_fail("read the server's metrics", error);
    if (link >= 0)
        close(link);
    camber_buffer_append(text, "", 1);
    return fetched && (!text->failed || error_no_memory(error));
}

static bool child_read_memory(const bench_child *self, double *bytes, camber_error *error) {
    char path[64];
    camber_buffer status = {0};
    snprintf(path, sizeof path, "/proc/%d/status", (int)self->pid);
    bool found = file_read(path, CHILD_MAX_TEXT_BYTES, &status, error);
    camber_buffer_append(&status, "", 1);
    *bytes = 1024 * child_number_after(&status, "VmHWM:");
    camber_buffer_free(&status);
    return found || error_prefix(error, "%s", path);
}

bool bench_child_usage(const bench_child *self, bench_usage *usage, camber_error *error) {
    clockid_t clock;
    struct timespec used;
    if ((errno = clock_getcpuclockid(self->pid, &clock)) != 0 || clock_gettime(clock, &used) != 0)
        return child_fail("read the server's processor time", error);
    usage->cpu_seconds = (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    return child_read_memory(self, &usage->peak_resident_bytes, error) &&
           child_fetch_metrics(self, &usage->metrics, error);
}

double bench_usage_metric(const bench_usage *usage, const char *name) {
    char label[128];
    snprintf(label, sizeof label, "\ncamber_%s ", name);
    return child_number_after(&usage->metrics, label);
}

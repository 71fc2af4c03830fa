/* camber replay verify */
#include "proto/snapshot/snapshot.h"
#include "replays/play/parallel.h"
#include "replays/play/verify.h"
#include "replays/prune/retention.h"
#include "server/report/log.h"
#include "tools/cli/progress.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <inttypes.h>

typedef struct verify_arguments {
    replay_choice choice;
    int64_t threads;
    bool json;
} verify_arguments;

typedef struct verifier {
    replay_source *source;
    const verify_arguments *asked;
    progress bar;
    uint64_t ticks_done;
    camber_buffer verdicts, facts;
    bool against, too_new;
} verifier;

static bool verify_count(void *context, const run_info *run, camber_error *error) {
    (void)error;
    ((verifier *)context)->bar.total += run->last_tick - run->first_tick;
    return true;
}

static void verify_show_progress(void *context, uint64_t ticks) {
    verifier *self = context;
    progress_update(&self->bar, self->ticks_done + ticks);
}

/* What a damaged file makes a build compute says nothing of the build, so damage comes first. */
static const char *verify_outcome(const verify_verdict *verdict) {
    if (verdict->obstacle.status)
        return verdict->obstacle.status == CAMBER_TOO_NEW ? "newer" : "damaged";
    return verdict->diverged ? "diverged" : "ok";
}

static void verify_put(camber_buffer *out, const run_info *run, const verify_verdict *verdict,
                       camber_value gaps) {
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "run", run->id);
    camber_put_number(out, "ticks", (double)(run->last_tick - run->first_tick));
    camber_put_text(out, "hash",
                    snapshot_hash_of(verdict->reached_end ? verdict->hash : run->hash).text);
    camber_put_bool(out, "ok", verify_passed(verdict));
    if (verdict->diverged)
        camber_put_number(out, "divergedAt", (double)verdict->diverged_at);
    else
        camber_put_null(out, "divergedAt");
    camber_put_text(out, "verdict", verify_outcome(verdict));
    if (verdict->obstacle.status)
        camber_put_text(out, "error", verdict->obstacle.message);
    camber_put_number(out, "from", (double)run->first_tick);
    camber_put_number(out, "to", (double)run->last_tick);
    camber_put(out, "gaps", gaps);
    camber_close(out, map);
}

static void verify_print(const run_info *run, const verify_verdict *verdict, camber_value gaps) {
    if (verify_passed(verdict))
        replay_print("run %s: ok, ticks %" PRIu64 " to %" PRIu64 ", hash %s", run->id,
                     run->first_tick, run->last_tick, snapshot_hash_of(verdict->hash).text);
    if (verdict->obstacle.status)
        replay_print("%s", verdict->obstacle.message);
    if (verdict->diverged)
        replay_print("run %s: diverged at tick %" PRIu64 ": this build computes something else "
                     "than build %s recorded",
                     run->id, verdict->diverged_at, run->build);
    CAMBER_EACH (gap, gaps)
        replay_print("run %s: gap between ticks %.0f and %.0f", run->id,
                     camber_number(camber_get(gap.value, "from")),
                     camber_number(camber_get(gap.value, "to")));
}

/* A server that keeps a bound may prune a run meanwhile, which is no reason to leave the others. */
static bool verify_pass_over(verifier *self, const run_info *run, const camber_error *why) {
    if (self->asked->choice.run || !retention_overtook(self->source->store, run))
        return false;
    progress_clear(&self->bar);
    log_warning("%s: %s", self->source->path, why->message);
    return true;
}

static bool verify_one(void *context, const run_info *run, camber_error *error) {
    verifier *self = context;
    int64_t threads = self->asked->threads;
    verify_options options = {threads == OPTION_ABSENT ? parallel_cores() : (uint32_t)threads,
                              verify_show_progress, self};
    verify_verdict verdict;
    bool judged = verify_run(self->source->store, run, &options, &verdict, error);
    self->ticks_done += run->last_tick - run->first_tick;
    if (!judged)
        return verify_pass_over(self, run, error);
    self->too_new |= verdict.obstacle.status == CAMBER_TOO_NEW;
    self->against |= verdict.diverged || verdict.obstacle.status == CAMBER_DAMAGED;

    camber_buffer_clear(&self->facts);
    catalog_describe(self->source->store, run, &self->facts,
                     verdict.obstacle.status ? NULL : &verdict.obstacle);
    camber_value gaps = camber_get(camber_value_in(&self->facts), "gaps");
    if (!self->asked->json || verdict.obstacle.status)
        progress_clear(&self->bar);
    if (!self->asked->json)
        verify_print(run, &verdict, gaps);
    else
        verify_put(&self->verdicts, run, &verdict, gaps);
    if (self->asked->json && verdict.obstacle.status)
        log_error("%s: %s", self->source->path, verdict.obstacle.message);
    return true;
}

static int verify_use(replay_source *source, const void *given) {
    verifier self = {.source = source, .asked = given, .bar = progress_start("ticks", 0)};
    catalog_filter filter = {.run = self.asked->choice.run, .playable = !self.asked->choice.run};
    size_t list = camber_open_list(&self.verdicts, NULL);
    if (self.bar.terminal)
        catalog_each(source->store, &filter, verify_count, &self, NULL);
    bool fine = catalog_each(source->store, &filter, verify_one, &self, &source->error) &&
                (filter.run || archive_check(source->store, &source->error));
    progress_clear(&self.bar);
    camber_close(&self.verdicts, list);
    if (self.asked->json)
        output_json(camber_value_in(&self.verdicts));
    camber_buffer_free(&self.verdicts);
    camber_buffer_free(&self.facts);
    if (!fine)
        return replay_source_fail(source);
    return self.against ? STATUS_VERDICT : self.too_new ? STATUS_USAGE : STATUS_FINE;
}

static int verify_start(const void *given) {
    return replay_source_use(&((const verify_arguments *)given)->choice, REPLAY_FILE, verify_use,
                             given);
}

static const option verify_flags[] = {
    OPTION_REPLAY_CHOICE(verify_arguments, choice, "all"),
    OPTION(INTEGER, verify_arguments, threads, "--threads", .value = "N", .min = 1,
           .max = PARALLEL_MAX_THREADS,
           .help = "Share a long run among N threads (default: one a core)"),
    OPTION_JSON(verify_arguments, json),
    {0}};

const verb replay_verify_verb = {
    .name = "verify",
    .summary = "Simulate runs again, and compare every tick",
    .about = "A run is ok, diverged (this build computes something else, first at the tick that is "
             "named), damaged (the file is not as it was written) or newer (it needs a later "
             "release). The status is 1 for a run that is diverged or damaged, and else 2 for one "
             "that is newer.",
    .example = "camber replay verify camber.db",
    .options = verify_flags,
    .size = sizeof(verify_arguments),
    .run = verify_start};

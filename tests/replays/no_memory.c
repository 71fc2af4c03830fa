/* Each allocation of reading a recording fails in turn. That is reported as what it is, and never
 * as damage or divergence. */
#include "replays/transfer/export.h"
#include "tests/replays/recording_rig.h"
#include "tests/support/allocation.h"

static bool verify(archive *store, const run_info *run, camber_error *error) {
    verify_verdict verdict;
    if (!verify_run(store, run, &(verify_options){.threads = 1}, &verdict, error))
        return false;
    ck_assert_msg(verify_passed(&verdict), "%s", verdict.obstacle.message);
    return true;
}

static bool export_clip(archive *store, const run_info *run, camber_error *error) {
    camber_buffer out = {0};
    export_range range = {run->first_tick + 5, run->first_tick + 70};
    bool exported = export_to_bytes(store, run, range, SIZE_MAX, &out, error);
    camber_buffer_free(&out);
    return exported;
}

static bool list(archive *store, const run_info *run, camber_error *error) {
    camber_buffer out = {0};
    bool listed = catalog_list(store, &(catalog_filter){.run = run->id}, &out, error);
    ck_assert(!listed || !out.failed);
    camber_buffer_free(&out);
    return listed;
}

static void record(void) {
    static recording_rig rig;
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(7, 2, "classic"), (recording_options){.wait = true});
    fixture_command(&rig.frame, "{'command': 'roadSpawner.clear'}");
    record_drive(&rig, 80);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
}

TEST(verifying_exporting_and_listing) {
    bool (*const readers[])(archive *, const run_info *, camber_error *) = {verify, export_clip,
                                                                            list};
    const char *path = fixture_path("runs.db");
    record();
    for (size_t i = 0; i < sizeof readers / sizeof readers[0]; i++)
        for (size_t nth = 0;; nth++) {
            camber_error error = {0};
            run_info run;
            allocation_fail_after(nth);
            archive *store = archive_open(path, &error);
            bool done =
                store && catalog_find(store, NULL, &run, &error) && readers[i](store, &run, &error);
            archive_close(store);
            bool failed = allocation_stop_failing();
            ck_assert_msg(done || (failed && error.status == CAMBER_NO_MEMORY),
                          "reader %zu, allocation %zu: %s", i, nth, error.message);
            if (!failed)
                break;
        }
}

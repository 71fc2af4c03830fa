#include "server/service.h"

#include <stdlib.h>

enum { SERVICE_PATIENCE_MS = 2000, SERVICE_LANE_WIDTH = 2 };

/* More than the front's lanes can keep busy, so that a room's job never waits behind those. */
#define SERVICE_WORKERS "12"

static void service_on_chore(task *chore) {
    service *self = OWNER_OF(chore, service, chore);
    heap_trim_tend(&self->heap_trim, &self->reading);
    if (!self->meshing.running)
        mesh_cache_expire(&self->meshes, loop_now_ms(self->front));
}

bool service_open(service *self, const settings *chosen, loop *loops, camber_error *error) {
    self->settings = *chosen;
    self->pool.settings = &self->settings;
    self->front = loops;
    self->loops = loops + 1;
    setenv("UV_THREADPOOL_SIZE", SERVICE_WORKERS, false);
    list_init(&self->waiting_fetches);
    job_lane_init(&self->loading, self->front, SERVICE_LANE_WIDTH);
    job_lane_init(&self->reading, self->front, SERVICE_LANE_WIDTH);
    job_lane_init(&self->trial_reading, self->front, SERVICE_LANE_WIDTH);
    job_lane_init(&self->slow_reading, self->front, SERVICE_LANE_WIDTH);
    job_lane_init(&self->meshing, self->front, 1);
    for (uint32_t i = 0; i < chosen->threads; i++)
        job_lane_init(&self->lanes[i], &self->loops[i], SERVICE_LANE_WIDTH);
    if (!directory_open(&self->rooms, error))
        return false;
    if (!bars_open(&self->bars, error)) {
        directory_close(&self->rooms);
        return false;
    }
    if (!seat_tally_open(&self->queued_seats, error)) {
        bars_close(&self->bars);
        directory_close(&self->rooms);
        return false;
    }
    if (!queues_open(&self->queues, camber_value_in(&chosen->queues), error) ||
        !loop_open(self->front, chosen->max_load, error)) {
        service_close(self);
        return false;
    }
    task_init(&self->chore, service_on_chore);
    loop_add_chore(self->front, &self->chore);
    return true;
}

void service_close(service *self) {
    mesh_cache_expire(&self->meshes, UINT64_MAX);
    queues_close(&self->queues);
    seat_tally_close(&self->queued_seats);
    bars_close(&self->bars);
    directory_close(&self->rooms);
}

bool service_check_open(const service *self, refusal *why) {
    return !self->draining || refuse(why, REFUSAL_OVERLOADED, "the server is stopping");
}

bool service_check_running(const service *self, refusal *why) {
    return !self->pool.stopping || service_check_open(self, why);
}

static loop *service_emptiest_loop(const service *self) {
    loop *best = NULL;
    for (loop *each = self->loops; each < self->loops + self->settings.threads; each++)
        if (!each->overloaded && (!best || each->seats < best->seats))
            best = each;
    return best;
}

bool service_takes_rooms(const service *self) {
    return !self->draining && service_emptiest_loop(self);
}

loop *service_choose_loop(service *self, refusal *why) {
    if (!service_check_open(self, why))
        return NULL;
    if (!directory_make_space(&self->rooms, self->settings.max_rooms)) {
        refuse(why, REFUSAL_CAPACITY, "--max-rooms: the server may have %u rooms",
               self->settings.max_rooms);
        return NULL;
    }
    loop *best = service_emptiest_loop(self);
    if (!best) {
        metrics_add(&self->front->metrics, METRIC_OVERLOAD_REFUSALS, 1);
        refuse(why, REFUSAL_OVERLOADED, "the server is overloaded, and makes no rooms for now");
    }
    return best;
}

bool service_check_connection(const connection *link, refusal *why) {
    const service *self = service_of(link);
    return !link->spare || self->pool.count <= self->settings.max_connections ||
           refuse(why, REFUSAL_CAPACITY, "--max-connections: the server may have %u connections",
                  self->settings.max_connections);
}

bool service_check_health(const service *self, refusal *why) {
    uint64_t now_ms = loop_now_ms(self->front);
    for (uint32_t i = 0; i < self->settings.threads; i++) {
        uint64_t overdue_ms = self->loops[i].overdue_ms;
        if (self->loops[i].turned_ms + SERVICE_PATIENCE_MS < now_ms)
            return refuse(why, REFUSAL_OVERLOADED, "thread %u has stopped turning", i);
        if (overdue_ms && overdue_ms + SERVICE_PATIENCE_MS > now_ms)
            return refuse(why, REFUSAL_OVERLOADED, "a room on thread %u is overdue", i);
    }
    return true;
}

static void service_add_recorder(recorder_health health, metrics *total) {
    metrics_add(total, METRIC_RECORDER_FAILING, health.failing);
    metrics_add(total, METRIC_RECORDER_OPEN_RUNS, (int64_t)health.open_runs);
    metrics_add(total, METRIC_RECORDER_QUEUED_BYTES, (int64_t)health.queued_bytes);
    metrics_add(total, METRIC_RECORDER_COMMITS, (int64_t)health.commits);
    metrics_add(total, METRIC_RECORDER_FAILED_COMMITS, (int64_t)health.failed_commits);
    metrics_add(total, METRIC_RECORDER_WRITTEN_BYTES, (int64_t)health.written_bytes);
    metrics_add(total, METRIC_RECORDER_GAPS, (int64_t)health.gaps);
    metrics_add(total, METRIC_RECORDER_LOST_TICKS, (int64_t)health.lost_ticks);
    metrics_add(total, METRIC_RECORDER_PRUNED_RUNS, (int64_t)health.pruned_runs);
    metrics_add(total, METRIC_RECORDER_FAILED_PRUNES, (int64_t)health.failed_prunes);
}

void service_write_metrics(service *self, camber_buffer *out) {
    metrics total = {0};
    uint32_t busiest = 0;
    metrics_merge(&total, &self->front->metrics);
    for (const loop *each = self->loops; each < self->loops + self->settings.threads; each++) {
        uint32_t load = each->load_percent;
        busiest = load > busiest ? load : busiest;
        metrics_merge(&total, &each->metrics);
        metrics_add(&total, METRIC_OVERLOADED_THREADS, each->overloaded);
    }
    metrics_add(&total, METRIC_CONNECTIONS, self->pool.count);
    metrics_add(&total, METRIC_THREADS, self->settings.threads);
    metrics_add(&total, METRIC_LOAD_PERCENT, busiest);
    metrics_add(&total, METRIC_SLOW_READS, self->slow_reading.running);
    service_add_recorder(recorder_health_of(self->recorder), &total);
    metrics_write(&total, out);
}

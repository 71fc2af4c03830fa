#include "server/room/send/broadcast.h"

#include "server/message/put.h"
#include "server/room/send/scene_send.h"

static void broadcast_expel(client *member) {
    refusal why;
    refuse(&why, REFUSAL_SLOW, STREAM_OVERRUN_REASON " of %zu bytes", member->stream.backlog_bytes);
    client_expel(member, NULL, &why);
}

/* What a plain snapshot says beside the world, if anything. */
static camber_value broadcast_extra(const client *member, camber_buffer *out) {
    bool answers = member->owes && member->owed.size && !member->needs_welcome;
    if (!answers && !member->needs_run && !member->sensors)
        return (camber_value){0};
    camber_buffer_clear(out);
    size_t map = camber_open_map(out, NULL);
    if (answers)
        request_write_id(&member->owed, out);
    if (member->needs_run)
        put_text_or_null(out, "run", recording_id(member->room->recording));
    if (member->sensors) {
        size_t sensors = camber_open_map(out, "sensors");
        camber_sensors_write(member->sensors, member->room->world, (uint32_t)member->stream.seat,
                             out);
        camber_close(out, sensors);
    }
    camber_close(out, map);
    return camber_value_in(out);
}

static send_quota *broadcast_quota(const client *member) {
    return &member->room->quotas[member->needs_welcome            ? SEND_QUOTA_NEWCOMERS
                                 : member->seat != CLIENT_NO_SEAT ? SEND_QUOTA_DRIVERS
                                                                  : SEND_QUOTA_OTHERS];
}

static void broadcast_spend(client *member, size_t bytes) {
    send_quota_spend(broadcast_quota(member), bytes, loop_now_ms(member->room->loop));
    member->served = member->room->any_served = true;
}

/* A scene counts for less than its size, since it is neither encoded nor copied for each client. */
static void broadcast_charge(client *member, size_t snapshot_bytes, bool with_scene) {
    size_t bytes = snapshot_bytes + (with_scene ? scene_send_size(member->room) / 4 : 0);
    member->bulky = snapshot_bytes >= SEND_QUOTA_LARGE_BYTES;
    if (bytes >= SEND_QUOTA_LARGE_BYTES)
        broadcast_spend(member, bytes);
}

void broadcast_send(client *member, const compact_feedback *input) {
    loop *owner = member->room->loop;
    if (!peer_is_open(member->peer))
        return;
    if (!member->subscriber)
        member->subscriber = stream_subscribe(member->room->source, &member->stream);
    camber_buffer *out = peer_begin(member->peer);
    size_t start = out->size, state_at = 0;
    uint64_t sensing_ns = member->sensors ? uv_hrtime() : 0;
    stream_notes notes = {
        .input = input, .extra = broadcast_extra(member, &owner->reply), .state_at = &state_at};
    if (member->sensors)
        broadcast_spend(member, (uv_hrtime() - sensing_ns) / SEND_QUOTA_NS_A_BYTE);
    room *host = member->room;
    if (!member->subscriber ||
        !own_table_news(&host->own, host->world, member->needs_welcome, &member->own_seen,
                        &notes.own) ||
        !stream_take(member->subscriber, &notes, out)) {
        peer_abandon(member->peer);
        broadcast_expel(member);
    } else if (member->needs_welcome || state_at) {
        broadcast_charge(member, out->size - start, true);
        scene_send(member, out->data + start, out->size - start, state_at ? state_at - start : 0);
    } else {
        broadcast_charge(member, out->size - start, false);
        peer_send(member->peer);
    }
    metrics_add(&owner->metrics, METRIC_SNAPSHOTS, 1);
    member->owes = member->needs_welcome = member->needs_run = member->behind = false;
    peer_resume(member->peer);
}

static bool broadcast_has_turn(const client *member) {
    const send_quota *quota = broadcast_quota(member);
    if (scene_send_is_busy(member))
        return false;
    return !(member->needs_welcome || member->bulky || member->sensors) ||
           send_quota_allows(quota, loop_now_ms(member->room->loop));
}

bool broadcast_keeps_up(client *member) {
    if (member->subscriber && stream_overrun(member->subscriber)) {
        broadcast_expel(member);
        return false;
    }
    if (!peer_is_congested(member->peer) && broadcast_has_turn(member))
        return true;
    metrics_add(&member->room->loop->metrics, METRIC_SKIPPED_SNAPSHOTS, 1);
    return false;
}

void broadcast_take_turns(room *host) {
    if (!host->any_served)
        return;
    host->any_served = false;
    list *at = host->clients.next;
    for (uint32_t left = host->client_count; left--;) {
        client *member = OWNER_OF(at, client, link);
        at = at->next;
        if (member->served)
            list_append(&host->clients, &member->link);
        member->served = false;
    }
}

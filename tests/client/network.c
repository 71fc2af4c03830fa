#include "tests/client/network.h"

#include <math.h>
#include <stdlib.h>

#include "tests/support/fixture.h"
#include "tests/support/test.h"

#define TICK_RATE 60.0
#define STEP_S 0.0005

static void network_send(network *net, network_wire *wire, camber_buffer *bytes) {
    if (bytes->size == 0)
        return;
    net->random = net->random * 6364136223846793005U + 1442695040888963407U;
    double chance = (double)(net->random >> 11) * 0x1p-52 - 1;
    if (wire->sent - wire->delivered == NETWORK_PACKETS)
        ck_abort_msg("the wire is full");
    size_t at = wire->sent++ % NETWORK_PACKETS;
    wire->packets[at].due = net->now + wire->delay + wire->jitter * chance;
    camber_buffer_clear(&wire->packets[at].bytes);
    camber_buffer_append(&wire->packets[at].bytes, bytes->data, bytes->size);
    camber_buffer_clear(bytes);
}

static const camber_buffer *network_deliver(const network *net, network_wire *wire) {
    size_t at = wire->delivered % NETWORK_PACKETS;
    if (wire->delivered == wire->sent || wire->packets[at].due > net->now)
        return NULL;
    wire->delivered++;
    return &wire->packets[at].bytes;
}

static void network_reply(network *net, camber_value message) {
    camber_buffer out = {0};
    pack_write(message, &out);
    network_send(net, &net->down, &out);
    camber_buffer_free(&out);
}

static void network_hear_input(network *net, const compact_input *input) {
    double lead = (double)input->tick - net->now * TICK_RATE;
    compact_feedback *feedback = &net->feedback;
    feedback->lead = feedback->has_lead ? fmin(feedback->lead, lead) : lead;
    feedback->has_lead = true;
    net->worst_lead = fmin(net->worst_lead, lead);
    net->best_lead = fmax(net->best_lead, lead);
    uint64_t next = camber_world_tick(net->room.world) + 1;
    feedback->late += input->tick < next;
    net->queue[(input->tick < next ? next : input->tick) % NETWORK_QUEUE] = *input;
}

static void network_hear_request(network *net, camber_value request) {
    const char *type = camber_text(camber_get(request, "type"));
    double tick = (double)camber_world_tick(net->room.world);
    if (strcmp(type, "join") == 0) {
        network_reply(net, fixture_value("{'type': 'welcome', 'car': 'Car', 'tickRate': 60,"
                                         " 'tick': %.0f}",
                                         tick));
        stream_kind kind = STREAM_PLAIN;
        while (strcmp(stream_kind_names[kind], camber_text(camber_get(request, "stream"))) != 0)
            kind++;
        net->subscriber = stream_subscribe(net->room.source, &(stream_options){kind, .rate = 20});
        event_log_clear(&net->room.events);
    } else if (strcmp(type, "ping") == 0) {
        network_reply(net, fixture_value("{'type': 'pong', 'id': %.17g, 'tick': %.0f, 'phase': %f}",
                                         camber_number(camber_get(request, "id")), tick,
                                         net->now * TICK_RATE - tick));
    } else {
        ck_assert_str_eq(type, "desync");
        camber_buffer_clear(&net->desync);
        camber_put(&net->desync, NULL, request);
        stream_restart(net->subscriber);
    }
}

static void network_hear(network *net, const camber_buffer *packet) {
    size_t length = 0;
    for (size_t at = 0; at < packet->size; at += length) {
        compact_input input;
        length = compact_input_scan(packet->data + at, packet->size - at, CAMBER_RULES, &input);
        if (length > 0) {
            network_hear_input(net, &input);
            continue;
        }
        camber_buffer request = {0};
        ck_assert(pack_scan(&(pack_scanner){0}, packet->data + at, packet->size - at, SIZE_MAX,
                            &length, NULL) == PACK_COMPLETE);
        ck_assert(pack_read(NULL, packet->data + at, length, &request, NULL));
        network_hear_request(net, camber_value_in(&request));
        camber_buffer_free(&request);
    }
}

static void network_serve(network *net) {
    uint64_t next = camber_world_tick(net->room.world) + 1;
    if (net->now * TICK_RATE >= (double)next) {
        compact_input *input = &net->queue[next % NETWORK_QUEUE];
        if (input->tick > 0) {
            net->room.frame.inputs[0] = input->axes;
            net->feedback.tick = input->tick;
        }
        *input = (compact_input){0};
        rig_step(&net->room, 1);
    }
    for (const camber_buffer *packet; (packet = network_deliver(net, &net->up));)
        network_hear(net, packet);
    if (net->subscriber && stream_due(net->subscriber)) {
        camber_buffer out = {0};
        ck_assert(stream_take(net->subscriber, &(stream_notes){.input = &net->feedback}, &out));
        net->feedback.has_lead = false;
        network_send(net, &net->down, &out);
        camber_buffer_free(&out);
    }
}

double network_client_time(const network *net) {
    return 5000.123 + net->now * (1 + net->drift);
}

static void network_play(network *net) {
    client_session *session = &net->session;
    double now = network_client_time(net);
    /* In two pieces, since a socket may cut a message anywhere. */
    for (const camber_buffer *packet; (packet = network_deliver(net, &net->down));) {
        size_t cut = (size_t)(net->random >> 40) % packet->size;
        client_session_receive(session, packet->data, cut, now);
        client_session_receive(session, packet->data + cut, packet->size - cut, now);
    }
    client_session_tend(session, now);
    if (client_session_input_wait(session, now) == 0) {
        const camber_rollback *rollback = session->decoder.rollback;
        camber_input input = camber_input_of(1, 0, 0);
        if (rollback)
            input = camber_bot_drive(&net->mind, camber_rollback_predicted(rollback), 0);
        client_session_drive(session, input, now);
    }
    network_send(net, &net->up, &session->out);
}

void network_run(network *net, double seconds) {
    for (long steps = lround(seconds / STEP_S); steps > 0; steps--) {
        net->now += STEP_S;
        if (net->now >= net->next_frame) {
            net->next_frame += net->frame_s;
            network_play(net);
        }
        network_serve(net);
    }
}

static void network_hear_event(void *context, camber_value event) {
    network *net = context;
    camber_put(&net->heard, NULL, event);
}

network *network_open(camber_world *world, stream_kind kind, double round_trip, double jitter) {
    network *net = calloc(1, sizeof *net);
    ck_assert_ptr_nonnull(net);
    net->frame_s = 1 / 59.94;
    net->up.delay = net->down.delay = round_trip / 2;
    net->up.jitter = net->down.jitter = jitter;
    rig_open(&net->room, world);
    net->room.first_bot = 1;
    camber_client_options options = {
        .stream = stream_kind_names[kind], .on_event = network_hear_event, .context = net};
    ck_assert(client_session_open(&net->session, &options, NULL));
    client_session_join(&net->session, network_client_time(net));
    return net;
}

void network_close(network *net) {
    for (size_t i = 0; i < NETWORK_PACKETS; i++) {
        camber_buffer_free(&net->up.packets[i].bytes);
        camber_buffer_free(&net->down.packets[i].bytes);
    }
    client_session_free(&net->session);
    camber_buffer_free(&net->heard);
    camber_buffer_free(&net->desync);
    stream_unsubscribe(net->subscriber);
    rig_close(&net->room);
    free(net);
}

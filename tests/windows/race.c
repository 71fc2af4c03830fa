/* race ADDRESS [CA_FILE]: races as the built-in driver, changes its connection on the way, and
 * prints how that went as JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "camber_client.h"

enum { RESUME_INPUTS = 100 };

typedef struct racer {
    camber_client *client;
    camber_bot mind;
    int welcomes;
    bool has_results;
} racer;

static void race_hear(void *context, camber_value message) {
    racer *self = context;
    const char *type = camber_text(camber_get(message, "type"));
    self->welcomes += strcmp(type, "welcome") == 0;
    self->has_results |= strcmp(type, "results") == 0;
}

static bool race_go_on(racer *self, camber_error *error) {
    camber_client *client = self->client;
    camber_client_wait(client, 1);
    if (!camber_client_poll(client, error))
        return false;
    const camber_client_view *view = camber_client_latest(client);
    if (!view || !view->car || !camber_client_input_due(client))
        return true;
    const camber_world *world = camber_rollback_predicted(camber_client_rollback(client));
    if (camber_client_about(client).inputs == 0)
        camber_client_ask(client, "ready", NULL, NULL, NULL);
    bool drove = camber_client_drive(
        client, camber_bot_drive(&self->mind, world, (uint32_t)view->car->seat));
    return !drove || camber_client_about(client).inputs != RESUME_INPUTS ||
           camber_client_resume(client, error);
}

int main(int count, char **words) {
    racer self = {0};
    const camber_client_options options = {.address = words[1],
                                           .ca_file = count > 2 ? words[2] : NULL,
                                           .stream = "mirror",
                                           .name = "Windows",
                                           .on_message = race_hear,
                                           .context = &self};
    camber_error error;
    self.client = camber_client_connect(&options, &error);
    while (self.client && !self.has_results && race_go_on(&self, &error)) {
    }
    if (self.has_results) {
        camber_client_info info = camber_client_about(self.client);
        printf("{\"udp\": %s, \"desyncs\": %" PRIu64 ", \"welcomes\": %d}\n",
               info.udp ? "true" : "false", info.desyncs, self.welcomes);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    camber_client_close(self.client);
    return self.has_results ? EXIT_SUCCESS : EXIT_FAILURE;
}

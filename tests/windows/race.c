/* race ADDRESS [CA_FILE]: changes its connection once, waits for datagrams to get through on the
 * second, races as the built-in driver, and prints how many desyncs it had. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "camber_client.h"

typedef struct racer {
    camber_client *client;
    camber_bot mind;
    int welcomes;
    bool resumed, set_off, has_results;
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
    if (!self->resumed && camber_client_about(client).udp) {
        self->resumed = true;
        return camber_client_resume(client, error);
    }
    if (!self->set_off && self->welcomes == 2 && camber_client_about(client).udp)
        self->set_off = camber_client_ask(client, "ready", NULL, NULL, NULL);
    const camber_world *world = camber_rollback_predicted(camber_client_rollback(client));
    camber_input input = camber_bot_drive(&self->mind, world, (uint32_t)view->car->seat);
    camber_client_drive(client, self->set_off ? input : (camber_input){0});
    return true;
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
    if (self.has_results)
        printf("%" PRIu64 " desyncs\n", camber_client_about(self.client).desyncs);
    else
        fprintf(stderr, "%s\n", error.message);
    camber_client_close(self.client);
    return self.has_results ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "server/room/class_choice.h"

#include <stdio.h>

static const camber_scene *class_choice_scene(const room *host) {
    return camber_world_scene(host->world);
}

static const char *class_choice_in_world(const room *host, uint32_t index) {
    camber_entity car;
    bool there = camber_world_find(host->world, camber_world_seat_id(host->world, index), &car);
    return there && car.class_name ? car.class_name : "";
}

static void class_choice_set(seat *chooser, const char *name) {
    chooser->changes_class |= strcmp(chooser->class_name, name) != 0;
    snprintf(chooser->class_name, sizeof chooser->class_name, "%s", name);
}

void class_choice_open(room *host) {
    const room_plan *plan = &host->plan;
    for (uint32_t i = 0, first_bot = plan->seats - plan->bots; i < plan->seats; i++) {
        const char *name = i < first_bot ? NULL
                                         : class_list_at(&plan->bot_classes,
                                                         class_choice_scene(host), i - first_bot);
        class_choice_set(&host->seats[i], name ? name : class_choice_in_world(host, i));
    }
}

/* A token may be for any room, so its class counts only where there are classes. */
static const char *class_choice_claim(const room *host, const client *guest) {
    return camber_scene_class(class_choice_scene(host), 0) ? guest->wish.claimed_class : "";
}

static bool class_choice_allows(const room *host, const char *fixed, const char *name,
                                refusal *why) {
    if (!camber_scene_check_class(class_choice_scene(host), name, &why->error))
        return error_prefix(&why->error, "class");
    return !fixed[0] || strcmp(name, fixed) == 0 ||
           refuse(why, REFUSAL_FORBIDDEN, "class: the token is for \"%s\", not \"%s\"", fixed,
                  name);
}

bool class_choice_check(const room *host, const client *guest, refusal *why) {
    const char *claim = class_choice_claim(host, guest), *asked = guest->wish.class_name;
    if (!camber_scene_check_class(class_choice_scene(host), claim, &why->error))
        return error_prefix(&why->error, "token: class");
    return !asked[0] || guest->wish.resume[0] || class_choice_allows(host, claim, asked, why);
}

const char *class_choice_wanted(const room *host, const client *guest) {
    const char *claim = class_choice_claim(host, guest);
    return claim[0] ? claim : guest->wish.class_name;
}

void class_choice_seat(room *host, const client *driver) {
    seat *given = &host->seats[driver->seat];
    const char *wanted = class_choice_wanted(host, driver);
    given->class_is_fixed = class_choice_claim(host, driver)[0];
    if (wanted[0])
        class_choice_set(given, wanted);
}

bool class_choice_change(client *driver, const char *name, refusal *why) {
    room *host = driver->room;
    seat *own = &host->seats[driver->seat];
    if (!class_choice_allows(host, own->class_is_fixed ? own->class_name : "", name, why))
        return false;
    class_choice_set(own, name);
    host->roster++;
    return true;
}

void class_choice_keep_known(room *host, const camber_scene *scene) {
    for (seat *each = host->seats; each < host->seats + host->plan.seats; each++)
        if (!camber_scene_check_class(scene, each->class_name, NULL))
            each->class_name[0] = '\0';
}

static bool class_choice_is_open(const room *host) {
    camber_race race;
    return !room_tick(host) ||
           (camber_world_race(host->world, &race) && race.phase == CAMBER_RACE_WAITING);
}

void class_choice_apply(room *host) {
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        seat *each = &host->seats[i];
        if (!each->changes_class)
            continue;
        each->awaits_vars |= class_choice_is_open(host);
        each->changes_class =
            class_choice_is_open(host) && camber_world_seat_taken(host->world, i) &&
            !camber_frame_add_seat_as(&host->frame, camber_world_seat_id(host->world, i),
                                      each->class_name, NULL);
    }
}

const char *class_choice_of(const room *host, uint32_t index) {
    const seat *held = &host->seats[index];
    return held->holder == SEAT_RECORDED ? class_choice_in_world(host, index) : held->class_name;
}

void class_choice_offer(const client *member, camber_buffer *out) {
    const room *host = member->room;
    const seat *own = member->seat == CLIENT_NO_SEAT ? NULL : &host->seats[member->seat];
    if (!camber_scene_class(class_choice_scene(host), 0))
        return;
    size_t classes = camber_open_list(out, "classes");
    const char *name;
    for (uint32_t i = 0; (name = camber_scene_class(class_choice_scene(host), i)); i++)
        if (!own || !own->class_is_fixed || strcmp(name, own->class_name) == 0)
            camber_put_text(out, NULL, name);
    camber_close(out, classes);
}

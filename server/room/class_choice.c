#include "server/room/class_choice.h"

#include "server/room/profile.h"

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
    for (uint32_t i = 0; i < host->plan.seats; i++)
        if (host->seats[i].class_name[0])
            host->seats[i].changes_class = true;
        else
            class_choice_set(&host->seats[i], class_choice_in_world(host, i));
}

static bool class_choice_allows(const room *host, camber_value profile, const char *name,
                                refusal *why) {
    const camber_scene *scene = class_choice_scene(host);
    if (!camber_scene_check_class(scene, name, &why->error))
        return error_prefix(&why->error, "class");
    if (profile_allows(profile, scene, name))
        return true;
    if (camber_get(profile, "classes").at)
        return refuse(why, REFUSAL_FORBIDDEN, "class: \"%s\" is not among this driver's `classes`",
                      name);
    return refuse(why, REFUSAL_FORBIDDEN, "class: the token is for \"%s\", not \"%s\"",
                  profile_class(profile, scene), name);
}

bool class_choice_check(const room *host, client *guest, refusal *why) {
    const camber_scene *scene = class_choice_scene(host);
    char *asked = guest->wish.class_name;
    /* The queue's template may have changed since it chose. */
    if (guest->wish.search.moved && !camber_scene_check_class(scene, asked, NULL))
        asked[0] = '\0';
    if (guest->wish.resume[0])
        return true;
    if (!camber_scene_check_class(scene, profile_class(client_profile(guest), scene), &why->error))
        return error_prefix(&why->error, "token: class");
    return !asked[0] || class_choice_allows(host, client_profile(guest), asked, why);
}

const char *class_choice_wanted(const room *host, const client *guest) {
    return guest->wish.class_name[0]
               ? guest->wish.class_name
               : profile_class(client_profile(guest), class_choice_scene(host));
}

void class_choice_seat(room *host, const client *guest, uint32_t index) {
    const char *wanted = class_choice_wanted(host, guest);
    if (wanted[0])
        class_choice_set(&host->seats[index], wanted);
}

bool class_choice_may_drive(const room *host, const client *guest, uint32_t index) {
    return profile_allows(client_profile(guest), class_choice_scene(host),
                          class_choice_in_world(host, index));
}

void class_choice_keep_car(room *host, uint32_t index) {
    class_choice_set(&host->seats[index], class_choice_in_world(host, index));
}

bool class_choice_change(client *driver, const char *name, refusal *why) {
    room *host = driver->room;
    seat *own = &host->seats[driver->seat];
    if (!class_choice_allows(host, camber_value_in(&own->profile), name, why))
        return false;
    class_choice_set(own, name);
    host->roster++;
    return true;
}

void class_choice_fit(room *host, const camber_scene *scene) {
    for (seat *each = host->seats; each < host->seats + host->plan.seats; each++) {
        camber_value profile = camber_value_in(&each->profile);
        if (!camber_scene_check_class(scene, each->class_name, NULL) ||
            !profile_allows(profile, scene, each->class_name))
            class_choice_set(each, profile_class(profile, scene));
        if (!camber_scene_check_class(scene, each->class_name, NULL))
            class_choice_set(each, "");
    }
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
    camber_value profile = member->seat == CLIENT_NO_SEAT
                               ? (camber_value){0}
                               : camber_value_in(&host->seats[member->seat].profile);
    if (!camber_scene_class(class_choice_scene(host), 0))
        return;
    size_t classes = camber_open_list(out, "classes");
    const char *name;
    for (uint32_t i = 0; (name = camber_scene_class(class_choice_scene(host), i)); i++)
        if (profile_allows(profile, class_choice_scene(host), name))
            camber_put_text(out, NULL, name);
    camber_close(out, classes);
}

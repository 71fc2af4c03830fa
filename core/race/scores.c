#include "core/race/scores.h"

#include "core/data/hint.h"
#include "core/race/standings.h"

static void scores_offer(const entity *e, hint *names) {
    CAMBER_EACH (item, e ? entity_vars(e) : (camber_value){0})
        if (camber_kind_of(item.value) == CAMBER_NUMBER)
            hint_offer(names, item.key);
}

bool scores_check(const camber_scene *scene, const reader *at) {
    if (!scene->score[0])
        return true;
    if (!scene->has_race)
        return reader_fail(at, "only standings have scores; give the scene a Race, or Game.match");
    hint names = {.wanted = scene->score};
    scores_offer(scene_first_seat(scene), &names);
    for (uint32_t i = 0; i < scene->class_count && !names.exact; i++)
        scores_offer(scene->classes[i], &names);
    return names.exact || reader_fail(at, "the seats' Vars have no number \"%s\"; %s", scene->score,
                                      hint_text(&names));
}

/* A seat's Vars go with its driver, and an eliminated seat may get another. Its score stays. */
void scores_step(camber_world *world) {
    const entity *e = world->scene->score[0] ? standings_race(world) : NULL;
    if (!e)
        return;
    const race_state *state = &((race *)entity_part(e, PART_RACE))->state;
    if (state->ranked || (state->phase == CAMBER_RACE_OVER && state->end_tick != world->state.tick))
        return;
    racer *racers = world_annex(world, e, PART_RACE);
    for (uint32_t seat = 0; seat < world->seats; seat++) {
        const entity *car = world_entity(world, seat);
        racer *own = &racers[seat];
        camber_value score = camber_get(entity_vars(car), world->scene->score);
        if (!own->entered || !car->identity.held || camber_kind_of(score) != CAMBER_NUMBER ||
            (own->out_tick && own->out_tick != world->state.tick))
            continue;
        own->scored = true;
        own->score = real_clamp(camber_number(score), -MAX_SCORE, MAX_SCORE) + 0.0;
    }
}

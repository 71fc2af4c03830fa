#include "core/world/slot_set.h"
#include "core/math/real.h"
#include "tests/support/test.h"

#include <stdlib.h>

static void assert_members(const slot_set *set, const bool *wanted) {
    uint32_t next = 0;
    SLOT_SET_EACH (walk, set) {
        while (next < CAMBER_MAX_ENTITIES && !wanted[next])
            next++;
        ck_assert_uint_eq(walk.number, next++);
    }
    while (next < CAMBER_MAX_ENTITIES && !wanted[next])
        next++;
    ck_assert_uint_eq(next, CAMBER_MAX_ENTITIES);
}

TEST(a_walk_visits_just_the_members_in_order_as_they_come_and_go) {
    static const uint32_t edges[] = {4096, 0, 65534, 63, 4095, 64, 30000, 4097, 65472};
    static bool wanted[CAMBER_MAX_ENTITIES];
    slot_set *set = calloc(1, slot_set_size(CAMBER_MAX_ENTITIES));
    ck_assert_ptr_nonnull(set);
    for (size_t i = 0; i < 2 * COUNT_OF(edges); i++) {
        uint32_t number = edges[i % COUNT_OF(edges)];
        wanted[number] = !wanted[number];
        (wanted[number] ? slot_set_add : slot_set_remove)(set, number);
        assert_members(set, wanted);
    }
    free(set);
}

/* Finds what lies near a point of the plan, among items whose neighbours in order are mostly
 * neighbours in space: the samples of a curve, the triangles of a strip. That order is the whole
 * tree, so building one sorts nothing. A built tree is only read. */
#ifndef CORE_TRACK_BOX_TREE_H
#define CORE_TRACK_BOX_TREE_H

#include "core/data/field.h"

typedef struct box {
    vec2 low, high;
} box;

#define BOX_EMPTY ((box){{DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX}})

static inline box box_at(double x, double z) {
    return (box){{x, z}, {x, z}};
}

static inline box box_join(box a, box b) {
    return (box){{real_min(a.low.x, b.low.x), real_min(a.low.z, b.low.z)},
                 {real_max(a.high.x, b.high.x), real_max(a.high.z, b.high.z)}};
}

static inline vec2 box_middle(box of) {
    return (vec2){(of.low.x + of.high.x) / 2, (of.low.z + of.high.z) / 2};
}

struct box_search;

typedef struct box_tree {
    box *nodes; /* a heap: node 1 bounds everything, and node n has children 2n and 2n + 1 */
    size_t leaves, items;
    uint64_t *fuel; /* optional: each visit burns one, and searches find nothing once it is 0 */
    /* Optional: whether a search leaves out all that is in a box, which is this far from it. */
    bool (*skips)(struct box_search *search, const box *bounds, double distance_squared);
} box_tree;

/* Returns false when memory runs out. */
bool box_tree_build(box_tree *tree, size_t items, box (*bound)(const void *context, size_t item),
                    const void *context);
void box_tree_free(box_tree *tree);

/* Put it first in a struct of your own, which `visit` casts it back to. */
typedef struct box_search {
    vec2 at;
    double reach_squared; /* `visit` may lower it */
    void (*visit)(struct box_search *search, size_t item);
} box_search;

/* Visits every item within reach, and some that are not, roughly the nearest first. */
void box_tree_search(const box_tree *tree, box_search *search);

#endif

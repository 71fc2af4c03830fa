#include "core/track/box_tree.h"

#include <stdlib.h>

enum { LEAF_ITEMS = 8 };

bool box_tree_build(box_tree *tree, size_t items, box (*bound)(const void *context, size_t item),
                    const void *context) {
    size_t leaves = 1;
    while (leaves * LEAF_ITEMS < items)
        leaves *= 2;
    box *nodes = malloc(2 * leaves * sizeof *nodes);
    *tree = (box_tree){nodes, leaves, items, NULL, NULL};
    if (!nodes)
        return false;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        box all = BOX_EMPTY;
        for (size_t i = leaf * LEAF_ITEMS; i < (leaf + 1) * LEAF_ITEMS && i < items; i++)
            all = box_join(all, bound(context, i));
        nodes[leaves + leaf] = all;
    }
    for (size_t node = leaves - 1; node > 0; node--)
        nodes[node] = box_join(nodes[2 * node], nodes[2 * node + 1]);
    return true;
}

void box_tree_free(box_tree *tree) {
    free(tree->nodes);
    *tree = (box_tree){0};
}

/* Infinite for an empty box. */
static double box_distance_squared(const box *to, vec2 at) {
    double x = real_max(real_max(to->low.x - at.x, at.x - to->high.x), 0);
    double z = real_max(real_max(to->low.z - at.z, at.z - to->high.z), 0);
    return x * x + z * z;
}

static inline bool box_tree_wants(const box_tree *tree, size_t node, double distance_squared,
                                  box_search *search) {
    return distance_squared <= search->reach_squared &&
           !(tree->skips && tree->skips(search, &tree->nodes[node], distance_squared));
}

static void box_tree_descend(const box_tree *tree, size_t node, box_search *search) {
    if (tree->fuel && !*tree->fuel)
        return;
    if (node >= tree->leaves) {
        if (tree->fuel)
            *tree->fuel -= *tree->fuel < LEAF_ITEMS ? *tree->fuel : LEAF_ITEMS;
        size_t first = (node - tree->leaves) * LEAF_ITEMS;
        for (size_t i = first; i < first + LEAF_ITEMS && i < tree->items; i++)
            search->visit(search, i);
        return;
    }
    double distances[2] = {box_distance_squared(&tree->nodes[2 * node], search->at),
                           box_distance_squared(&tree->nodes[2 * node + 1], search->at)};
    size_t nearer = distances[1] < distances[0];
    if (box_tree_wants(tree, 2 * node + nearer, distances[nearer], search))
        box_tree_descend(tree, 2 * node + nearer, search);
    if (box_tree_wants(tree, 2 * node + 1 - nearer, distances[1 - nearer], search))
        box_tree_descend(tree, 2 * node + 1 - nearer, search);
}

void box_tree_search(const box_tree *tree, box_search *search) {
    box_tree_descend(tree, 1, search);
}

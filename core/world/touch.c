#include "core/world/touch.h"

bool touch_has(const touch_set *set, uint32_t pair) {
    uint32_t low = 0, high = set->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (set->pairs[middle] < pair)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->count && set->pairs[low] == pair;
}

bool touch_was_found(const order *found, uint32_t pair) {
    uint32_t at = order_seek(found, pair);
    return at < found->count && found->items[at].id == pair;
}

void touch_commit(touch_set *set, order *found) {
    set->count = 0;
    for (uint32_t i = 0; i < found->count; i++)
        if (!i || found->items[i].id != found->items[i - 1].id)
            set->pairs[set->count++] = found->items[i].id;
    found->count = 0;
}

void touch_forget(touch_set *set, uint32_t slot) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->count; i++)
        if (touch_car(set->pairs[i]) != slot && touch_other(set->pairs[i]) != slot)
            set->pairs[kept++] = set->pairs[i];
    set->count = kept;
}

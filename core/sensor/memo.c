#include "core/sensor/memo.h"

bool memo_gather(const viewpoint *from, entity *const *place) {
    sensor_memo *memo = from->memo;
    if (!*place || (memo->next && memo->first == place))
        return *place;
    const viewpoint view = *from; /* which the stores below then cannot change */
    const vec2 origin = {view.car->body.x, view.car->body.z};
    uint32_t count = 0;
    for (memo->first = place; *place && count < MEMO_NEIGHBOURS; place++) {
        const entity *e = *place;
        if (!e->in_world || e == view.car)
            continue;
        bool is_car = sensor_is_car(view.world, e);
        if (!is_car && !entity_runs(e, PART_OBSTACLE))
            continue;
        vec2 gap = {e->body.x - origin.x, e->body.z - origin.z};
        memo->neighbours[count++] =
            (neighbour){e, sensor_turn(&view, gap), real_length(gap.x, gap.z), is_car};
    }
    memo->neighbour_count = count;
    memo->next = place;
    return true;
}

const camber_station *memo_station(const viewpoint *from, double along) {
    sensor_memo *memo = from->memo;
    uint32_t at = 0;
    for (; at < memo->station_count; at++)
        if (real_bits(memo->alongs[at]) == real_bits(along))
            return &memo->stations[at];
    if (at < MEMO_STATIONS)
        memo->station_count++;
    else
        at--;
    memo->alongs[at] = along;
    memo->stations[at] = road_station(&from->world->road, along);
    return &memo->stations[at];
}

/* A plot's data as one SVG for a bug tracker: the scene from above, and the drivers' speeds over
 * time.
 */
#ifndef REPLAYS_VIEW_PLOT_H
#define REPLAYS_VIEW_PLOT_H

#include "replays/view/plot_data.h"

/* `marks` is the run's list of them, as catalog.h writes it. Check `out->failed`. */
void plot_write(const plot_data *seen, const char *title, camber_value marks, camber_buffer *out);

#endif

/* The barriers at an open track's ends, drawn as rows of posts. */
#ifndef CORE_TRACK_MESH_BARRIER_H
#define CORE_TRACK_MESH_BARRIER_H

#include "core/track/course.h"

/* Adds none where the course has no barriers of its own to draw. False: no memory. */
bool barrier_stand_posts(camber_mesh *mesh, const course *of);

#endif

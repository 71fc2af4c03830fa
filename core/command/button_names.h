/* Buttons as people give them, by name. `names` is a list by bit, as camber_scene_buttons gives. */
#ifndef CORE_COMMAND_BUTTON_NAMES_H
#define CORE_COMMAND_BUTTON_NAMES_H

#include "core/data/reader.h"

/* The bits that have a name. */
uint16_t button_names_mask(camber_value names);

/* Each reads what is given as a mask: one name, or a list of them. */
bool button_names_read_one(const reader *at, camber_value names, camber_value given, uint16_t *bit);
bool button_names_read(const reader *at, camber_value names, camber_value given, uint16_t *held);

void button_names_write(camber_value names, uint16_t held, const char *key, camber_buffer *out);

#endif

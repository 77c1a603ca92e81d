/* Runs a layout over a payload. */
#ifndef LAYOUT_WALK_H
#define LAYOUT_WALK_H

#include "walk_state.h"

enum outcome walk_packet(struct walk *walk);

#endif

/* What the C programs share: the duel's columns, dice, and the handling of errors. */
#ifndef COMMON_H
#define COMMON_H

#include <stdio.h>
#include <stdlib.h>

#include "ac.h"

enum { ROUND, SELF_X, OPP_X, OPP_POSE, ON_ROPES, MOVE, COLUMNS };
static const AcText COLUMN_NAMES[COLUMNS] = {"round", "self_x", "opp_x", "opp_pose", "on_ropes", "move"};
static const AcText POSES[] = {"stand", "lean", "punch"};

/* A game would log the message and fall back on its own AI. */
static inline void check(AcStatus status) {
    if (status != AC_STATUS_OK) {
        fprintf(stderr, "error %d: %s\n", (int)status, ac_last_error());
        exit(1);
    }
}

/* A number from 0 to sides - 1. */
static inline int roll(uint32_t *dice, int sides) {
    *dice = *dice * 1664525u + 1013904223u;
    return (int)(*dice >> 16) % sides;
}

#endif

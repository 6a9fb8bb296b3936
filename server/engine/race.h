/*
 * How `auto` chooses between the engines: by timing them, since nothing about a pattern tells
 * which will win. The holder runs, and now and then the other gets a trial, in which it takes the
 * world over for a short allowance. If it outruns the holder in that time, it stays. Each trial
 * doubles the wait for the next, so a soup loses a share of its time that tends to nothing.
 *
 * This is only the arithmetic: it reads no clock and touches no engine.
 */
#pragma once

#include "lifed/settings.h"

/* Times are in nanoseconds, and rates in generations a nanosecond. */
typedef struct {
    EngineKind running;
    bool on_trial;
    int64_t spent; /* since the last handover */
    int64_t limit; /* for `spent`: a trial's allowance, or the holder's wait */
    int64_t wait;  /* the holder's last */
    int64_t patience; /* how long a trial may stay far behind */
    struct {
        int64_t length, spent, gained;
    } lap;
    double rate, rival_rate; /* over each one's last lap */
} Race;

Race race_start(EngineKind holder);

/* Whether a run of that many generations is worth timing. */
bool race_is_open(const Race *race, int64_t remaining);
/* How long to run before calling race_record again, at most. */
int64_t race_lap_left(const Race *race);
/* Notes some running, and returns whether the other engine should now take over. `remaining` is
 * the generations still to go. */
bool race_record(Race *race, int64_t spent, int64_t gained, int64_t remaining);

/* Whether the holder has run long enough to afford a trial of a world of that many tiles. */
bool race_affords(const Race *race, double tiles);
void race_hand_over(Race *race, int64_t remaining);
/* Stays with the engine that is running, for when the other cannot take the world. */
void race_postpone(Race *race);

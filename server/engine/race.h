/*
 * How `auto` chooses between the engines: by timing them, since nothing about a pattern tells
 * which will win. The holder runs, and now and then the other gets a trial, in which it takes the
 * world over until it has lost a small allowance of time. If it outruns the holder before that, it
 * stays. Each trial doubles the wait for the next, so a soup loses less and less to them.
 *
 * This is only the arithmetic: it reads no clock and touches no engine. Times are in nanoseconds.
 */
#pragma once

#include "lifed/settings.h"

typedef struct {
    int64_t time, generations;
} Stretch;

typedef struct {
    EngineKind running;
    Stretch total; /* since the last handover */
    Stretch lap;
    int64_t lap_length;
    double rate, rival_rate; /* generations a nanosecond, over each one's last lap; 0 is unknown */
    int64_t wait;            /* before the next trial */
    bool on_trial;
    double allowance, patience; /* what the trial may lose: in all, and while it is far behind */
} Race;

Race race_start(EngineKind holder);

/* Whether a run of that many generations is worth timing. */
bool race_is_open(const Race *race, int64_t remaining);
/* How long to run before calling race_record again, at most. */
int64_t race_lap_left(const Race *race);
/* Notes some running, and returns whether the other engine should now take over. */
bool race_record(Race *race, Stretch run, int64_t remaining);

/* Whether HashLife has held the world long enough to afford a trial of that many tiles. */
bool race_affords(const Race *race, double tiles);
void race_hand_over(Race *race, int64_t remaining);
/* Stays with the engine that is running, for longer than before. */
void race_back_off(Race *race);

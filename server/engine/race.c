#include "race.h"

#include <sys/param.h>

#include "lifed/clock.h"

enum {
    FIRST_LAP = 500 * MICROSECOND,
    LONGEST_LAP = 32 * MILLISECOND,
    /* A trial may lose one part in this many of the holder's last run, or of the time to go. */
    PAST_SHARE = 8,
    FUTURE_SHARE = 16,
    LEAST_ALLOWANCE = 2 * MILLISECOND,
    MOST_ALLOWANCE = 500 * MILLISECOND,
    WARM_UP = 256, /* generations, before which tiles are far slower than they will be */
    /* HashLife needs room to get up to speed, and pays about this many generations to start. */
    SHORTEST_RUN_UP = 512,
    ENTRY_GENERATIONS = 128,
    /* An engine that many times as fast as the other is not in doubt. */
    CLEAR_LEAD = 16,
    /* On most patterns that suit HashLife, it has closed such a lead in the time of this many. */
    PROMISE_GENERATIONS = 4096,
    LEAST_PATIENCE = 32 * MILLISECOND,
    TILE_HANDOVER_TIME = 2 * MICROSECOND,
};

#define LONGEST_WAIT (3600 * SECOND)
#define WINNING_MARGIN 1.25

static void restart(Race *race) {
    race->total = race->lap = (Stretch){0};
    race->lap_length = FIRST_LAP;
}

Race race_start(EngineKind holder) {
    Race race = {.running = holder, .wait = holder == ENGINE_TILES ? 0 : LEAST_PATIENCE};
    restart(&race);
    return race;
}

bool race_is_open(const Race *race, int64_t remaining) {
    return race->running == ENGINE_HASHLIFE || race->on_trial || remaining >= SHORTEST_RUN_UP;
}

int64_t race_lap_left(const Race *race) {
    return MAX(race->lap_length - race->lap.time, FIRST_LAP);
}

static double allowance(const Race *race, int64_t remaining) {
    double time = (double)race->total.time / PAST_SHARE;
    if (race->running == ENGINE_TILES) {
        time = MAX(time, (double)remaining / race->rate / FUTURE_SHARE);
    }
    return MIN(time, MOST_ALLOWANCE);
}

static bool trial_is_due(const Race *race, int64_t remaining) {
    if (race->total.time < race->wait) {
        return false;
    }
    if (race->running == ENGINE_HASHLIFE) {
        return race->rival_rate == 0 || race->rate < CLEAR_LEAD * race->rival_rate;
    }
    if (race->total.generations < WARM_UP && race->total.time < MOST_ALLOWANCE / 2) {
        return false;
    }
    double needed = MAX(LEAST_ALLOWANCE, MIN(ENTRY_GENERATIONS / race->rate, MOST_ALLOWANCE));
    return remaining >= SHORTEST_RUN_UP && allowance(race, remaining) >= needed;
}

/* How much longer the trial has taken than the holder would have. */
static double loss(const Race *race) {
    return (double)race->total.time - (double)race->total.generations / race->rival_rate;
}

static bool trial_is_lost(const Race *race) {
    bool far_behind = race->rate * CLEAR_LEAD < race->rival_rate;
    return loss(race) >= (far_behind ? MIN(race->patience, race->allowance) : race->allowance);
}

void race_back_off(Race *race) {
    double earned = race->on_trial ? PAST_SHARE * loss(race) : (double)race->total.time;
    double wait = MAX(2 * (double)race->wait, MAX(earned, PAST_SHARE * LEAST_ALLOWANCE));
    race->wait = (int64_t)MIN(wait, LONGEST_WAIT);
    race->on_trial = false;
    restart(race);
}

bool race_record(Race *race, Stretch run, int64_t remaining) {
    race->total = (Stretch){race->total.time + run.time, race->total.generations + run.generations};
    race->lap = (Stretch){race->lap.time + run.time, race->lap.generations + run.generations};
    bool lapped = race->lap.time >= race->lap_length && race->lap.generations > 0;
    if (lapped) {
        race->rate = (double)race->lap.generations / (double)race->lap.time;
        race->lap = (Stretch){0};
        race->lap_length = MIN(2 * race->lap_length, LONGEST_LAP);
    }
    if (race->on_trial && (race->rate > WINNING_MARGIN * race->rival_rate || loss(race) < 0)) {
        race_back_off(race);
        return false;
    }
    return race->on_trial ? trial_is_lost(race) : lapped && trial_is_due(race, remaining);
}

bool race_affords(const Race *race, double tiles) {
    return (double)race->total.time >= PAST_SHARE * tiles * TILE_HANDOVER_TIME;
}

void race_hand_over(Race *race, int64_t remaining) {
    if (race->on_trial) {
        race_back_off(race);
    } else {
        race->allowance = allowance(race, remaining);
        race->patience = MAX(MAX(PROMISE_GENERATIONS / race->rate, LEAST_PATIENCE),
                             (double)race->total.time / PAST_SHARE);
        race->on_trial = true;
        restart(race);
    }
    race->running = race->running == ENGINE_TILES ? ENGINE_HASHLIFE : ENGINE_TILES;
    race->rival_rate = race->rate;
    race->rate = 0;
}

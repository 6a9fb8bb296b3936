#include "race.h"

#include <sys/param.h>

#include "lifed/clock.h"

enum {
    FIRST_LAP = 500 * MICROSECOND,
    LONGEST_LAP = 32 * MILLISECOND,
    SHORTEST_TRIAL = 2 * MILLISECOND,
    LONGEST_TRIAL = 500 * MILLISECOND,
    /* A trial may take one part in this many of the time run so far, or of the time still to go. */
    TRIAL_SHARE = 16,
    /* The wait after a trial is at least this many times as long. */
    WAIT_RATIO = 8,
    /* HashLife needs room to get up to speed, and pays about this many generations to start. */
    SHORTEST_RUN_UP = 512,
    ENTRY_GENERATIONS = 128,
    /* On most patterns that suit it, it is within CLEAR_LEAD of tiles in the time of this many. */
    PROMISE_GENERATIONS = 4096,
    TILE_HANDOVER_TIME = 2 * MICROSECOND,
    /* An engine that many times as fast as the other is not in doubt. */
    CLEAR_LEAD = 16,
};

#define LONGEST_WAIT (3600 * SECOND)
#define WINNING_MARGIN 1.25

static void restart(Race *race, int64_t limit) {
    race->spent = 0;
    race->limit = limit;
    race->lap = (typeof(race->lap)){.length = FIRST_LAP};
}

Race race_start(EngineKind holder) {
    Race race = {.running = holder};
    restart(&race, holder == ENGINE_TILES ? 0 : TRIAL_SHARE * SHORTEST_TRIAL);
    return race;
}

bool race_is_open(const Race *race, int64_t remaining) {
    return race->running == ENGINE_HASHLIFE || race->on_trial || remaining >= SHORTEST_RUN_UP;
}

int64_t race_lap_left(const Race *race) {
    return MAX(race->lap.length - race->lap.spent, FIRST_LAP);
}

static int64_t allowance(const Race *race, int64_t remaining) {
    double time = (double)race->spent / TRIAL_SHARE;
    if (race->running == ENGINE_TILES) {
        time = MAX(time, (double)remaining / race->rate / TRIAL_SHARE);
    }
    return (int64_t)MIN(time, LONGEST_TRIAL);
}

static bool trial_is_due(const Race *race, int64_t remaining) {
    if (race->spent < race->limit || remaining == 0) {
        return false;
    }
    if (race->running == ENGINE_HASHLIFE) {
        return race->rival_rate == 0 || race->rate < CLEAR_LEAD * race->rival_rate;
    }
    double needed = MAX(SHORTEST_TRIAL, MIN(ENTRY_GENERATIONS / race->rate, LONGEST_TRIAL));
    return remaining >= SHORTEST_RUN_UP && (double)allowance(race, remaining) >= needed;
}

/* Ends a trial or a wait, and starts a longer wait. */
static void back_off(Race *race) {
    int64_t lost = race->on_trial ? WAIT_RATIO * race->spent : race->spent;
    race->wait = MIN(MAX(2 * race->wait, MAX(lost, TRIAL_SHARE * SHORTEST_TRIAL)), LONGEST_WAIT);
    race->on_trial = false;
    restart(race, race->wait);
}

bool race_record(Race *race, int64_t spent, int64_t gained, int64_t remaining) {
    race->spent += spent;
    race->lap.spent += spent;
    race->lap.gained += gained;
    bool lapped = race->lap.spent >= race->lap.length && race->lap.gained > 0;
    if (lapped) {
        race->rate = (double)race->lap.gained / (double)race->lap.spent;
        race->lap = (typeof(race->lap)){.length = MIN(2 * race->lap.length, LONGEST_LAP)};
    }
    if (!race->on_trial) {
        return lapped && trial_is_due(race, remaining);
    }
    if (lapped && race->rate > WINNING_MARGIN * race->rival_rate) {
        back_off(race);
        return false;
    }
    bool hopeless = race->spent >= race->patience && race->rate * CLEAR_LEAD < race->rival_rate;
    return (race->spent >= race->limit || hopeless) && remaining > 0;
}

bool race_affords(const Race *race, double tiles) {
    return race->running == ENGINE_TILES ||
           (double)race->spent >= TRIAL_SHARE * tiles * TILE_HANDOVER_TIME;
}

void race_hand_over(Race *race, int64_t remaining) {
    if (race->on_trial) {
        back_off(race);
    } else {
        double patience = MAX(PROMISE_GENERATIONS / race->rate, (double)race->spent / TRIAL_SHARE);
        race->patience = (int64_t)MAX(SHORTEST_TRIAL, MIN(patience, LONGEST_TRIAL));
        restart(race, allowance(race, remaining));
        race->on_trial = true;
    }
    race->running = race->running == ENGINE_TILES ? ENGINE_HASHLIFE : ENGINE_TILES;
    race->rival_rate = race->rate;
    race->rate = 0;
}

void race_postpone(Race *race) {
    back_off(race);
}

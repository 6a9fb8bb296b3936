#pragma once

#include "scribe.h"

struct Store {
    /* Both NULL for a store that keeps nothing. */
    Database *database;
    Scribe *scribe;
    /* For the small writes that must go through when the sessions have used all their memory. */
    Budget *bookkeeping;
    bool is_new;
    _Atomic int64_t last_key, last_value;
};

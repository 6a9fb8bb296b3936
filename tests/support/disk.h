/* A disk that fails on demand, made by replacing the call that SQLite writes with. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The write after `count` more fails: that one alone, or with `for_good` every one from then on. */
void disk_fail_after(int64_t count, bool for_good);
/* Ends the fault, and returns whether any write met it. */
bool disk_mend(void);

/* A disk that fails on demand, made by replacing the calls that SQLite writes with. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The write after `count` more fails: that one alone, or with `for_good` every one from then on. */
void disk_fail_after(int64_t count, bool for_good);
/* From now on no file may grow. */
void disk_fill(void);
/* Ends the fault, and returns whether any write met it. */
bool disk_mend(void);

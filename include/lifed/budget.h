/*
 * A budget counts bytes against a limit. Budgets nest, a session's inside the daemon's, and a
 * block must fit all of them. Each block remembers its budget, so any thread may free it, and a
 * closed budget lingers until its last block is gone: forks share cells with deleted sessions.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Budget Budget;

/* What each block is charged beyond its size. */
enum {
    BUDGET_OVERHEAD = 16
};

/* `parent` may be NULL, and `limit` SIZE_MAX. Returns NULL when the system has no memory. */
Budget *budget_create(Budget *parent, size_t limit);
void budget_close(Budget *budget);

size_t budget_used(const Budget *budget);
size_t budget_limit(const Budget *budget);
/* What the tightest of the nested budgets has left. */
size_t budget_available(const Budget *budget);

/* Uninitialised and aligned to 16 bytes, or NULL. */
void *budget_alloc(Budget *budget, size_t size);
/* Like realloc: on failure the block is untouched. A block stays with its first budget. */
void *budget_resize(Budget *budget, void *block, size_t size);
void budget_free(void *block);

/* For tests: the allocation after `count` more, here or in a nested budget, fails. -1 disarms. */
void budget_fail_after(Budget *budget, int64_t count);
/* Whether that failure has yet to happen. */
bool budget_failure_pending(const Budget *budget);

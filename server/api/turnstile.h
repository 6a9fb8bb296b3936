/* Lets a bounded number of threads do one kind of heavy work at once. The others wait. */
#pragma once

#include <pthread.h>

#include "lifed/work.h"

/* Each one who waits holds a thread, and commands must always find one free. */
enum {
    TURNSTILE_MAX_WAITING = 200
};

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int vacancies, waiting;
    const char *what; /* a plural, for the refusal */
} Turnstile;

void turnstile_init(Turnstile *turnstile, int capacity, const char *what);
void turnstile_destroy(Turnstile *turnstile);

/* Fails with ERROR_TOO_MANY after `patience` nanoseconds, or at once if the queue is full. It
 * polls the Work. */
bool turnstile_enter(Turnstile *turnstile, Work *work, int64_t patience);
void turnstile_leave(Turnstile *turnstile);
/* Has those who wait look at their Work again. */
void turnstile_wake(Turnstile *turnstile);

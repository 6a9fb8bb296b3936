#include "turnstile.h"

#include "lifed/clock.h"

void turnstile_init(Turnstile *turnstile, int capacity, const char *what) {
    *turnstile = (Turnstile){.vacancies = capacity, .what = what};
    pthread_mutex_init(&turnstile->lock, NULL);
    clock_init_condition(&turnstile->changed);
}

void turnstile_destroy(Turnstile *turnstile) {
    pthread_cond_destroy(&turnstile->changed);
    pthread_mutex_destroy(&turnstile->lock);
}

bool turnstile_enter(Turnstile *turnstile, Work *work, int64_t patience) {
    int64_t until = clock_now() + patience;
    pthread_mutex_lock(&turnstile->lock);
    while (work_poll(work) && turnstile->vacancies == 0) {
        if (clock_now() >= until || turnstile->waiting == TURNSTILE_MAX_WAITING) {
            work_fail(work, ERROR_TOO_MANY, "Too many %s are under way. Try again shortly.",
                      turnstile->what);
            break;
        }
        turnstile->waiting++;
        clock_wait(&turnstile->changed, &turnstile->lock, until);
        turnstile->waiting--;
    }
    turnstile->vacancies -= work_ok(work);
    pthread_mutex_unlock(&turnstile->lock);
    return work_ok(work);
}

static void announce(Turnstile *turnstile, int vacated) {
    pthread_mutex_lock(&turnstile->lock);
    turnstile->vacancies += vacated;
    pthread_cond_broadcast(&turnstile->changed);
    pthread_mutex_unlock(&turnstile->lock);
}

void turnstile_leave(Turnstile *turnstile) {
    announce(turnstile, 1);
}

void turnstile_wake(Turnstile *turnstile) {
    announce(turnstile, 0);
}

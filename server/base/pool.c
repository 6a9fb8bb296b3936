#include "lifed/pool.h"

#include <sched.h>

#include "errands.h"
#include "lifed/clock.h"
#include "lifed/thread.h"

typedef struct Split {
    void (*part)(void *context, size_t index, int lane);
    void *context;
    size_t count;
    atomic_size_t taken;
    int lanes, helpers;
    pthread_cond_t helpers_done;
    struct Split *next;
} Split;

struct Pool {
    pthread_mutex_t lock;
    /* One idle worker watches the clock on `timer`; the rest sleep on `wake`. */
    pthread_cond_t wake, timer;
    bool has_timekeeper, stopping;
    Task *queue; /* by due time */
    Split *splits;
    Errands *errands;
    int workers, started;
    pthread_t threads[POOL_MAX_WORKERS];
};

static void take_parts(Split *split, int lane) {
    for (size_t index; (index = atomic_fetch_add(&split->taken, 1)) < split->count;) {
        split->part(split->context, index, lane);
    }
}

static bool help_a_split(Pool *pool) {
    Split *split = pool->splits;
    while (split && (split->lanes == pool->workers || atomic_load(&split->taken) >= split->count)) {
        split = split->next;
    }
    if (!split) {
        return false;
    }
    int lane = split->lanes++;
    split->helpers++;
    pthread_mutex_unlock(&pool->lock);
    take_parts(split, lane);
    pthread_mutex_lock(&pool->lock);
    if (--split->helpers == 0) {
        pthread_cond_signal(&split->helpers_done);
    }
    return true;
}

static void announce_queue(Pool *pool) {
    if (pool->queue) {
        pthread_cond_signal(pool->has_timekeeper ? &pool->timer : &pool->wake);
    }
}

static bool run_due_task(Pool *pool) {
    Task *task = pool->queue;
    if (!task || task->due > clock_now()) {
        return false;
    }
    pool->queue = task->next;
    task->queued = false;
    Task started = *task;
    announce_queue(pool);
    pthread_mutex_unlock(&pool->lock);
    started.run(started.context);
    pthread_mutex_lock(&pool->lock);
    return true;
}

static void *serve(void *context) {
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (run_due_task(pool) || help_a_split(pool)) {
            continue;
        }
        if (pool->queue && !pool->has_timekeeper) {
            pool->has_timekeeper = true;
            clock_wait(&pool->timer, &pool->lock, pool->queue->due);
            pool->has_timekeeper = false;
        } else {
            clock_wait(&pool->wake, &pool->lock, NEVER);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static int usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Pool *pool_create(Work *work, int workers) {
    Pool *pool = work_alloc_zeroed(work, 1, sizeof *pool);
    if (!pool) {
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    clock_init_condition(&pool->wake);
    clock_init_condition(&pool->timer);
    workers = workers > 0 ? workers : usable_cores();
    pool->workers = workers < POOL_MAX_WORKERS ? workers : POOL_MAX_WORKERS;
    pool->errands = errands_create(work);
    while (work_ok(work) && pool->started < pool->workers) {
        if (thread_start(&pool->threads[pool->started], "worker", serve, pool)) {
            pool->started++;
        } else {
            work_fail(work, ERROR_SYSTEM, "The system refused to start %d threads.", pool->workers);
        }
    }
    if (!work_ok(work)) {
        pool_destroy(pool);
        return NULL;
    }
    return pool;
}

static void wake_all(Pool *pool) {
    pthread_cond_broadcast(&pool->wake);
    pthread_cond_signal(&pool->timer);
}

void pool_destroy(Pool *pool) {
    if (!pool) {
        return;
    }
    if (pool->errands) {
        errands_destroy(pool->errands);
    }
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    wake_all(pool);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->wake);
    pthread_cond_destroy(&pool->timer);
    pthread_mutex_destroy(&pool->lock);
    budget_free(pool);
}

int pool_workers(const Pool *pool) {
    return pool ? pool->workers : 1;
}

static bool unlink_task(Pool *pool, Task *task) {
    for (Task **link = &pool->queue; task->queued && *link; link = &(*link)->next) {
        if (*link == task) {
            *link = task->next;
            task->queued = false;
            return true;
        }
    }
    return false;
}

static bool called_by_worker(const Pool *pool) {
    for (int i = 0; i < pool->started; i++) {
        if (pthread_equal(pool->threads[i], pthread_self())) {
            return true;
        }
    }
    return false;
}

void pool_schedule(Pool *pool, Task *task, int64_t due) {
    pthread_mutex_lock(&pool->lock);
    unlink_task(pool, task);
    Task **link = &pool->queue;
    while (*link && (*link)->due <= due) {
        link = &(*link)->next;
    }
    task->due = due;
    task->queued = true;
    task->next = *link;
    *link = task;
    /* A slice that queues its successor is about to take it. Waking another worker for it would
     * only move the world to a cold cache. */
    if (pool->queue == task && !(called_by_worker(pool) && due <= clock_now())) {
        announce_queue(pool);
    }
    pthread_mutex_unlock(&pool->lock);
}

bool pool_unschedule(Pool *pool, Task *task) {
    pthread_mutex_lock(&pool->lock);
    bool removed = unlink_task(pool, task);
    pthread_mutex_unlock(&pool->lock);
    return removed;
}

void pool_run_errand(Pool *pool, Task *task) {
    errands_run(pool->errands, task);
}

void pool_split(Pool *pool, size_t count, void (*part)(void *context, size_t index, int lane),
                void *context) {
    Split split = {.part = part, .context = context, .count = count, .lanes = 1};
    if (pool_workers(pool) == 1 || count <= 1) {
        take_parts(&split, 0);
        return;
    }
    pthread_cond_init(&split.helpers_done, NULL);
    pthread_mutex_lock(&pool->lock);
    split.next = pool->splits;
    pool->splits = &split;
    pthread_mutex_unlock(&pool->lock);
    wake_all(pool);

    take_parts(&split, 0);

    pthread_mutex_lock(&pool->lock);
    Split **link = &pool->splits;
    while (*link != &split) {
        link = &(*link)->next;
    }
    *link = split.next;
    while (split.helpers > 0) {
        pthread_cond_wait(&split.helpers_done, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_destroy(&split.helpers_done);
}

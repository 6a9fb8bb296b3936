#include "errands.h"

#include "lifed/thread.h"

struct Errands {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    Task *first, *last;
    size_t unfinished, thread_count;
    bool stopping;
    pthread_t threads[POOL_MAX_ERRAND_THREADS];
};

static void *serve(void *context) {
    Errands *errands = context;
    pthread_mutex_lock(&errands->lock);
    while (errands->first || !errands->stopping) {
        Task *task = errands->first;
        if (!task) {
            pthread_cond_wait(&errands->wake, &errands->lock);
            continue;
        }
        errands->first = task->next;
        Task started = *task;
        pthread_mutex_unlock(&errands->lock);
        started.run(started.context);
        pthread_mutex_lock(&errands->lock);
        errands->unfinished--;
    }
    pthread_mutex_unlock(&errands->lock);
    return NULL;
}

static bool add_thread(Errands *errands) {
    bool added = errands->thread_count < POOL_MAX_ERRAND_THREADS &&
                 thread_start(&errands->threads[errands->thread_count], "errand", serve, errands);
    errands->thread_count += added;
    return added;
}

Errands *errands_create(Work *work) {
    Errands *errands = work_alloc_zeroed(work, 1, sizeof *errands);
    if (!errands) {
        return NULL;
    }
    pthread_mutex_init(&errands->lock, NULL);
    pthread_cond_init(&errands->wake, NULL);
    /* With one thread in hand, a task gets run even if the system refuses more. */
    if (!add_thread(errands)) {
        work_fail(work, ERROR_SYSTEM, "The system refused to start a thread.");
        errands_destroy(errands);
        return NULL;
    }
    return errands;
}

void errands_destroy(Errands *errands) {
    pthread_mutex_lock(&errands->lock);
    errands->stopping = true;
    pthread_cond_broadcast(&errands->wake);
    pthread_mutex_unlock(&errands->lock);
    for (size_t i = 0; i < errands->thread_count; i++) {
        pthread_join(errands->threads[i], NULL);
    }
    pthread_cond_destroy(&errands->wake);
    pthread_mutex_destroy(&errands->lock);
    budget_free(errands);
}

void errands_run(Errands *errands, Task *task) {
    pthread_mutex_lock(&errands->lock);
    task->next = NULL;
    *(errands->first ? &errands->last->next : &errands->first) = task;
    errands->last = task;
    if (++errands->unfinished > errands->thread_count && !errands->stopping) {
        add_thread(errands);
    }
    pthread_cond_signal(&errands->wake);
    pthread_mutex_unlock(&errands->lock);
}

/* The list of sessions. */
#include <stdio.h>
#include <string.h>

#include "lifed/text.h"
#include "session_private.h"

enum {
    MADE_UP_ID_SIZE = 7
};

Registry *registry_open(Work *work, const RegistryOptions *options) {
    Registry *registry = work_alloc_zeroed(work, 1, sizeof *registry);
    if (!registry) {
        return NULL;
    }
    registry->options = *options;
    pthread_mutex_init(&registry->lock, NULL);
    pthread_cond_init(&registry->changed, NULL);
    pthread_rwlock_init(&registry->observer_lock, NULL);
    registry->bookkeeping = budget_create(NULL, SIZE_MAX);
    if (!registry->bookkeeping) {
        work_fail_memory(work);
    }
    registry->store = store_open(work, options->data);
    if (registry->store) {
        registry_recover(registry, work);
    }
    if (!work_ok(work)) {
        registry_stop(registry);
        registry_close(registry);
        return NULL;
    }
    return registry;
}

/* Under the lock. */
static size_t index_of_id(const Registry *registry, const char *id) {
    size_t index = 0;
    while (index < registry->count && strcmp(registry->sessions[index]->id, id) != 0) {
        index++;
    }
    return index;
}

static void remove_session(Registry *registry, Session *session) {
    pthread_mutex_lock(&registry->lock);
    size_t index = index_of_id(registry, session->id);
    bool present = index < registry->count && registry->sessions[index] == session;
    if (present) {
        registry->count--;
        memmove(registry->sessions + index, registry->sessions + index + 1,
                (registry->count - index) * sizeof session);
    }
    pthread_mutex_unlock(&registry->lock);
    if (present) {
        session_release(session);
    }
}

/* The next session that has not been stopped, as a new reference. */
static Session *next_to_stop(Registry *registry) {
    pthread_mutex_lock(&registry->lock);
    Session *session = NULL;
    for (size_t i = 0; i < registry->count && !session; i++) {
        if (!registry->sessions[i]->stopped) {
            session = session_retain(registry->sessions[i]);
            session->stopped = true;
        }
    }
    pthread_mutex_unlock(&registry->lock);
    return session;
}

void registry_stop(Registry *registry) {
    pthread_mutex_lock(&registry->lock);
    registry->stopping = true;
    for (size_t i = 0; i < registry->count; i++) {
        registry->sessions[i]->closing = true;
    }
    pthread_mutex_unlock(&registry->lock);

    for (Session *session; (session = next_to_stop(registry));) {
        Work work = {.budget = session->budget};
        session_enter(session, &work, true);
        if (session->snapshot && !session->deleted) {
            player_show(session->player, &work, session->history);
            session_save(session);
            session_end_job(session, false);
        }
        session_leave(session);
        session_release(session);
    }
}

void registry_close(Registry *registry) {
    for (size_t i = 0; i < registry->count; i++) {
        session_release(registry->sessions[i]);
    }
    pthread_mutex_lock(&registry->lock);
    while (registry->alive > 0) {
        pthread_cond_wait(&registry->changed, &registry->lock);
    }
    pthread_mutex_unlock(&registry->lock);
    store_close(registry->store);
    budget_free(registry->sessions);
    budget_close(registry->bookkeeping);
    pthread_rwlock_destroy(&registry->observer_lock);
    pthread_cond_destroy(&registry->changed);
    pthread_mutex_destroy(&registry->lock);
    budget_free(registry);
}

bool registry_is_new(const Registry *registry) {
    return store_is_new(registry->store);
}

bool registry_owner_token(Registry *registry, Work *work, char token[TOKEN_SIZE]) {
    return store_owner_token(registry->store, work, token);
}

void registry_observe(Registry *registry, SessionObserver observer, void *context) {
    pthread_rwlock_wrlock(&registry->observer_lock);
    registry->observer = observer;
    registry->observer_context = context;
    pthread_rwlock_unlock(&registry->observer_lock);
}

static void choose_id(const Registry *registry, const char *wanted, char id[ID_SIZE]) {
    text_copy(id, ID_SIZE, wanted ? wanted : "");
    while (!*id || index_of_id(registry, id) < registry->count) {
        char made_up[MADE_UP_ID_SIZE];
        random_token(made_up, sizeof made_up);
        snprintf(id, ID_SIZE, "%.*s%s%s", ID_SIZE - MADE_UP_ID_SIZE - 1, wanted ? wanted : "",
                 wanted ? "-" : "", made_up);
    }
}

bool registry_reserve(Registry *registry, Work *work, Session *session, const char *id,
                      bool recovered) {
    Work own = {.budget = registry->bookkeeping};
    pthread_mutex_lock(&registry->lock);
    if (registry->stopping) {
        work_fail(work, ERROR_STOPPING, "lifed is stopping.");
    } else if (!recovered && id && index_of_id(registry, id) < registry->count) {
        work_fail(work, ERROR_CONFLICT, "There is already a session \"%s\".", id);
        error_blame(&work->error, "id");
    } else if (!recovered && registry->count >= registry->options.max_sessions) {
        work_fail(work, ERROR_TOO_MANY,
                  "There are already %zu sessions, which is the limit. Delete one first.",
                  registry->count);
    } else if (!work_reserve(&own, &registry->sessions, &registry->capacity, registry->count + 1,
                             sizeof session)) {
        work_fail_memory(work);
    } else if (work_ok(work)) {
        choose_id(registry, id, session->id);
        registry->sessions[registry->count++] = session_retain(session);
    }
    pthread_mutex_unlock(&registry->lock);
    return work_ok(work);
}

Session *registry_admit(Registry *registry, Work *work, Session *session) {
    if (work_ok(work)) {
        session_restart_pace(session);
        session_announce(session);
    }
    if (session->snapshot) {
        pthread_mutex_lock(&registry->lock);
        session->listed = true;
        pthread_mutex_unlock(&registry->lock);
        session_leave(session);
        return session;
    }
    work_fail_memory(work);
    session->closing = true;
    remove_session(registry, session);
    session_leave(session);
    session_release(session);
    return NULL;
}

Session *registry_find(Registry *registry, const char *id) {
    pthread_mutex_lock(&registry->lock);
    size_t index = index_of_id(registry, id);
    Session *session = index < registry->count ? registry->sessions[index] : NULL;
    session = session && session->listed ? session_retain(session) : NULL;
    pthread_mutex_unlock(&registry->lock);
    return session;
}

bool registry_delete(Registry *registry, Work *work, Session *session) {
    if (atomic_exchange(&session->closing, true)) {
        return session_check_open(session, work);
    }
    session_enter(session, work, true);
    store_delete(registry->store, session->key);
    remove_session(registry, session);
    session->deleted = true;
    session->record.running = false;
    session_end_job(session, false);
    session_leave(session);
    return true;
}

void registry_each(Registry *registry, void (*visit)(void *context, Session *session),
                   void *context) {
    pthread_mutex_lock(&registry->lock);
    for (size_t i = 0; i < registry->count; i++) {
        if (registry->sessions[i]->listed) {
            visit(context, registry->sessions[i]);
        }
    }
    pthread_mutex_unlock(&registry->lock);
}

static void count_session(void *context, Session *session) {
    RegistryCounts *counts = context;
    const Snapshot *snapshot = session_snapshot(session);
    counts->sessions++;
    counts->running += snapshot->running || snapshot->job.active;
    snapshot_release(snapshot);
}

RegistryCounts registry_counts(Registry *registry) {
    StoreHealth store = store_health(registry->store);
    RegistryCounts counts = {.commands = registry->commands,
                             .generations = registry->generations,
                             .store_commits = store.commits,
                             .store_failures = store.failures};
    registry_each(registry, count_session, &counts);
    return counts;
}

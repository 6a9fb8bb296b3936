/* All the sessions of a daemon, and the store behind them. As in session.h, only the calls that
 * take a Work may wait. */
#pragma once

#include "lifed/session.h"

typedef struct Registry Registry;

typedef struct {
    Pool *pool;
    Budget *budget;   /* the daemon's; each session's nests in it */
    const char *data; /* a folder, made if need be, or ":memory:" */
    size_t max_sessions;
    size_t session_memory;
    int64_t idle_pause; /* nanoseconds; 0 is never */
} RegistryOptions;

/* Opens the store and brings its sessions back. */
Registry *registry_open(Work *work, const RegistryOptions *options);
/* Stops all stepping, saves positions, and lets every waiting request return. Later changes fail
 * with ERROR_STOPPING. */
void registry_stop(Registry *registry);
/* Call it after registry_stop, once every session has been released, and before pool_destroy. */
void registry_close(Registry *registry);

/* Whether the store has never held a session. */
bool registry_is_new(const Registry *registry);
/* The owner's token that the store keeps, made on first use. */
bool registry_owner_token(Registry *registry, Work *work, char token[TOKEN_SIZE]);

/*
 * Told of each new snapshot of a session that has viewers, in order, its deletion and each revoked
 * link included. It is called on the owner's thread, so it must only retain, queue and wake.
 */
typedef void (*SessionObserver)(void *context, Session *session, const Snapshot *snapshot);
/* On return no call to the previous observer is under way. NULL sets none. */
void registry_observe(Registry *registry, SessionObserver observer, void *context);

typedef struct {
    const char *id;   /* NULL makes one up */
    const char *name; /* NULL uses the id */
    EngineKind engine;
    const State *state; /* its cells become the template too */
} SessionSpec;

/* These three return a new reference. The first two give a paused session. */
Session *registry_create(Registry *registry, Work *work, const SessionSpec *spec);
/* `id` and `name` may be NULL. */
Session *registry_fork(Registry *registry, Work *work, Session *source, const char *id,
                       const char *name);
/* NULL if there is none. */
Session *registry_find(Registry *registry, const char *id);

bool registry_delete(Registry *registry, Work *work, Session *session);

/* Visits each session, oldest first, under the registry's lock: do not call the registry. */
void registry_each(Registry *registry, void (*visit)(void *context, Session *session),
                   void *context);

/* The session that a link's token opens, as a new reference, or NULL. Compares in constant time. */
Session *registry_find_link(Registry *registry, const char *token, Link *link);

typedef struct {
    size_t sessions, running;
    uint64_t commands, generations, store_commits, store_failures;
} RegistryCounts;

RegistryCounts registry_counts(Registry *registry);

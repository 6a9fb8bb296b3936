/*
 * The store keeps sessions in SQLite. For each it holds a small record that is rewritten often, the
 * template, the entries of its history, and a few checkpoints. Cells are never written as a world
 * plays: the record's position is enough to replay to.
 *
 * Callers encode on their own threads. One thread writes, and commits together whatever is waiting.
 */
#pragma once

#include "lifed/entry.h"
#include "lifed/settings.h"

typedef struct Store Store;

enum {
    STORE_VERSION = 1,
    STORE_MAX_LINKS = 256
};

typedef struct {
    int64_t key; /* the store's own name for it, since an id can be used again */
    char id[ID_SIZE];
    Settings settings;
    int64_t revision;
    bool running;
    Until until;
    StopReason stopped;
    char stopped_detail[ERROR_MESSAGE_SIZE];
    Position position; /* where it is, or where a long move is heading */
    bool moving;
    int64_t last; /* the furthest generation reached after its last entry */
    const Link *links;
    size_t link_count;
} SessionRecord;

/* ":memory:" gives a store that keeps nothing, and on which every write succeeds. */
Store *store_open(Work *work, const char *folder);
/* Writes what is waiting first. */
void store_close(Store *store);

/* Whether it has never held a session. */
bool store_is_new(const Store *store);
int64_t store_next_key(Store *store);
bool store_owner_token(Store *store, Work *work, char token[TOKEN_SIZE]);

typedef struct {
    const SessionRecord *record;
    bool creates;
    bool sets_template;
    const Cells *template_cells;
    /* Drops the entries before `first_entry`, and all that follows `end`, before adding any. */
    bool prunes;
    int64_t first_entry;
    Position end;
    Entry *const *entries;
    size_t entry_count;
} StoreChange;

/* Returns once all of the change is safely on disk, or fails with none of it made. */
bool store_commit(Store *store, Work *work, const StoreChange *change);
/* Rewrites a record soon, in order with commits, and never waits. */
void store_post(Store *store, const SessionRecord *record);
/* Waits for what was posted. */
void store_flush(Store *store);
/* Keeps a state to replay from. `effort` is the stepping time from the start of history to it. */
bool store_add_checkpoint(Store *store, Work *work, int64_t key, Position position,
                          const State *state, int64_t effort);
/* Cannot fail: if the disk refuses, it is tried again before each later write. */
void store_delete(Store *store, int64_t key);

/* All of it is lent for the call. Each may fail the Work to give the session up, and none may
 * call the store. */
typedef struct {
    void *context;
    void (*record)(void *context, Work *work, const SessionRecord *record);
    void (*template_cells)(void *context, Work *work, const Cells *cells);
    void (*entry)(void *context, Work *work, const Entry *entry);
    void (*checkpoint)(void *context, Work *work, Position position, const State *state,
                       int64_t effort);
} StoreReader;

/* Reading is for start-up, since it holds up all writing. This gives 0 after the last session. */
int64_t store_key_after(Store *store, Work *work, int64_t key);
/* Calls the reader in the order of its fields, oldest items first. It changes nothing on disk. */
bool store_read(Store *store, Work *work, int64_t key, const StoreReader *reader);

typedef struct {
    uint64_t commits, failures;
    bool failing; /* the last write was refused */
} StoreHealth;

StoreHealth store_health(const Store *store);

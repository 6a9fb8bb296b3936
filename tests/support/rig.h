/* A registry with its pool and a data folder of its own, for tests of sessions. */
#pragma once

#include "lifed/registry.h"
#include "suite.h"

typedef struct {
    RegistryOptions options;
    size_t memory; /* of all sessions together; 0 is no limit */
    Registry *registry;
    char folder[64];
} Rig;

/* `rig` may come with options set. Unless it is durable, it keeps nothing. */
void rig_open(Rig *rig, bool durable);
/* Stops the registry cleanly, and leaves the folder to be looked at or opened again. */
void rig_stop(Rig *rig);
void rig_start(Rig *rig);
/* Releases the session, restarts the registry, and returns the session as it was stored. */
Session *rig_reopen(Rig *rig, Session *session);
void rig_close(Rig *rig);
/* The path of the store's file. */
const char *rig_database(const Rig *rig, char path[128]);

/* A session of Life on `board`, which takes over the cells. */
Session *rig_session(Rig *rig, const char *id, Board board, Cells *cells);

/* Runs a batch as an owner, and releases its commands. `outcome` may be NULL. */
ErrorCode run_batch(Session *session, Command *commands, size_t count, Outcome *outcome);
#define try_command(session, ...) run_batch((session), &(Command){__VA_ARGS__}, 1, NULL)
#define run_command(session, ...) ck_assert_int_eq(try_command(session, __VA_ARGS__), ERROR_NONE)

/* Waits for a snapshot of which `holds` is true. */
const Snapshot *await_snapshot(Session *session, bool (*holds)(const Snapshot *snapshot));
bool is_at_rest(const Snapshot *snapshot);
/* All that a user can see of the two is the same. */
void assert_same_session(const Snapshot *a, const Snapshot *b);

#define TORUS(w, h) ((Board){.edges = EDGES_TORUS, .width = (w), .height = (h)})

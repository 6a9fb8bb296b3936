/*
 * A transaction carries one batch from its commands to the store, and only then into the session.
 * It changes copies. The one thing that it moves in place is the player, which it can put back.
 */
#pragma once

#include "draft.h"
#include "session_private.h"

typedef struct {
    Session *session;
    Work *work;
    SessionRecord record;
    Draft draft;
    History *history; /* a copy, once the batch needs to change or move through it */

    Position start;
    State start_state;
    bool moved;
    int64_t departure; /* the generation from which a move in time set out */

    Entry *entry;
    bool cuts, pauses;
    int64_t dropped_edits;
} Transaction;

/* For the session's owner. */
Transaction transaction_begin(Session *session, Work *work);
/* Applies a command. One that moves in time comes after all the others. */
bool transaction_apply(Transaction *transaction, const Command *command, const Cells *elders);
/* Stores it and makes it the session's, unless the Work has failed. Either way it is then over. */
bool transaction_end(Transaction *transaction);

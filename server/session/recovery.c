/* Bringing the stored sessions back at start-up. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "lifed/log.h"
#include "lifed/text.h"
#include "session_private.h"

/* How long start-up replays in all. A session that needs more finishes as a job. */
#define REPLAY_LIMIT (15 * SECOND)

typedef struct {
    Session *session;
    int64_t effort; /* up to the last checkpoint read */
} Recovery;

static void take_record(void *context, Work *work, const SessionRecord *record) {
    Session *session = ((Recovery *)context)->session;
    session->record = *record;
    session->links = work_alloc(work, record->link_count * sizeof(Link));
    if (session->links) {
        memcpy(session->links, record->links, record->link_count * sizeof(Link));
        session->link_count = record->link_count;
    }
}

static void take_template(void *context, Work *work, const Cells *cells) {
    (void)work;
    cells_replace(&((Recovery *)context)->session->template_cells, cells_retain(cells));
}

static void take_entry(void *context, Work *work, const Entry *entry) {
    Session *session = ((Recovery *)context)->session;
    if (session->history) {
        history_append(session->history, work, entry);
    } else if (entry->anchor) {
        session->history = history_create(work, entry, session->registry->options.session_memory);
    } else {
        work_fail(work, ERROR_DAMAGED, "The start of its history is missing.");
    }
}

static void take_checkpoint(void *context, Work *work, Position position, const State *state,
                            int64_t effort) {
    Recovery *recovery = context;
    Session *session = recovery->session;
    if (!session->history) {
        return;
    }
    history_add_checkpoint(session->history, work, position, state,
                           MAX(0, effort - recovery->effort));
    recovery->effort = MAX(recovery->effort, effort);
    /* The best place to set out from, with its marks, which the history may not keep. */
    if (history_holds(session->history, position) &&
        !position_before(session->record.position, position)) {
        player_destroy(session->player);
        session->player = player_create(work, session->record.settings.engine, position, state);
        session->stored_checkpoint = position;
    }
}

static void resume(Session *session, Work *work, int64_t deadline) {
    SessionRecord *record = &session->record;
    History *history = session->history;
    if (!history || !history_holds(history, record->position) ||
        history_end(history).entry > record->revision) {
        work_fail(work, ERROR_DAMAGED, "Its position is not in its history.");
        return;
    }
    history_reach(history, (Position){history_end(history).entry, record->last});
    if (!session->player) {
        const Entry *anchor = history_anchor(history, record->position);
        session->player =
            player_create(work, record->settings.engine, entry_position(anchor), anchor->anchor);
    }
    if (!session->player) {
        return;
    }
    /* A move that was under way has no claim on start-up's time. */
    int64_t yield_at = record->moving ? clock_now() + SLICE : deadline;
    bool arrived = player_move(session->player, work, history, record->position, yield_at);
    arrived = player_show(session->player, work, history) && arrived;
    if (work->error.code == ERROR_MEMORY) {
        work_recover(work); /* the job tries again, or pauses with the reason */
    }
    history_note_population(history, player_position(session->player),
                            cells_population(player_state(session->player)->now));
    record->moving = !arrived;
    if (!arrived) {
        session_start_job(session, JOB_MOVE, player_position(session->player).generation,
                          record->position.generation);
    }
    player_reset_engine(session->player, record->settings.engine);
}

static void recover_session(Registry *registry, int64_t key, Session *session, int64_t deadline) {
    Work work = session_work(session);
    Recovery recovery = {.session = session};
    StoreReader reader = {&recovery, take_record, take_template, take_entry, take_checkpoint};
    session->key = key;
    if (store_read(registry->store, &work, key, &reader)) {
        resume(session, &work, deadline);
    }
    char id[ID_SIZE];
    text_copy(id, sizeof id, session->record.id);
    if (registry_reserve(registry, &work, session, id, true) && strcmp(id, session->id) != 0) {
        log_warning("Two stored sessions are called %s. The newer is now %s.", id, session->id);
        session->unsaved = true;
    }
    session_release(registry_admit(registry, &work, session));
    if (!work_ok(&work)) {
        log_error("The session %s (key %" PRId64
                  ") is set aside, and stays in the store untouched. %s",
                  *id ? id : "whose name is lost", key, work.error.message);
    }
}

void registry_recover(Registry *registry, Work *work) {
    int64_t deadline = clock_now() + REPLAY_LIMIT;
    for (int64_t key = 0; (key = store_key_after(registry->store, work, key)) > 0;) {
        Session *session = session_create(registry, work);
        if (session) {
            recover_session(registry, key, session, deadline);
        }
    }
}

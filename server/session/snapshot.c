/* Publishing what a session looks like. */
#include "lifed/engine.h"
#include "lifed/text.h"
#include "session_private.h"

typedef struct {
    Snapshot snapshot;
    atomic_uint references;
} Counted;

const Snapshot *snapshot_retain(const Snapshot *snapshot) {
    atomic_fetch_add(&((Counted *)snapshot)->references, 1);
    return snapshot;
}

void snapshot_release(const Snapshot *snapshot) {
    Counted *counted = (Counted *)snapshot;
    if (counted && atomic_fetch_sub(&counted->references, 1) == 1) {
        state_release(&counted->snapshot.state);
        cells_release(counted->snapshot.template_cells);
        cells_release(counted->snapshot.next);
        budget_free(counted);
    }
}

const Snapshot *session_snapshot(Session *session) {
    pthread_mutex_lock(&session->lock);
    const Snapshot *snapshot = snapshot_retain(session->snapshot);
    pthread_mutex_unlock(&session->lock);
    return snapshot;
}

static bool has_same_future(const State *a, const State *b) {
    return a->now == b->now && a->generation == b->generation && rule_equal(&a->rule, &b->rule) &&
           board_equal(&a->board, &b->board);
}

static void look_ahead(Session *session, Snapshot *snapshot) {
    const Snapshot *previous = session->snapshot;
    if (previous && previous->has_next && has_same_future(&previous->state, &snapshot->state)) {
        snapshot->has_next = true;
        snapshot->next = cells_retain(previous->next);
    } else if (snapshot->state.rule.is_saga || session->next_watchers > 0) {
        Work work = session_work(session);
        State ahead = state_retain(&snapshot->state);
        snapshot->has_next = engine_run(&work, ENGINE_AUTO, &ahead, 1);
        snapshot->next = snapshot->has_next ? cells_retain(ahead.now) : NULL;
        state_release(&ahead);
    }
}

static Snapshot describe(const Session *session) {
    const SessionRecord *record = &session->record;
    Snapshot snapshot = {
        .serial = session->snapshot ? session->snapshot->serial + 1 : 1,
        .notice = session->notice,
        .deleted = session->deleted,
        .settings = record->settings,
        .revision = record->revision,
        .last_action = session->last_action,
        .state = state_retain(player_state(session->player)),
        .template_cells = cells_retain(session->template_cells),
        .running = record->running,
        .until = record->until,
        .job = session->job,
        .stopped = record->stopped,
        .fate = session->fate,
        .history = history_summary(session->history, player_position(session->player)),
    };
    text_copy(snapshot.id, sizeof snapshot.id, session->id);
    text_copy(snapshot.stopped_detail, sizeof snapshot.stopped_detail, record->stopped_detail);
    return snapshot;
}

void session_publish(Session *session) {
    Registry *registry = session->registry;
    /* This fails only if the system itself has no memory. The last snapshot then stands. */
    Counted *fresh = budget_alloc(registry->bookkeeping, sizeof *fresh);
    if (!fresh) {
        return;
    }
    *fresh = (Counted){describe(session), 1};
    look_ahead(session, &fresh->snapshot);

    pthread_mutex_lock(&session->lock);
    const Snapshot *previous = session->snapshot;
    session->snapshot = &fresh->snapshot;
    pthread_mutex_unlock(&session->lock);
    snapshot_release(previous);

    if (session_is_watched(session)) {
        pthread_rwlock_rdlock(&registry->observer_lock);
        if (registry->observer) {
            registry->observer(registry->observer_context, session, &fresh->snapshot);
        }
        pthread_rwlock_unlock(&registry->observer_lock);
    }
}

void session_announce(Session *session) {
    session->notice++;
    session_publish(session);
}

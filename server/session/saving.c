/* What a session writes to the store apart from its commands. */
#include <sys/param.h>

#include "lifed/log.h"
#include "lifed/text.h"
#include "session_private.h"

/* A checkpoint is stored once replaying would take this long, and many times what storing takes. */
#define REPLAY_WHILE_BUSY (2 * SECOND)
#define REPLAY_AT_REST (200 * MILLISECOND)
enum {
    STORING_COST_RATIO = 20
};

SessionRecord session_record(const Session *session) {
    SessionRecord record = session->record;
    record.key = session->key;
    text_copy(record.id, sizeof record.id, session->id);
    record.position = record.moving ? record.position : player_position(session->player);
    record.last = history_end(session->history).generation;
    record.links = session->links;
    record.link_count = session->link_count;
    return record;
}

typedef struct {
    Task task;
    Session *session;
    Position position;
    State state;
    int64_t effort;
} CheckpointErrand;

static void store_checkpoint(void *context) {
    CheckpointErrand *errand = context;
    Session *session = errand->session;
    Work work = {.budget = session->registry->options.budget};
    int64_t start = clock_now();
    if (!store_add_checkpoint(session->registry->store, &work, session->key, errand->position,
                              &errand->state, errand->effort)) {
        log_warning("No checkpoint of the session %s was stored. %s", session->id,
                    work.error.message);
    }
    session->checkpoint_cost = clock_now() - start;
    session->storing_checkpoint = false;
    state_release(&errand->state);
    budget_free(errand);
    session_release(session);
}

static bool replay_is_slow(const Session *session, Position position) {
    Position from = entry_position(history_anchor(session->history, position));
    Position stored = session->stored_checkpoint;
    if (position_before(from, stored) && !position_before(position, stored) &&
        history_holds(session->history, stored)) {
        from = stored;
    }
    bool busy = (session->record.running || session->record.moving) && !session->closing;
    int64_t limit = busy ? MAX(REPLAY_WHILE_BUSY, STORING_COST_RATIO * session->checkpoint_cost)
                         : MAX(REPLAY_AT_REST, session->checkpoint_cost);
    return history_effort(session->history, from, position) >= limit;
}

/* Returns false if it must be tried again later. */
static bool start_checkpoint(Session *session) {
    Registry *registry = session->registry;
    Position position = player_position(session->player);
    CheckpointErrand *errand =
        session->storing_checkpoint ? NULL : budget_alloc(registry->bookkeeping, sizeof *errand);
    if (!errand) {
        return false;
    }
    *errand = (CheckpointErrand){
        .task = {.run = store_checkpoint, .context = errand},
        .session = session_retain(session),
        .position = position,
        .state = state_retain(player_state(session->player)),
        .effort = history_effort(session->history, (Position){0}, position),
    };
    session->stored_checkpoint = position;
    session->storing_checkpoint = true;
    pool_run_errand(registry->options.pool, &errand->task);
    return true;
}

void session_save(Session *session) {
    SessionRecord record = session_record(session);
    store_post(session->registry->store, &record);
    bool checkpoint_waits =
        replay_is_slow(session, player_position(session->player)) && !start_checkpoint(session);
    session->unsaved = checkpoint_waits || store_health(session->registry->store).failing;
}

bool session_store_new(Session *session, Work *work) {
    SessionRecord record = session_record(session);
    StoreChange change = {
        .record = &record,
        .creates = true,
        .sets_template = true,
        .template_cells = session->template_cells,
        .entries = history_entries(session->history),
        .entry_count = history_count(session->history),
    };
    return store_commit(session->registry->store, work, &change);
}

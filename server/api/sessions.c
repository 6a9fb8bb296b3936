/* The routes that list, make and delete sessions. */
#include <string.h>

#include "describe.h"
#include "routes.h"
#include "values.h"

typedef struct {
    Writer writer;
    const Caller *caller;
} Listing;

static void list_session(void *context, Session *session) {
    Listing *listing = context;
    const Caller *caller = listing->caller;
    if (caller->role != ROLE_OWNER && (strcmp(session_id(session), caller->session_id) != 0 ||
                                       !session_has_link(session, caller->link_id))) {
        return;
    }
    const Snapshot *snapshot = session_snapshot(session);
    writer_open_object(&listing->writer, NULL);
    describe_session(&listing->writer, snapshot, session_viewers(session));
    writer_close_object(&listing->writer);
    snapshot_release(snapshot);
}

void handle_list_sessions(Call *call) {
    Listing listing = {call_reply_json(call, 200), call->caller};
    writer_open_array(&listing.writer, "sessions");
    registry_each(call->api->options.registry, list_session, &listing);
    writer_close_array(&listing.writer);
    writer_end(&listing.writer);
}

void handle_read_session(Call *call) {
    call_reply_session(call, 200, call->session);
}

/* A rule or a board in the request wins over the pattern's own. */
static bool read_first_state(Call *call, State *state) {
    const Fields *fields = &call->fields;
    const Pattern *chosen = &(Pattern){.rule = rule_life()};
    field_pattern(fields, "pattern", call->api->options.library, &chosen);
    Pattern pattern = *chosen; /* borrows its cells and notes */

    Board suffix = {0};
    field_rule(fields, "rule", &pattern.rule, &suffix);
    Board board = suffix;
    bool has_suffix = suffix.edges != EDGES_NONE;
    bool has_board = field_board(fields, "board", &board);
    if (has_suffix && board.edges == EDGES_NONE) {
        board = suffix;
    } else if (has_suffix && !board_equal(&board, &suffix)) {
        field_refuse(fields, "board", "differs from the board in the rule's suffix: give one.");
    }
    if (has_board || has_suffix) {
        pattern.has_board = false;
    }
    if (board.edges == EDGES_NONE) {
        board = rule_default_board(&pattern.rule, &board);
    } else if (pattern.rule.is_saga && !board_is_finite(&board)) {
        field_refuse(fields, "board", "must have a width and a height under the Saga.");
    }
    if (cells_max_state(pattern.cells) >= pattern.rule.states) {
        field_refuse(fields, "rule", "has %d states, but the pattern uses state %d.",
                     pattern.rule.states, cells_max_state(pattern.cells));
    }
    return work_ok(&call->work) && pattern_to_state(&call->work, &pattern, &board, state);
}

static void reply_created(Call *call, Session *session) {
    if (session != NULL) {
        call_locate(call, "/sessions/%s", session_id(session));
        call_reply_session(call, 201, session);
        session_release(session);
    }
}

void handle_create_session(Call *call) {
    State state = {0};
    SessionSpec spec = {.state = &state};
    field_session_id(&call->fields, "id", &spec.id);
    field_session_name(&call->fields, "name", &spec.name);
    field_engine(&call->fields, "engine", &spec.engine);
    if (read_first_state(call, &state)) {
        reply_created(call, registry_create(call->api->options.registry, &call->work, &spec));
    }
    state_release(&state);
}

void handle_fork(Call *call) {
    const char *id = NULL;
    const char *name = NULL;
    field_session_id(&call->fields, "id", &id);
    field_session_name(&call->fields, "name", &name);
    if (work_ok(&call->work)) {
        Registry *registry = call->api->options.registry;
        reply_created(call, registry_fork(registry, &call->work, call->session, id, name));
    }
}

void handle_delete_session(Call *call) {
    if (registry_delete(call->api->options.registry, &call->work, call->session)) {
        call_reply(call, 204, NULL);
    }
}

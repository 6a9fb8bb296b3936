/* The links that open one session to an editor or a viewer. */
#include <string.h>

#include "lifed/text.h"
#include "session_private.h"

_Static_assert((int)SESSION_MAX_LINKS == (int)STORE_MAX_LINKS, "the store holds every link");

/* Stores the links without the one at `dropped` and with `added`, then makes them the session's. */
static bool replace_links(Session *session, Work *work, size_t dropped, const Link *added) {
    Link *links = work_alloc(work, (session->link_count + 1) * sizeof *links);
    if (!links) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < session->link_count; i++) {
        if (i != dropped) {
            links[count++] = session->links[i];
        }
    }
    if (added) {
        links[count++] = *added;
    }
    SessionRecord record = session_record(session);
    record.links = links;
    record.link_count = count;
    if (store_commit(session->registry->store, work, &(StoreChange){.record = &record})) {
        pthread_mutex_lock(&session->lock);
        Link *previous = session->links;
        session->links = links;
        session->link_count = count;
        pthread_mutex_unlock(&session->lock);
        links = previous;
    }
    budget_free(links);
    return work_ok(work);
}

static size_t index_of(const Session *session, const char *link_id) {
    size_t index = 0;
    while (index < session->link_count && strcmp(session->links[index].id, link_id) != 0) {
        index++;
    }
    return index;
}

bool session_add_link(Session *session, Work *work, Role role, Link *link) {
    if (!session_enter(session, work, false)) {
        return false;
    }
    if (session->link_count == SESSION_MAX_LINKS) {
        work_fail(work, ERROR_TOO_MANY, "A session can have %d links. Revoke one first.",
                  SESSION_MAX_LINKS);
    }
    *link = (Link){.role = role};
    random_token(link->id, sizeof link->id);
    random_token(link->token, sizeof link->token);
    replace_links(session, work, SIZE_MAX, link);
    session_leave(session);
    return work_ok(work);
}

bool session_revoke_link(Session *session, Work *work, const char *link_id) {
    if (!session_enter(session, work, false)) {
        return false;
    }
    size_t index = index_of(session, link_id);
    if (index == session->link_count) {
        work_fail(work, ERROR_NOT_FOUND, "The session has no link \"%s\".", link_id);
    } else if (replace_links(session, work, index, NULL)) {
        session_announce(session);
    }
    session_leave(session);
    return work_ok(work);
}

size_t session_links(Session *session, Link links[SESSION_MAX_LINKS]) {
    pthread_mutex_lock(&session->lock);
    size_t count = session->link_count;
    for (size_t i = 0; i < count; i++) {
        links[i] = session->links[i];
    }
    pthread_mutex_unlock(&session->lock);
    return count;
}

bool session_has_link(Session *session, const char *link_id) {
    pthread_mutex_lock(&session->lock);
    bool found = index_of(session, link_id) < session->link_count;
    pthread_mutex_unlock(&session->lock);
    return found;
}

typedef struct {
    const char *token;
    Link *link;
    Session *session;
} LinkSearch;

static void match_links(void *context, Session *session) {
    LinkSearch *search = context;
    pthread_mutex_lock(&session->lock);
    for (size_t i = 0; i < session->link_count; i++) {
        if (text_equal_secret(search->token, session->links[i].token) && !search->session) {
            *search->link = session->links[i];
            search->session = session_retain(session);
        }
    }
    pthread_mutex_unlock(&session->lock);
}

Session *registry_find_link(Registry *registry, const char *token, Link *link) {
    LinkSearch search = {token, link, NULL};
    registry_each(registry, match_links, &search);
    return search.session;
}

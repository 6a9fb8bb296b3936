/* The routes that share a session. */
#include <string.h>

#include "routes.h"

/* Where the caller reached the page's root, as far as can be told, without a closing slash. */
static void append_base_url(Call *call, Buffer *url) {
    const char *origin = api_header(call->request, "Origin");
    const char *host = api_header(call->request, "Host");
    const char *forwarded = api_header(call->request, "X-Forwarded-Proto");
    int public_length = public_url_length(call->api);
    if (public_length > 0) {
        buffer_append(url, &call->work, call->api->options.public_url, public_length);
    } else if (origin != NULL) {
        buffer_append_text(url, &call->work, origin);
    } else if (host != NULL) {
        bool secure = forwarded != NULL && strcmp(forwarded, "https") == 0;
        buffer_printf(url, &call->work, "%s://%s", secure ? "https" : "http", host);
    }
}

static void describe_link(Call *call, Writer *writer, const Link *link) {
    writer_text(writer, "id", link->id);
    writer_text(writer, "role", api_role_name(link->role));
    writer_text(writer, "token", link->token);
    Buffer url = {0};
    append_base_url(call, &url);
    buffer_printf(&url, &call->work, "/s/%s#token=%s", call->snapshot->id, link->token);
    writer_text(writer, "url", url.data);
    buffer_free(&url);
}

static bool check_token_in_use(Call *call) {
    return call->api->options.token != NULL ||
           work_fail(&call->work, ERROR_CONFLICT,
                     "This daemon has no token, so everyone is an owner and a link would restrict "
                     "nobody. Start lifed with --token to use links.");
}

void handle_list_links(Call *call) {
    if (!check_token_in_use(call)) {
        return;
    }
    Link links[SESSION_MAX_LINKS];
    size_t count = session_links(call->session, links);
    Writer writer = call_reply_json(call, 200);
    writer_open_array(&writer, "links");
    for (size_t i = 0; i < count; i++) {
        writer_open_object(&writer, NULL);
        describe_link(call, &writer, &links[i]);
        writer_close_object(&writer);
    }
    writer_close_array(&writer);
    writer_end(&writer);
}

void handle_create_link(Call *call) {
    int choice = 0;
    Link link;
    if (check_token_in_use(call) &&
        field_require(&call->fields, "role", "\"editor\" or \"viewer\"") &&
        field_choice(&call->fields, "role", NAMES("editor", "viewer"), &choice) &&
        session_add_link(call->session, &call->work, choice == 0 ? ROLE_EDITOR : ROLE_VIEWER,
                         &link)) {
        call_locate(call, "/sessions/%s/links/%s", call->snapshot->id, link.id);
        Writer writer = call_reply_json(call, 201);
        describe_link(call, &writer, &link);
        writer_end(&writer);
    }
}

void handle_revoke_link(Call *call) {
    if (check_token_in_use(call) && session_revoke_link(call->session, &call->work, call->item)) {
        call_reply(call, 204, NULL);
    }
}

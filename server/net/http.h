/*
 * HTTP, on libmicrohttpd's one thread. A request is admitted from its head, gathers its body, and
 * is answered at once if that is quick. Otherwise its connection is suspended while an errand
 * handles it.
 */
#pragma once

#include "hub.h"

typedef struct Http Http;

typedef struct {
    const NetOptions *net;
    Api *api;
    Hub *hub;
    atomic_size_t *connections; /* kept up to date */
    int listener;
} HttpOptions;

/* Connections and replies come from the Work's budget. */
Http *http_start(Work *work, const HttpOptions *options);
/* Refuses new requests, waits for those under way, and frees it. Takes NULL. */
void http_stop(Http *http);

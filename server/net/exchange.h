/* One request and its reply. http.c keeps the connections, and exchange.c takes each request on. */
#pragma once

#include <microhttpd.h>

#include "assets.h"
#include "http.h"
#include "intake.h"
#include "lifed/pool.h"
#include "watchdog.h"

struct Http {
    HttpOptions options;
    Budget *budget, *uploads;
    Watchdog *watchdog;
    struct MHD_Daemon *daemon;
    int64_t next_complaint; /* the log takes one refusal a second */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t settled;
    bool stopping;
    size_t suspended;  /* requests on an errand */
    size_t unanswered; /* those, and the ones whose reply is still on its way out */
};

typedef struct {
    Http *http;
    struct MHD_Connection *connection;
    int socket;
    Watch *watch;
    int64_t started;
    int64_t deadline; /* for the rest of the request */
    bool has_nul;     /* in its URL, which decoding would silently cut short */
    bool begun;       /* its head has been read */
    bool deferred;    /* it went to an errand */

    Work work; /* once failed, its error is the reply */
    ApiField *fields;
    const char *method; /* as sent: the request says GET for HEAD */
    ApiRequest request;
    Admission admission;
    Intake body;
    ApiResponse response;
    char asset_tag[ASSET_TAG_SIZE]; /* empty unless the reply is one of the page's files */
    Task errand;
} Exchange;

/* libmicrohttpd's calls for one request, in order. MHD_NO closes the connection. */
enum MHD_Result exchange_begin(Exchange *exchange, const char *method, const char *path);
enum MHD_Result exchange_receive(Exchange *exchange, const char *bytes, size_t size);
/* Called again when a suspended connection resumes. */
enum MHD_Result exchange_answer(Exchange *exchange);
/* Frees what it holds, at any stage, and zeroes it. */
void exchange_end(Exchange *exchange);

/* Queues `response`, or the Work's error. */
enum MHD_Result exchange_reply(Exchange *exchange);
/* Gives the client the timeout from now, and time to take so many bytes. */
void exchange_allow(Exchange *exchange, uint64_t bytes);
/* Hands the connection to the hub, or fails the Work. */
bool exchange_upgrade(Exchange *exchange);

/* All the streams of a daemon, on libwebsockets' one thread. room.h shows what is inside. */
#pragma once

#include "lifed/net.h"
#include "lifed/stream_messages.h"

#define HUB_PROTOCOL "lifed"

typedef struct Hub Hub;

typedef struct {
    atomic_uint_fast64_t viewers; /* passive ones, and those still arriving, included */
    atomic_uint_fast64_t frames_sent, frames_encoded, bytes_sent;
} HubCounts;

/* An admitted upgrade. It owns its socket and its reference to the session. */
typedef struct {
    int descriptor;
    char handshake[256];
    Session *session;
    Caller caller;
    StreamQuery query;
} Arrival;

void arrival_release(Arrival *arrival);

/* `pictures` is for pictures and frames. The rest comes from the Work's budget. */
Hub *hub_start(Work *work, const NetOptions *options, Budget *pictures, HubCounts *counts);
/* Takes over the arrival, unless it fails with ERROR_TOO_MANY. For one thread other than the hub's.
 */
bool hub_receive(Hub *hub, Work *work, const Arrival *arrival);
/* Closes every stream and frees it. Takes NULL. */
void hub_stop(Hub *hub);

/* Requests and their replies, as the API's unit tests assert them. */
#pragma once

#include <string.h>

#include "requests.h"
#include "suite.h"

enum {
    REPLY_SIZE = 8192
};

typedef struct {
    int status;
    char body[REPLY_SIZE]; /* cut short if need be */
} Reply;

/* The text is that of server_request. */
Reply ask(TestServer *server, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define assert_reply(reply, expected_status, expected_text)                                        \
    do {                                                                                           \
        Reply seen = (reply);                                                                      \
        ck_assert_msg(seen.status == (expected_status) && strstr(seen.body, expected_text),        \
                      "wanted %d with %s, got %d %.1000s", expected_status, expected_text,         \
                      seen.status, seen.body);                                                     \
    } while (0)

#include "commands.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lifed/clock.h"
#include "lifed/net.h"

#define PATIENCE (3 * SECOND)

bool health_check(Work *work, const Options *options) {
    static const char REQUEST[] =
        "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    static const char WELL[] = "HTTP/1.1 200";
    int descriptor = listener_connect(work, options->host, (int)options->port, PATIENCE);
    if (descriptor < 0) {
        return false;
    }
    char reply[sizeof WELL] = "";
    if (send(descriptor, REQUEST, strlen(REQUEST), MSG_NOSIGNAL) > 0) {
        recv(descriptor, reply, strlen(WELL), MSG_WAITALL);
    }
    close(descriptor);
    return strcmp(reply, WELL) == 0 ||
           work_fail(work, ERROR_SYSTEM, "/healthz gave %s.", reply[0] ? reply : "no answer");
}

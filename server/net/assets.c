#include "assets.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "lifed/embedded.h"

#define BASE_TAG_START "<base href=\""

static const char *content_type(const char *path) {
    static const char *const TYPES[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };
    const char *extension = strrchr(path, '.');
    for (size_t index = 0; extension && index < COUNT_OF(TYPES); index++) {
        if (strcmp(extension, TYPES[index][0]) == 0) {
            return TYPES[index][1];
        }
    }
    return "application/octet-stream";
}

static bool is_session_page(const char *path) {
    return strncmp(path, "/s/", 3) == 0 && path[3] && !strchr(path + 3, '/');
}

/* Only an exact name is found, so ".." leads nowhere. */
static const EmbeddedFile *find_file(const char *path) {
    if (strcmp(path, "/") == 0 || is_session_page(path)) {
        path = "/index.html";
    }
    char name[256];
    bool fits = (size_t)snprintf(name, sizeof name, "web%s", path) < sizeof name;
    return fits ? embedded_find(name) : NULL;
}

/* A session's page lies one folder down, so its base of "./" becomes "../". */
static void append_file(Work *work, const EmbeddedFile *file, bool one_down, Buffer *out) {
    const char *tag = one_down ? strstr(file->data, BASE_TAG_START "./\">") : NULL;
    size_t head = tag ? (size_t)(tag - file->data) + strlen(BASE_TAG_START) : 0;
    buffer_append(out, work, file->data, head);
    buffer_append_text(out, work, tag ? "." : "");
    buffer_append(out, work, file->data + head, file->size - head);
}

bool assets_serve(Work *work, const ApiRequest *request, ApiResponse *response,
                  char tag[ASSET_TAG_SIZE]) {
    const EmbeddedFile *file = find_file(request->path);
    if (!file) {
        return work_fail(work, ERROR_NOT_FOUND,
                         "There is nothing at this path. The page is at /, and the API under "
                         "/api/v1.");
    }
    if (strcmp(request->method, "GET") != 0) {
        return work_fail(work, ERROR_METHOD, "The page's files can only be read, with GET.");
    }
    append_file(work, file, is_session_page(request->path), &response->body);

    snprintf(tag, ASSET_TAG_SIZE, "\"%zx-%08lx\"", file->size,
             crc32_z(0, (const Bytef *)file->data, file->size));
    const char *cached = api_header(request, "If-None-Match");
    response->status = cached && strstr(cached, tag) ? 304 : 200;
    response->content_type = content_type(file->path);
    return work_ok(work);
}

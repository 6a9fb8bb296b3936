#include "intake.h"

#include <string.h>

enum {
    SMALL_BODY = 16 << 10,
    MAX_DRAINED = 256 << 20 /* beyond the limit */
};

static uint64_t known_size(const Intake *body) {
    return body->declared > body->received ? body->declared : body->received;
}

bool intake_check(const Intake *body, Work *work) {
    if (known_size(body) > body->limit) {
        work_fail(work, ERROR_TOO_LARGE,
                  "The body is larger than the %zu bytes that this route takes. --max-json sets "
                  "the limit for JSON, and --max-upload for pattern files.",
                  body->limit);
    }
    return work_ok(work);
}

/* Doubles, but not past the size that the body can reach. */
static bool grow(Intake *body, Work *work, Budget *uploads) {
    Buffer *kept = &body->kept;
    size_t most = body->declared >= body->received ? body->declared : body->limit;
    size_t capacity = (2 * body->received < most ? 2 * body->received : most) + 1;
    char *data;
    if (capacity <= SMALL_BODY || kept->capacity > SMALL_BODY) {
        data = budget_resize(work->budget, kept->data, capacity);
    } else if ((data = budget_alloc(uploads, capacity)) != NULL && kept->data) {
        memcpy(data, kept->data, kept->size);
        budget_free(kept->data);
    }
    if (!data) {
        return work_fail(work, ERROR_TOO_MANY,
                         "Other uploads are using the memory set aside for them. Try again soon.");
    }
    kept->data = data;
    kept->capacity = capacity;
    return true;
}

bool intake_add(Intake *body, Work *work, Budget *uploads, const char *bytes, size_t size) {
    body->received += size;
    if (intake_check(body, work) &&
        (body->received < body->kept.capacity || grow(body, work, uploads))) {
        return buffer_append(&body->kept, work, bytes, size);
    }
    buffer_free(&body->kept);
    return false;
}

bool intake_is_worth_draining(const Intake *body) {
    return known_size(body) <= (uint64_t)body->limit + MAX_DRAINED;
}

#include "api/turnstile.h"
#include "lifed/clock.h"
#include "support/suite.h"

typedef struct {
    Turnstile *turnstile;
    Work work;
} Visitor;

static void *wait_at_turnstile(void *context) {
    Visitor *visitor = context;
    turnstile_enter(visitor->turnstile, &visitor->work, 3600 * SECOND);
    return NULL;
}

START_TEST(a_full_turnstile_refuses_waits_or_is_cancelled) {
    Turnstile turnstile;
    turnstile_init(&turnstile, 2, "things");
    Work work = test_work();
    ck_assert(turnstile_enter(&turnstile, &work, 0) && turnstile_enter(&turnstile, &work, 0));
    ck_assert(!turnstile_enter(&turnstile, &work, MILLISECOND));
    ck_assert_int_eq(work.error.code, ERROR_TOO_MANY);

    pthread_t thread;
    Visitor patient = {&turnstile, test_work()};
    pthread_create(&thread, NULL, wait_at_turnstile, &patient);
    turnstile_leave(&turnstile);
    pthread_join(thread, NULL);
    assert_ok(&patient.work);

    atomic_bool stopping = false;
    Visitor late = {&turnstile, {.cancel = &stopping}};
    pthread_create(&thread, NULL, wait_at_turnstile, &late);
    atomic_store(&stopping, true);
    turnstile_wake(&turnstile);
    pthread_join(thread, NULL);
    ck_assert_int_eq(late.work.error.code, ERROR_CANCELLED);
    turnstile_destroy(&turnstile);
}
END_TEST

START_TEST(a_full_queue_refuses_at_once) {
    Turnstile turnstile;
    turnstile_init(&turnstile, 0, "things");
    turnstile.waiting = TURNSTILE_MAX_WAITING;
    Work work = test_work();
    ck_assert(!turnstile_enter(&turnstile, &work, 3600 * SECOND));
    ck_assert_int_eq(work.error.code, ERROR_TOO_MANY);
    turnstile_destroy(&turnstile);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_full_queue_refuses_at_once);
    tcase_add_test(tests, a_full_turnstile_refuses_waits_or_is_cancelled);
}

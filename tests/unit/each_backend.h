/* Runs a group of cmocka tests once on each backend that can run here. */
#ifndef TESTS_EACH_BACKEND_H
#define TESTS_EACH_BACKEND_H

#include <flipdrop.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Each test's state is the engine. Returns the number of failures. */
int run_on_each_backend(const struct CMUnitTest *tests, size_t count);

#define assert_ok(call) assert_int_equal(call, FLIPDROP_OK)

#endif

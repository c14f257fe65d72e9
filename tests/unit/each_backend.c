#include "each_backend.h"

static const char *backend;

static int open_engine(void **state)
{
    print_message("Backend %s\n", backend);
    return (int)flipdrop_engine_new(backend, (flipdrop_engine **)state);
}

static int close_engine(void **state)
{
    flipdrop_engine_free(*state);
    return 0;
}

int run_on_each_backend(const struct CMUnitTest *tests, size_t count)
{
    int failures = 0;
    for (size_t i = 0; (backend = flipdrop_backend_name(i)); i++)
        failures += _cmocka_run_group_tests(backend, tests, count, open_engine, close_engine);
    return failures;
}

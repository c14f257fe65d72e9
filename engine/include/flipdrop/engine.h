/* Engines: the backend and threads that batch calls run on. */
#ifndef FLIPDROP_ENGINE_H
#define FLIPDROP_ENGINE_H

#include <stddef.h>
#include <stdint.h>

#define FLIPDROP_VERSION "1.0.0"

#if defined(__GNUC__)
#define FLIPDROP_API __attribute__((visibility("default")))
#else
#define FLIPDROP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum flipdrop_error {
    FLIPDROP_OK = 0,
    FLIPDROP_ERROR_ARGUMENT = 1, /* a size, depth or option is out of range */
    FLIPDROP_ERROR_MEMORY = 2,
    FLIPDROP_ERROR_BACKEND = 3,  /* unknown, or this processor cannot run it */
    FLIPDROP_ERROR_OVERFLOW = 4, /* a count does not fit in 64 bits */
    FLIPDROP_ERROR_IO = 5,       /* errno tells why */
    FLIPDROP_ERROR_INPUT = 6     /* a reader found nothing that it can read */
} flipdrop_error;

/* One thread may use an engine at a time. Separate engines are independent. */
typedef struct flipdrop_engine flipdrop_engine;

enum { FLIPDROP_MAX_THREADS = 1024 };

/* The version of the library that is running, in the form of FLIPDROP_VERSION. */
FLIPDROP_API const char *flipdrop_version(void);

FLIPDROP_API const char *flipdrop_error_text(flipdrop_error error);

/* The backends that can run here, best first; NULL past the last. */
FLIPDROP_API const char *flipdrop_backend_name(size_t index);

/* Makes an engine with one thread. A `backend` of NULL or "auto" picks the best. */
FLIPDROP_API flipdrop_error flipdrop_engine_new(const char *backend, flipdrop_engine **engine);

/* Accepts NULL. */
FLIPDROP_API void flipdrop_engine_free(flipdrop_engine *engine);

FLIPDROP_API const char *flipdrop_engine_backend(const flipdrop_engine *engine);

/* The most threads that a call may use, the caller's included; 0 means one for
 * each processor. Small batches use fewer. */
FLIPDROP_API flipdrop_error flipdrop_engine_set_threads(flipdrop_engine *engine, int threads);

/* The memory in which perft may merge equal and symmetric positions. It is held
 * only during a call. The default, 0, uses no table and no symmetry. */
FLIPDROP_API flipdrop_error flipdrop_engine_set_table_bytes(flipdrop_engine *engine, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif

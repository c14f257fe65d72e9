#include "blocks/kernels.h"
#include "core/engine.h"
#include "othello/kernels.h"

#define DECLARE_KERNELS(name)                                                            \
    extern const othello_kernels othello_kernels_##name##_6, othello_kernels_##name##_8; \
    extern const blocks_kernels blocks_kernels_##name
#define KERNELS(name) \
    &othello_kernels_##name##_6, &othello_kernels_##name##_8, &blocks_kernels_##name

DECLARE_KERNELS(portable);
DECLARE_KERNELS(avx2);
DECLARE_KERNELS(avx512);
DECLARE_KERNELS(neon);

static bool always(void)
{
    return true;
}

#ifdef __x86_64__
/* These builtins also ask whether the operating system saves the wide registers. */
__attribute__((unused)) static bool has_avx2(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

__attribute__((unused)) static bool has_avx512(void)
{
#ifdef LOWER_AVX512
    return has_avx2();
#else
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
#endif
}
#endif

#ifdef WITHOUT_avx2
#define AVX2_BACKEND NULL
#else
#define AVX2_BACKEND &backends[1]
#endif

static const backend backends[] = {
#if defined(__x86_64__) && !defined(WITHOUT_avx512)
    {"avx512", has_avx512, KERNELS(avx512), AVX2_BACKEND},
#endif
#if defined(__x86_64__) && !defined(WITHOUT_avx2)
    {"avx2", has_avx2, KERNELS(avx2), NULL},
#endif
#if defined(__aarch64__) && !defined(WITHOUT_neon)
    {"neon", always, KERNELS(neon), NULL},
#endif
    {"portable", always, KERNELS(portable), NULL},
};

const backend *runnable_backend(size_t index)
{
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++)
        if (backends[i].can_run() && index-- == 0)
            return &backends[i];
    return NULL;
}

const char *flipdrop_backend_name(size_t index)
{
    const backend *found = runnable_backend(index);
    return found ? found->name : NULL;
}

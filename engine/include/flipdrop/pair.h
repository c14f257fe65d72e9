/* Pairs: a naive function and a fast one that must agree. One line in a candidate's file
 *
 *     FLIPDROP_PAIR(rook, rook_naive, rook_magic, FLIPDROP_BOARD, FLIPDROP_SQUARE);
 *
 * makes the operation `pair.rook`, for `flipdrop check|fuzz|bench|prove --candidate FILE`.
 * Its reference is the naive function. Each further line with that name adds a fast function,
 * and must give the same naive function and arguments.
 *
 * The functions are C or C++, may be static, take one to four integers and return one. The
 * line stands outside any function. It needs gcc or clang, and no library.
 */
#ifndef FLIPDROP_PAIR_H
#define FLIPDROP_PAIR_H

#include <stddef.h>
#include <stdint.h>

/* The kinds of argument. */

/* Any 64 bits. */
#define FLIPDROP_BOARD FLIPDROP_KIND_(1)
/* The same, sharing no bit with the boards before it. */
#define FLIPDROP_OTHER_BOARD FLIPDROP_KIND_(2)
/* 0 to 63. */
#define FLIPDROP_SQUARE FLIPDROP_KIND_(3)
/* The same, and in none of the boards. */
#define FLIPDROP_EMPTY_SQUARE FLIPDROP_KIND_(4)
/* 0 to n - 1, for a constant n from 1 to 2^48. */
#define FLIPDROP_BELOW(n) (UINT64_C(0) + (n)-1 <= FLIPDROP_LARGEST_ ? FLIPDROP_KIND_(5) + (n)-1 : 0)

#define FLIPDROP_PAIR(name, naive, fast, ...) \
    FLIPDROP_PAIR_(__COUNTER__, #name, #naive, #fast, naive, fast, __VA_ARGS__)

/* The rest is how flipdrop finds the pairs, and is not for direct use. */

/* The top 16 bits of a kind mark it as one, so that a plain number is refused. The low 48 hold
 * the largest value of FLIPDROP_BELOW. */
#define FLIPDROP_KIND_(number) ((UINT64_C(0xf1d0) + (number)) << 48)
#define FLIPDROP_LARGEST_ ((UINT64_C(1) << 48) - 1)
#define FLIPDROP_IS_KIND_(kind) ((kind) >= FLIPDROP_BOARD && (kind) < FLIPDROP_KIND_(6))

/* Calls a function on `count` cases. `arguments` holds an array for each argument. */
typedef void flipdrop_pair_loop(const uint64_t *const *arguments, uint64_t *results, size_t count);

typedef struct flipdrop_pair_line {
    const char *name, *naive_name, *fast_name;
    const char *naive_expanded, *fast_expanded; /* the names, once any macro is replaced */
    const char *file;
    int line, result_bytes;
    uint64_t kinds[4]; /* 0 past the last */
    flipdrop_pair_loop *naive, *fast;
    struct flipdrop_pair_line *next;
} flipdrop_pair_line;

#ifdef __cplusplus
#define FLIPDROP_ASSERT_ static_assert
extern "C" {
#else
#define FLIPDROP_ASSERT_ _Static_assert
#endif

/* The lines of all files. Libraries are built against it: a new layout needs a new name. */
/* NOLINTNEXTLINE(misc-definitions-in-headers): weak, so that the files share one */
__attribute__((weak, visibility("default"))) flipdrop_pair_line *flipdrop_pair_lines_1;

#ifdef __cplusplus
}
#endif

#define FLIPDROP_JOIN_(a, b) FLIPDROP_JOIN_NOW_(a, b)
#define FLIPDROP_JOIN_NOW_(a, b) a##b
#define FLIPDROP_NINTH_(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define FLIPDROP_COUNT_(...) FLIPDROP_NINTH_(__VA_ARGS__, 5, 5, 5, 5, 4, 3, 2, 1, 0)
#define FLIPDROP_FOUR_(a, b, c, d, ...) a, b, c, d
#define FLIPDROP_ARE_KINDS_(a, b, c, d, ...)                                     \
    (FLIPDROP_IS_KIND_(a + 0) && FLIPDROP_IS_KIND_(b) && FLIPDROP_IS_KIND_(c) && \
     FLIPDROP_IS_KIND_(d))

#define FLIPDROP_CALL_1(function, at, type) function(at(type, 0))
#define FLIPDROP_CALL_2(function, at, type) function(at(type, 0), at(type, 1))
#define FLIPDROP_CALL_3(function, at, type) function(at(type, 0), at(type, 1), at(type, 2))
#define FLIPDROP_CALL_4(function, at, type) \
    function(at(type, 0), at(type, 1), at(type, 2), at(type, 3))
#define FLIPDROP_CALL_5(function, at, type) 0
#define FLIPDROP_ARGUMENT_(type, index) FLIPDROP_AS_(type, flipdrop_arrays[index][flipdrop_case])
#define FLIPDROP_ZERO_(type, index) FLIPDROP_AS_(type, 0)

/* FLIPDROP_TYPE_ defines the type in which a function gets its arguments. C++ does not turn a
 * number into an enum by itself, so a function that takes one gets a type that does. */
/* clang-format off */
#ifdef __cplusplus
extern "C++" {
struct flipdrop_any_number {
    uint64_t value;
    template <class T> operator T() const { return static_cast<T>(value); }
};
}
#define FLIPDROP_AS_(type, number) type{number}
#define FLIPDROP_TYPE_(type, call, function) \
    extern "C++" { \
    template <class T> auto type##_for(T) \
        -> decltype((void)(call(function, FLIPDROP_ZERO_, T)), T()); \
    flipdrop_any_number type##_for(...); \
    } \
    typedef decltype(type##_for(uint64_t())) type;
#else
#define FLIPDROP_AS_(type, number) ((type)(number))
#define FLIPDROP_TYPE_(type, call, function) typedef uint64_t type;
#endif

/* The user's warnings are not meant for the conversions in these macros. */
#define FLIPDROP_QUIETLY_ \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Wpragmas\"") \
    _Pragma("GCC diagnostic ignored \"-Wunknown-warning-option\"") \
    _Pragma("GCC diagnostic ignored \"-Wconversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wold-style-cast\"") \
    _Pragma("GCC diagnostic ignored \"-Wuseless-cast\"")

/* __builtin_classify_type gives 5 for a pointer, 8 for a real number and 9 for a complex one. */
#define FLIPDROP_FITS_(type) \
    (sizeof(type) <= sizeof(uint64_t) && __builtin_classify_type((type)0) != 5 && \
     __builtin_classify_type((type)0) / 2 != 4)

/* The function is inlined into its loop, so that timing it does not time a call. */
#define FLIPDROP_LOOP_(loop, call, function) \
    FLIPDROP_TYPE_(loop##_type, call, function) \
    __attribute__((flatten)) static void loop(const uint64_t *const *flipdrop_given, \
                                              uint64_t *__restrict flipdrop_results, \
                                              size_t flipdrop_count) \
    { \
        const uint64_t *const flipdrop_arrays[] = {flipdrop_given[0], flipdrop_given[1], \
                                                   flipdrop_given[2], flipdrop_given[3]}; \
        for (size_t flipdrop_case = 0; flipdrop_case < flipdrop_count; flipdrop_case++) { \
            __typeof__(call(function, FLIPDROP_ARGUMENT_, loop##_type)) flipdrop_result = \
                call(function, FLIPDROP_ARGUMENT_, loop##_type); \
            FLIPDROP_ASSERT_(FLIPDROP_FITS_(__typeof__(flipdrop_result)), \
                "FLIPDROP_PAIR: " #function " must return an integer of at most 64 bits"); \
            flipdrop_results[flipdrop_case] = (uint64_t)flipdrop_result; \
        } \
    }

#define FLIPDROP_PAIR_(id, name, naive_name, fast_name, naive, fast, ...)                       \
    FLIPDROP_ASSERT_(FLIPDROP_COUNT_(__VA_ARGS__) <= 4,                                         \
                     "FLIPDROP_PAIR(" name "): a function may have at most four arguments");    \
    FLIPDROP_ASSERT_(                                                                           \
        FLIPDROP_ARE_KINDS_(__VA_ARGS__, FLIPDROP_BOARD, FLIPDROP_BOARD, FLIPDROP_BOARD, 0),    \
        "FLIPDROP_PAIR(" name "): each argument must be FLIPDROP_BOARD, FLIPDROP_OTHER_BOARD, " \
        "FLIPDROP_SQUARE, FLIPDROP_EMPTY_SQUARE, or FLIPDROP_BELOW(n) with n from 1 to 2^48");  \
    FLIPDROP_DEFINE_(id, FLIPDROP_JOIN_(FLIPDROP_CALL_, FLIPDROP_COUNT_(__VA_ARGS__)), name,    \
                     naive_name, fast_name, naive, fast, __VA_ARGS__)

#define FLIPDROP_DEFINE_(id, call, name, naive_name, fast_name, naive, fast, ...) \
    FLIPDROP_QUIETLY_ \
    FLIPDROP_LOOP_(flipdrop_pair_naive_##id, call, naive) \
    FLIPDROP_LOOP_(flipdrop_pair_fast_##id, call, fast) \
    static flipdrop_pair_line flipdrop_pair_line_##id = { \
        name, naive_name, fast_name, #naive, #fast, __FILE__, __LINE__, \
        (int)sizeof(call(naive, FLIPDROP_ZERO_, flipdrop_pair_naive_##id##_type)), \
        {FLIPDROP_FOUR_(__VA_ARGS__, 0, 0, 0, 0)}, \
        flipdrop_pair_naive_##id, flipdrop_pair_fast_##id, NULL}; \
    __attribute__((constructor)) static void flipdrop_pair_add_##id(void) \
    { \
        flipdrop_pair_line_##id.next = flipdrop_pair_lines_1; \
        flipdrop_pair_lines_1 = &flipdrop_pair_line_##id; \
    } \
    _Pragma("GCC diagnostic pop") \
    FLIPDROP_ASSERT_(1, "takes the semicolon")
/* clang-format on */

#endif

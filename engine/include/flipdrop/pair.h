/* Pairs: a naive function and a fast one that must agree. One line in a candidate's file makes the
 * operation `pair.NAME`, for `flipdrop check|fuzz|prove|bench --candidate FILE`. Each further line
 * with that name adds a fast function, and must give the same naive one.
 *
 * The functions are C or C++, and may be static. The line stands outside any function. It needs
 * gcc or clang, and no library.
 */
#ifndef FLIPDROP_PAIR_H
#define FLIPDROP_PAIR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A pair of functions that take one to four integers and return one. Each further argument of the
 * line is one of the five kinds below:
 *
 *     FLIPDROP_PAIR(rook, rook_naive, rook_magic, FLIPDROP_BOARD, FLIPDROP_SQUARE);
 */
#define FLIPDROP_PAIR(name, naive, fast, ...) \
    FLIPDROP_PAIR_(__COUNTER__, #name, #naive, #fast, naive, fast, __VA_ARGS__)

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

/* A pair of functions over your own types:
 *
 *     void draw(flipdrop_source *, In *);
 *     void naive(const In *, Out *), fast(const In *, Out *);
 *     void show(flipdrop_view *, const Out *);
 *
 * Each side gets its own copy of the input. In C, an input starts as zeros and an output as junk.
 * In C++, both are value-initialized. Drawing and showing are not timed.
 */
#define FLIPDROP_TYPED_PAIR(name, naive, fast, In, draw, Out, show) \
    FLIPDROP_TYPED_PAIR_(__COUNTER__, #name, #naive, #fast, naive, fast, In, draw, Out, show)

typedef struct flipdrop_source flipdrop_source;
typedef struct flipdrop_view flipdrop_view;

/* Drawing. The draws are the case: they are what is stored, mutated, shrunk, printed, and made
 * unknown in a proof, so an input must depend on nothing else. A name may repeat. */

#define FLIPDROP_MAX_DRAWS 16384 /* in one case */

/* Any 64 bits, of every density. */
static inline uint64_t flipdrop_draw_bits(flipdrop_source *source, const char *name);
/* 0 to n - 1. */
static inline uint64_t flipdrop_draw_below(flipdrop_source *source, const char *name, uint64_t n);
/* It returns. The case is then neither run nor counted. */
static inline void flipdrop_reject(flipdrop_source *source);

/* Showing. What the two sides show is compared, in order, and nothing else is. */

static inline void flipdrop_show_number(flipdrop_view *view, const char *name, int64_t value);
static inline void flipdrop_show_text(flipdrop_view *view, const char *name, const char *text);
/* The cells are given row by row. */
static inline void flipdrop_show_cells(flipdrop_view *view, const char *name, const uint8_t *cells,
                                       int rows, int columns);
/* Cells of 0 and 1, of which each is bit `row * row_step + column * column_step` of the words. */
static inline void flipdrop_show_bits(flipdrop_view *view, const char *name, const uint64_t *words,
                                      int rows, int columns, int row_step, int column_step);
/* This is not compared. If it does not hold, it is a finding against the side that makes it. */
static inline void flipdrop_expect(flipdrop_view *view, const char *name, bool holds);

/* The rest is how flipdrop and your code reach each other, and is not for direct use. */

/* clang-format off */

/* The user's warnings are not meant for the conversions in this header. */
#define FLIPDROP_QUIETLY_ \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Wpragmas\"") \
    _Pragma("GCC diagnostic ignored \"-Wunknown-warning-option\"") \
    _Pragma("GCC diagnostic ignored \"-Wpedantic\"") \
    _Pragma("GCC diagnostic ignored \"-Wconversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wold-style-cast\"") \
    _Pragma("GCC diagnostic ignored \"-Wuseless-cast\"") \
    _Pragma("GCC diagnostic ignored \"-Wzero-as-null-pointer-constant\"") \
    FLIPDROP_REQUIRE_TYPES_

#ifdef __cplusplus
#define FLIPDROP_ASSERT_ static_assert
#define FLIPDROP_REQUIRE_TYPES_
extern "C" {
#else
#define FLIPDROP_ASSERT_ _Static_assert
/* C would only warn of a function that is missing, or that takes other types. */
#define FLIPDROP_REQUIRE_TYPES_ \
    _Pragma("GCC diagnostic error \"-Wimplicit-function-declaration\"") \
    _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"") \
    _Pragma("GCC diagnostic error \"-Wint-conversion\"")
#endif

FLIPDROP_QUIETLY_

/* The last two are FLIPDROP_PAIR's numbers, which stored cases give 1 and 6 bytes. */
enum { FLIPDROP_BITS_, FLIPDROP_NUMBER_, FLIPDROP_SQUARE_, FLIPDROP_BELOW_ };

struct flipdrop_source {
    uint64_t (*draw)(flipdrop_source *, const char *name, int form, uint64_t bound);
    void (*reject)(flipdrop_source *);
};

struct flipdrop_view {
    void (*number)(flipdrop_view *, const char *name, int64_t value);
    void (*text)(flipdrop_view *, const char *name, const char *text);
    void (*cells)(flipdrop_view *, const char *name, const uint8_t *cells, int rows, int columns);
    void (*bits)(flipdrop_view *, const char *name, const uint64_t *words, int rows, int columns,
                 int row_step, int column_step);
    void (*unmet)(flipdrop_view *, const char *name);
};

/* The functions are NULL where plain bytes will do. */
typedef struct flipdrop_type {
    size_t size, alignment;
    void (*construct)(void *value);
    void (*destroy)(void *value);
    void (*assign)(void *to, const void *from);
} flipdrop_type;

/* Calls a function on each of `count` inputs in turn. */
typedef void flipdrop_loop(const void *inputs, void *outputs, size_t count);

typedef struct flipdrop_pair {
    flipdrop_type input, output;
    void (*draw)(flipdrop_source *, void *input);
    flipdrop_loop *naive, *fast;
    void (*show)(flipdrop_view *, const void *output);
    /* Only for FLIPDROP_PAIR, whose input is a word for each argument, and output one word. */
    uint64_t kinds[4]; /* 0 past the last */
    bool gives_unsigned_word;
} flipdrop_pair;

/* One line of the user's, which declares a pair or a game. */
typedef struct flipdrop_line {
    const char *name, *naive_name, *fast_name;
    const char *naive_expanded, *fast_expanded; /* the names, once any macro is replaced */
    const char *unit, *file;                    /* the file that is compiled, and the line's own */
    int line, id;                               /* `id` is in the names of its functions */
    const flipdrop_pair *pair;
    const struct flipdrop_rules *game;
    struct flipdrop_line *next;
} flipdrop_line;

/* The lines of all files. Libraries are built against it: a new layout needs a new name. */
/* NOLINTNEXTLINE(misc-definitions-in-headers): weak, so that the files share one */
__attribute__((weak, visibility("default"))) flipdrop_line *flipdrop_lines_2;

#ifdef __cplusplus
}
#endif

static inline uint64_t flipdrop_draw_bits(flipdrop_source *source, const char *name)
{
    return source->draw(source, name, FLIPDROP_BITS_, 0);
}

static inline uint64_t flipdrop_draw_below(flipdrop_source *source, const char *name, uint64_t n)
{
    return source->draw(source, name, FLIPDROP_NUMBER_, n);
}

static inline void flipdrop_reject(flipdrop_source *source)
{
    source->reject(source);
}

static inline void flipdrop_show_number(flipdrop_view *view, const char *name, int64_t value)
{
    view->number(view, name, value);
}

static inline void flipdrop_show_text(flipdrop_view *view, const char *name, const char *text)
{
    view->text(view, name, text);
}

static inline void flipdrop_show_cells(flipdrop_view *view, const char *name, const uint8_t *cells,
                                       int rows, int columns)
{
    view->cells(view, name, cells, rows, columns);
}

static inline void flipdrop_show_bits(flipdrop_view *view, const char *name, const uint64_t *words,
                                      int rows, int columns, int row_step, int column_step)
{
    view->bits(view, name, words, rows, columns, row_step, column_step);
}

static inline void flipdrop_expect(flipdrop_view *view, const char *name, bool holds)
{
    if (!holds)
        view->unmet(view, name);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): many of the arguments are types */

/* FLIPDROP_TYPE_ describes a type that is copied, and FLIPDROP_FIXED_TYPE_ one that is not. */
#ifdef __cplusplus
extern "C++" {
#include <new>
/* As a member, even an array can be constructed and assigned. */
template <class T> struct flipdrop_box {
    T value;
    static void construct(void *at) { ::new (at) flipdrop_box(); }
    static void destroy(void *at) { ((flipdrop_box *)at)->~flipdrop_box(); }
    static void assign(void *to, const void *from) {
        *(flipdrop_box *)to = *(const flipdrop_box *)from;
    }
};
}
#define FLIPDROP_BOXED_(T, assign) \
    {sizeof(T), alignof(T), flipdrop_box<T>::construct, flipdrop_box<T>::destroy, assign}
#define FLIPDROP_TYPE_(T) FLIPDROP_BOXED_(T, flipdrop_box<T>::assign)
#define FLIPDROP_FIXED_TYPE_(T) FLIPDROP_BOXED_(T, NULL)
#else
#define FLIPDROP_TYPE_(T) {sizeof(T), _Alignof(T), NULL, NULL, NULL}
#define FLIPDROP_FIXED_TYPE_ FLIPDROP_TYPE_
#endif

/* Ends what FLIPDROP_QUIETLY_ began. */
#define FLIPDROP_REGISTER_(id, name, naive_name, fast_name, naive, fast, pair, game) \
    static flipdrop_line flipdrop_##id##_line = { \
        name, naive_name, fast_name, #naive, #fast, __BASE_FILE__, __FILE__, __LINE__, id, \
        pair, game, NULL}; \
    __attribute__((constructor)) static void flipdrop_##id##_register(void) \
    { \
        flipdrop_##id##_line.next = flipdrop_lines_2; \
        flipdrop_lines_2 = &flipdrop_##id##_line; \
    } \
    _Pragma("GCC diagnostic pop") \
    FLIPDROP_ASSERT_(1, "takes the semicolon")

/* The function may be inlined, as in the user's own program. The barrier keeps the compiler from
 * merging calls into vectors, which a search that makes one call at a time could not do. */
#define FLIPDROP_LOOP_(loop, In, Out, ...) \
    static void loop(const void *flipdrop_inputs, void *flipdrop_outputs, size_t flipdrop_count) \
    { \
        for (size_t flipdrop_case = 0; flipdrop_case < flipdrop_count; flipdrop_case++) { \
            const In *flipdrop_in = (const In *)flipdrop_inputs + flipdrop_case; \
            Out *flipdrop_out = (Out *)flipdrop_outputs + flipdrop_case; \
            __VA_ARGS__; \
            __asm__ volatile("" ::: "memory"); \
        } \
    }

#define FLIPDROP_TYPED_PAIR_(id, ...) FLIPDROP_DEFINE_TYPED_(id, __VA_ARGS__)
#define FLIPDROP_DEFINE_TYPED_(id, name, naive_name, fast_name, naive, fast, In, draw, Out, show) \
    FLIPDROP_QUIETLY_ \
    typedef __typeof__(In) flipdrop_##id##_input; \
    typedef __typeof__(Out) flipdrop_##id##_output; \
    static void flipdrop_##id##_draw(flipdrop_source *flipdrop_from, void *flipdrop_in) \
    { \
        draw(flipdrop_from, (flipdrop_##id##_input *)flipdrop_in); \
    } \
    FLIPDROP_LOOP_(flipdrop_##id##_naive, flipdrop_##id##_input, flipdrop_##id##_output, \
                   naive(flipdrop_in, flipdrop_out)) \
    FLIPDROP_LOOP_(flipdrop_##id##_fast, flipdrop_##id##_input, flipdrop_##id##_output, \
                   fast(flipdrop_in, flipdrop_out)) \
    static void flipdrop_##id##_show(flipdrop_view *flipdrop_to, const void *flipdrop_out) \
    { \
        show(flipdrop_to, (const flipdrop_##id##_output *)flipdrop_out); \
    } \
    static const flipdrop_pair flipdrop_##id##_pair = { \
        FLIPDROP_TYPE_(flipdrop_##id##_input), FLIPDROP_FIXED_TYPE_(flipdrop_##id##_output), \
        flipdrop_##id##_draw, flipdrop_##id##_naive, flipdrop_##id##_fast, flipdrop_##id##_show, \
        {0, 0, 0, 0}, false}; \
    FLIPDROP_REGISTER_(id, name, naive_name, fast_name, naive, fast, &flipdrop_##id##_pair, NULL)

/* FLIPDROP_PAIR is a typed pair, with these functions to draw and to show. */

/* The top 16 bits of a kind mark it as one, so that a plain number is refused. The low 48 hold
 * the largest value of FLIPDROP_BELOW. */
#define FLIPDROP_KIND_(number) ((UINT64_C(0xf1d0) + (number)) << 48)
#define FLIPDROP_LARGEST_ ((UINT64_C(1) << 48) - 1)
#define FLIPDROP_IS_KIND_(kind) ((kind) >= FLIPDROP_BOARD && (kind) < FLIPDROP_KIND_(6))

static inline __attribute__((always_inline)) void
flipdrop_draw_arguments_(flipdrop_source *from, const uint64_t *kinds, uint64_t *arguments)
{
    static const char *const names[] = {"argument 1", "argument 2", "argument 3", "argument 4"};
    uint64_t empty = 0, taken = 0;
    for (int i = 0; i < 4 && kinds[i]; i++) {
        if (kinds[i] <= FLIPDROP_OTHER_BOARD)
            arguments[i] = flipdrop_draw_bits(from, names[i]);
        else if (kinds[i] <= FLIPDROP_EMPTY_SQUARE)
            arguments[i] = from->draw(from, names[i], FLIPDROP_SQUARE_, 64);
        else
            arguments[i] =
                from->draw(from, names[i], FLIPDROP_BELOW_, (kinds[i] & FLIPDROP_LARGEST_) + 1);
        if (kinds[i] == FLIPDROP_EMPTY_SQUARE)
            empty |= UINT64_C(1) << arguments[i];
    }
    for (int i = 0; i < 4 && kinds[i]; i++)
        if (kinds[i] <= FLIPDROP_OTHER_BOARD)
            taken |= arguments[i] &= ~(kinds[i] == FLIPDROP_BOARD ? empty : empty | taken);
}

#define FLIPDROP_JOIN_(a, b) FLIPDROP_JOIN_NOW_(a, b)
#define FLIPDROP_JOIN_NOW_(a, b) a##b
#define FLIPDROP_NINTH_(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define FLIPDROP_COUNT_(...) FLIPDROP_NINTH_(__VA_ARGS__, 5, 5, 5, 5, 4, 3, 2, 1, 0)
#define FLIPDROP_FOUR_(a, b, c, d, ...) a, b, c, d
#define FLIPDROP_ARE_KINDS_(a, b, c, d, ...) \
    (FLIPDROP_IS_KIND_(a + 0) && FLIPDROP_IS_KIND_(b) && FLIPDROP_IS_KIND_(c) && \
     FLIPDROP_IS_KIND_(d))

#define FLIPDROP_CALL_1(function, at, type) function(at(type, 0))
#define FLIPDROP_CALL_2(function, at, type) function(at(type, 0), at(type, 1))
#define FLIPDROP_CALL_3(function, at, type) function(at(type, 0), at(type, 1), at(type, 2))
#define FLIPDROP_CALL_4(function, at, type) \
    function(at(type, 0), at(type, 1), at(type, 2), at(type, 3))
#define FLIPDROP_CALL_5(function, at, type) 0
#define FLIPDROP_ARGUMENT_(type, index) FLIPDROP_AS_(type, flipdrop_in->words[index])
#define FLIPDROP_ZERO_(type, index) FLIPDROP_AS_(type, 0)

/* FLIPDROP_PARAMETERS_ defines the type in which a function gets its arguments, and refuses a
 * parameter that is no integer of at most 64 bits, since most of its values would go untested. */
#ifdef __cplusplus
extern "C++" {
#include <type_traits>
/* C++ does not turn a number into an enum by itself, so a function that takes one gets this. */
struct flipdrop_any_number {
    uint64_t value;
    template <class T> operator T() const { return static_cast<T>(value); }
};
struct flipdrop_unfit_number {
    template <class T, class = typename std::enable_if<(sizeof(T) > 8 && !std::is_class<T>::value)
                                                       || std::is_floating_point<T>::value>::type>
    operator T() const;
};
/* A function that can be called with these in one place has an unfit parameter there. */
template <int Unfit, int Index>
typename std::conditional<Unfit == Index, flipdrop_unfit_number, flipdrop_any_number>::type
flipdrop_probe();
}
#define FLIPDROP_AS_(type, number) type{number}
/* No template's parameter is deduced from braces. */
#define FLIPDROP_PROBE_(unfit, index) {flipdrop_probe<unfit, index>()}
#define FLIPDROP_PARAMETERS_(type, count, call, function) \
    _Pragma("GCC diagnostic ignored \"-Wbraced-scalar-init\"") \
    extern "C++" { \
    template <class T> auto type##_for(T) \
        -> decltype((void)(call(function, FLIPDROP_ZERO_, T)), T()); \
    flipdrop_any_number type##_for(...); \
    template <int Unfit> auto type##_unfit(int) \
        -> decltype((void)(call(function, FLIPDROP_PROBE_, Unfit % (count))), std::true_type()); \
    template <int> std::false_type type##_unfit(...); \
    } \
    typedef decltype(type##_for(uint64_t())) type; \
    static_assert(!(decltype(type##_unfit<0>(0))::value || decltype(type##_unfit<1>(0))::value || \
                    decltype(type##_unfit<2>(0))::value || decltype(type##_unfit<3>(0))::value), \
                  "FLIPDROP_PAIR: " #function " must take integers of at most 64 bits");
#else
#define FLIPDROP_AS_(type, number) ((type)(number))
/* C cannot ask for a parameter's type. But only a 128-bit parameter changes this number's sign and
 * nothing else, and only a real one rounds it. The compiler's message shows the macro's name. */
#define FLIPDROP_PAIR_TAKES_INTEGERS_OF_AT_MOST_64_BITS_(type, index) \
    ((type)(((unsigned __int128)1 << 127) + 1))
#define FLIPDROP_PARAMETERS_(type, count, call, function) \
    typedef uint64_t type; \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Woverflow\"") \
    _Pragma("GCC diagnostic ignored \"-Wconstant-conversion\"") \
    _Pragma("GCC diagnostic error \"-Wsign-conversion\"") \
    _Pragma("GCC diagnostic error \"-Wfloat-conversion\"") \
    _Pragma("GCC diagnostic error \"-Wimplicit-const-int-float-conversion\"") \
    __attribute__((unused)) static inline bool type##_are_fit(void) \
    { \
        return call(function, FLIPDROP_PAIR_TAKES_INTEGERS_OF_AT_MOST_64_BITS_, __int128) && \
               call(function, FLIPDROP_PAIR_TAKES_INTEGERS_OF_AT_MOST_64_BITS_, __uint128_t); \
    } \
    _Pragma("GCC diagnostic pop")
#endif

#define FLIPDROP_RESULT_(loop, call, function) \
    __typeof__(call(function, FLIPDROP_ZERO_, loop##_parameters))
/* __builtin_classify_type gives 5 for a pointer, 8 for a real number and 9 for a complex one. */
#define FLIPDROP_FITS_(type) \
    (sizeof(type) <= sizeof(uint64_t) && __builtin_classify_type((type)0) != 5 && \
     __builtin_classify_type((type)0) / 2 != 4)
#define FLIPDROP_IS_UNSIGNED_WORD_(type) (sizeof(type) == sizeof(uint64_t) && (type)-1 > (type)0)

#define FLIPDROP_PLAIN_LOOP_(loop, In, call, function) \
    FLIPDROP_PARAMETERS_(loop##_parameters, sizeof(In) / sizeof(uint64_t), call, function) \
    FLIPDROP_ASSERT_(FLIPDROP_FITS_(FLIPDROP_RESULT_(loop, call, function)), \
                     "FLIPDROP_PAIR: " #function " must return an integer of at most 64 bits"); \
    FLIPDROP_LOOP_(loop, In, uint64_t, \
                   *flipdrop_out = (uint64_t)call(function, FLIPDROP_ARGUMENT_, loop##_parameters))

#define FLIPDROP_PAIR_(id, name, naive_name, fast_name, naive, fast, ...) \
    FLIPDROP_ASSERT_(FLIPDROP_COUNT_(__VA_ARGS__) <= 4, \
                     "FLIPDROP_PAIR(" name "): a function may have at most four arguments"); \
    FLIPDROP_ASSERT_( \
        FLIPDROP_ARE_KINDS_(__VA_ARGS__, FLIPDROP_BOARD, FLIPDROP_BOARD, FLIPDROP_BOARD, 0), \
        "FLIPDROP_PAIR(" name "): each argument must be FLIPDROP_BOARD, FLIPDROP_OTHER_BOARD, " \
        "FLIPDROP_SQUARE, FLIPDROP_EMPTY_SQUARE, or FLIPDROP_BELOW(n) with n from 1 to 2^48"); \
    FLIPDROP_DEFINE_PLAIN_(id, FLIPDROP_JOIN_(FLIPDROP_CALL_, FLIPDROP_COUNT_(__VA_ARGS__)), name, \
                           naive_name, fast_name, naive, fast, __VA_ARGS__)

#define FLIPDROP_DEFINE_PLAIN_(id, call, name, naive_name, fast_name, naive, fast, ...) \
    FLIPDROP_QUIETLY_ \
    typedef struct { uint64_t words[FLIPDROP_COUNT_(__VA_ARGS__)]; } flipdrop_##id##_input; \
    static void flipdrop_##id##_draw(flipdrop_source *flipdrop_from, void *flipdrop_in) \
    { \
        static const uint64_t flipdrop_kinds[] = {__VA_ARGS__, 0}; \
        flipdrop_draw_arguments_(flipdrop_from, flipdrop_kinds, (uint64_t *)flipdrop_in); \
    } \
    FLIPDROP_PLAIN_LOOP_(flipdrop_##id##_naive, flipdrop_##id##_input, call, naive) \
    FLIPDROP_PLAIN_LOOP_(flipdrop_##id##_fast, flipdrop_##id##_input, call, fast) \
    static void flipdrop_##id##_show(flipdrop_view *flipdrop_to, const void *flipdrop_out) \
    { \
        flipdrop_show_number(flipdrop_to, "result", *(const int64_t *)flipdrop_out); \
    } \
    static const flipdrop_pair flipdrop_##id##_pair = { \
        {sizeof(flipdrop_##id##_input), sizeof(uint64_t), NULL, NULL, NULL}, \
        {sizeof(uint64_t), sizeof(uint64_t), NULL, NULL, NULL}, \
        flipdrop_##id##_draw, flipdrop_##id##_naive, flipdrop_##id##_fast, flipdrop_##id##_show, \
        {FLIPDROP_FOUR_(__VA_ARGS__, 0, 0, 0, 0)}, \
        FLIPDROP_IS_UNSIGNED_WORD_(FLIPDROP_RESULT_(flipdrop_##id##_naive, call, naive))}; \
    FLIPDROP_REGISTER_(id, name, naive_name, fast_name, naive, fast, &flipdrop_##id##_pair, NULL)

/* NOLINTEND(bugprone-macro-parentheses) */
#pragma GCC diagnostic pop
/* clang-format on */

#endif

/* The first, second, ... n-th allocation of each public call fails, once and then for good. The
 * call must return 1 with a message or give the right answer, and must keep no memory. The linker
 * sends the library's allocations through the wrappers here: see tests/CMakeLists.txt. */
#include <gmp.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "gamecensus/chess.h"
#include "gamecensus/walk.h"
#include "gamecensus/wythoff.h"
#include "testing.h"

/* The allocations of this thread numbered from `first` to `last` fail. */
static _Thread_local struct {
    long first, last, made, held;
} faults;

static bool refused(void)
{
    faults.made++;
    return faults.first <= faults.made && faults.made <= faults.last;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);
void *__real_mmap(void *at, size_t size, int access, int flags, int file, off_t offset);
void *__wrap_mmap(void *at, size_t size, int access, int flags, int file, off_t offset);
int __real_munmap(void *at, size_t size), __wrap_munmap(void *at, size_t size);

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    if (refused())
        return NULL;
    faults.held++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    if (refused())
        return NULL;
    faults.held += !memory;
    return __real_realloc(memory, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    if (refused())
        return NULL;
    faults.held++;
    return __real_aligned_alloc(alignment, size);
}

void __wrap_free(void *memory)
{
    faults.held -= memory != NULL;
    __real_free(memory);
}

void *__wrap_mmap(void *at, size_t size, int access, int flags, int file, off_t offset)
{
    if (refused())
        return MAP_FAILED;
    faults.held++;
    return __real_mmap(at, size, access, flags, file, offset);
}

int __wrap_munmap(void *at, size_t size)
{
    faults.held--;
    return __real_munmap(at, size);
}
// NOLINTEND(bugprone-reserved-identifier)

enum { TEXT_SIZE = 256 };

typedef struct PublicCall {
    /* Writes its answer, or else its message, to `text`. */
    int (*make)(const struct PublicCall *call, char *text);
    const char *first, *second;
    gamecensus_wythoff_rules rules;
} PublicCall;

static int call_perft(const PublicCall *call, char *text)
{
    return gamecensus_perft(call->first, 3, 1 << 20, text, text, TEXT_SIZE);
}

static int call_mirror(const PublicCall *call, char *text)
{
    char mates[GAMECENSUS_COUNT_SIZE];
    return gamecensus_mirror(call->first, 3, 1 << 20, text, mates, text, TEXT_SIZE);
}

static int call_walk(const PublicCall *call, char *text)
{
    gamecensus_walk_end end;
    int status = gamecensus_walk(call->first, 1, 100, 1, 20000, NULL, &end, text, TEXT_SIZE);
    if (!status)
        snprintf(text, TEXT_SIZE, "%" PRId64 " %" PRId64, end.terms, end.last);
    return status;
}

static int call_solve(const PublicCall *call, char *text)
{
    int64_t count;
    int status = gamecensus_wythoff_solve(&call->rules, 300, NULL, NULL, &count, text, TEXT_SIZE);
    if (!status)
        snprintf(text, TEXT_SIZE, "%" PRId64, count);
    return status;
}

static int call_query(const PublicCall *call, char *text)
{
    int wins;
    char *x, *y;
    int status = gamecensus_wythoff_query(&call->rules, call->first, call->second, &wins, &x, &y,
                                          text, TEXT_SIZE);
    assert_true(status ? !wins && !x && !y : wins && x && y);
    if (!status)
        snprintf(text, TEXT_SIZE, "%.100s %.100s", x, y);
    free(x);
    free(y);
    return status;
}

static const PublicCall calls[] = {
    {call_perft, .first = "startpos"},
    {call_mirror, .first = "startpos"},
    {call_walk, .first = "spiral"},
    {call_walk, .first = " Diamond "},
    {call_solve, .rules = {"st", "misère", .s = 1, .t = 1}},
    {call_solve, .rules = {"odd-even-nim", .s = 2, .t = 30}},
    {call_solve, .rules = {"custom", NULL, 2, 3, 0, "1or2mod5", "odd", "restricted"}},
    {call_query, "1_000e27", "1300e27", {"st", .s = 1, .t = 1}},
    {call_query, "1e60", "3e60", {"modular", "misere", .s = 2, .t = 7, .k = 3}},
    {call_query, "1e40000", "3e40000", {"odd-even-nim", .s = 2, .t = 3}},
    {call_query, "100", "201", {"custom", NULL, 2, 3, 0, "1or2mod5", "any", "free"}},
};

/* Returns the number of allocations that the call asked for. */
static long make_with_faults(const PublicCall *call, long first, long last, const char *right)
{
    char text[TEXT_SIZE] = "";
    faults.first = first;
    faults.last = last;
    faults.made = faults.held = 0;
    int status = call->make(call, text);
    faults.last = 0;
    if (faults.held || (status ? status != 1 || !*text : strcmp(text, right) != 0))
        fail_msg("call %td, refused from allocation %ld to %ld, returns %d, keeps %ld: %s",
                 call - calls, first, last, status, faults.held, text);
    return faults.made;
}

static void test_each_allocation_fails(void **state)
{
    (void)state;
    long total = 0;
    for (const PublicCall *call = calls; call < calls + LENGTH_OF(calls); call++) {
        char right[TEXT_SIZE];
        assert_int_equal(call->make(call, right), 0);
        long count = make_with_faults(call, 0, 0, right);
        assert_true(count > 0);
        for (long n = 1; n <= count; n++) {
            make_with_faults(call, n, n, right);
            make_with_faults(call, n, LONG_MAX, right);
        }
        total += 2 * count;
    }
    print_message("%ld faults survived\n", total);
}

static void test_bad_arguments_with_no_memory(void **state)
{
    (void)state;
    char text[TEXT_SIZE];
    faults.first = 0;
    faults.last = LONG_MAX;
    int64_t label = gamecensus_walk_label("spiral", 0, 0);
    int statuses[] = {call_perft(&(PublicCall){.first = "8/8 w"}, text),
                      call_walk(&(PublicCall){.first = "spirl"}, text),
                      call_solve(&(PublicCall){.rules = {.game = "modulo"}}, text),
                      call_solve(&(PublicCall){.rules = {"rule", .s = 1, .t = 1}}, text),
                      call_query(&(PublicCall){NULL, "1", "2x", {.s = 1, .t = 1}}, text)};
    faults.last = 0;
    assert_int_equal(label, 1);
    for (size_t i = 0; i < LENGTH_OF(statuses); i++)
        assert_in_range(statuses[i], 1, 2);
}

static _Thread_local long own_allocations;

static void *own_allocate(size_t size)
{
    own_allocations++;
    return malloc(size);
}

static void *query_often(void *allocations)
{
    char text[TEXT_SIZE];
    for (int i = 0; i < 50; i++)
        call_query(&(PublicCall){NULL, "1e300", "1e300", {.s = 1, .t = 1}}, text);
    *(long *)allocations = own_allocations;
    return NULL;
}

/* A program that uses GMP itself keeps its allocation functions, even during others' queries. */
static void test_gmp_is_shared(void **state)
{
    (void)state;
    enum { THREADS = 2, NUMBERS = 200000 };
    mp_set_memory_functions(own_allocate, NULL, NULL);
    pthread_t threads[THREADS];
    long allocations[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, query_often, &allocations[i]);
    for (int i = 0; i < NUMBERS; i++) {
        mpz_t number;
        mpz_init_set_ui(number, 1);
        mpz_clear(number);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(allocations[i], 0);
    }
    assert_int_equal(own_allocations, NUMBERS);
    void *(*allocate)(size_t);
    mp_get_memory_functions(&allocate, NULL, NULL);
    assert_true(allocate == own_allocate);
    mp_set_memory_functions(NULL, NULL, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_allocation_fails),
        cmocka_unit_test(test_bad_arguments_with_no_memory),
        cmocka_unit_test(test_gmp_is_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

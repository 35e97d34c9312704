/* A walk that is saved and loaded again goes on as if it had never paused. */
#include "walk_testing.h"

#include <string.h>

#include "job/job.h"

/* A saver in memory, which stops the unit at each save. */
typedef struct {
    Saver saver;
    char *bytes;
    size_t capacity, written, read;
    long commits;
} MemorySaver;

static bool read_bytes(Saver *saver, void *bytes, size_t size, Error *error)
{
    (void)error;
    MemorySaver *memory = (MemorySaver *)saver;
    memcpy(bytes, memory->bytes + memory->read, size);
    memory->read += size;
    assert_true(memory->read <= memory->written);
    return true;
}

static bool write_bytes(Saver *saver, const void *bytes, size_t size, Error *error)
{
    (void)error;
    MemorySaver *memory = (MemorySaver *)saver;
    if (memory->read) {
        assert_int_equal(memory->read, memory->written);
        memory->read = memory->written = 0;
    }
    if (memory->written + size > memory->capacity) {
        memory->capacity = 2 * (memory->written + size);
        memory->bytes = alloc_resize(memory->bytes, memory->capacity, 1);
    }
    memcpy(memory->bytes + memory->written, bytes, size);
    memory->written += size;
    return true;
}

static bool commit_and_stop(Saver *saver, Error *error)
{
    ((MemorySaver *)saver)->commits++;
    saver->resumes = true;
    saver->due = false;
    return error_set(error, STATUS_STOPPED, "stopped");
}

/* Hashes each table's rows, and asks for a save whenever any come. */
typedef struct {
    RowSink sink;
    const Table *tables;
    Random hashes[SCHEME_MAX_TABLES];
    Saver *saver;
} HashingSink;

static bool hash_rows(RowSink *base, size_t table, const void *rows, size_t count, Error *error)
{
    (void)error;
    HashingSink *sink = (HashingSink *)base;
    for (size_t i = 0; i < count * sink->tables[table].row_size / sizeof(uint64_t); i++)
        sink->hashes[table].state = random_next(&sink->hashes[table]) ^ ((const uint64_t *)rows)[i];
    if (sink->saver)
        sink->saver->due = true;
    return true;
}

static void a_unit_resumes_in_any_configuration_and_trail(void **state)
{
    (void)state;
    Error error;
    Job *job = job_new(kind_find("walk", &error));
    const char *const keys[][2] = {{"leaper", "knight,gnu"},
                                   {"start", "1+1+7,4+2+9"},
                                   {"allow", "dx != last_dx"},
                                   {"max-terms", "9000"},
                                   {"paths", "true"}};
    for (size_t i = 0; i < LENGTH_OF(keys); i++)
        assert_true(job_set(job, keys[i][0], keys[i][1], NULL, &error));
    assert_true(job_prepare(job, &error));
    const Scheme *scheme = job_kind(job)->schemes[0];
    MemorySaver memory = {
        .saver = {.read = read_bytes, .write = write_bytes, .commit = commit_and_stop}};
    HashingSink whole = {{hash_rows}, .tables = scheme->tables}, resumed = whole;
    Task task = {job_setup(job), &(Unit){.words = {0, 4}}, .memory = ample.memory,
                 .rows = &whole.sink};
    assert_true(scheme->compute(&task, &error));

    task.rows = &resumed.sink;
    task.saver = resumed.saver = &memory.saver;
    while (!scheme->compute(&task, &error))
        assert_int_equal(error.status, STATUS_STOPPED);
    assert_true(memory.commits > 10);
    assert_memory_equal(whole.hashes, resumed.hashes, sizeof whole.hashes);
    free(memory.bytes);
    job_free(job);
}

/* The walker alone, stopped at each of its pauses but the first. */
typedef struct {
    Random hash; /* first, for hash_term */
    MemorySaver memory;
    int pauses;
} Interrupter;

typedef struct {
    WordChannel channel;
    MemorySaver *memory;
    bool reads;
} MemoryChannel;

static bool carry_words(WordChannel *base, uint64_t *words, size_t count, Error *error)
{
    MemoryChannel *channel = (MemoryChannel *)base;
    Saver *saver = &channel->memory->saver;
    return channel->reads ? read_bytes(saver, words, 8 * count, error)
                          : write_bytes(saver, words, 8 * count, error);
}

static bool save_and_stop(void *context, PausedWalk *walk, Error *error)
{
    Interrupter *interrupter = context;
    MemoryChannel to = {{carry_words}, &interrupter->memory, false};
    return interrupter->pauses++ % 2 == 0 ||
           (walk->save(walk, &to.channel, error) && commit_and_stop(&to.memory->saver, error));
}

/* Returns the bytes of the last state. */
static size_t assert_resumes(const WalkRules *rules, bool observed)
{
    Interrupter interrupter = {0};
    Random hash = {0};
    WalkResult whole, resumed;
    Error error;
    WalkMeans means = {ample.memory, observed ? hash_term : NULL, .context = &hash};
    assert_true(walk_fast(rules, &means, &whole, &error));
    means.pause = save_and_stop;
    means.context = &interrupter;
    MemoryChannel from = {{carry_words}, &interrupter.memory, true};
    while (!walk_fast(rules, &means, &resumed, &error)) {
        assert_int_equal(error.status, STATUS_STOPPED);
        means.resume = &from.channel;
    }
    assert_same_result(rules, &resumed, &whole);
    assert_int_equal(interrupter.hash.state, hash.state);
    free(interrupter.memory.bytes);
    return interrupter.memory.written;
}

static void random_walks_resume(void **state)
{
    (void)state;
    Random random = {5};
    long saved = 0, rounds = 150 * testing_effort();
    for (long round = 0; round < rounds; round++) {
        bool long_walk = round % 5 == 0;
        WalkRules rules = long_walk ? random_short_leaper(&random) : random_rules(&random);
        RandomExpressions expressions = {0};
        if (long_walk)
            rules.max_terms = 300000;
        else
            add_random_expressions(&random, &rules, &expressions);
        rules.max_terms = long_walk ? rules.max_terms : rules.piece_count + rules.max_terms / 8;
        saved += assert_resumes(&rules, !long_walk) > 0;
        free_random_expressions(&expressions);
    }
    assert_true(saved > rounds / 2);
}

/* Saving frees the filled tiles, whose squares must still count as visited. */
static void filled_tiles_are_left_out_and_still_count(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_SPIRAL, 0, 1);
    rules.max_terms = 4000000;
    assert_in_range(assert_resumes(&rules, false), 1, rules.max_terms / 8 / 4);

    Expressions prefer = rule("min(neighbours, 2) if n % 7 == 0 else 0");
    rules.prefer = &prefer;
    for (rules.visits = 1; rules.visits <= 3; rules.visits += 2) {
        rules.leaper = (Leaper){2, {{1, 1}, {rules.visits == 1, 2}}};
        rules.max_terms = 40000 * rules.visits;
        assert_true(assert_resumes(&rules, true) > 0);
    }
    expressions_free(&prefer);
}

/* This walk runs off along an edge, and leaves thousands of tiles unfilled. */
static void a_large_state_is_loaded(void **state)
{
    (void)state;
    WalkRules rules = leaper(BOARD_DIAGONAL, 1, 3);
    rules.max_terms = 500000;
    assert_true(assert_resumes(&rules, false) > 1000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_unit_resumes_in_any_configuration_and_trail),
        cmocka_unit_test(random_walks_resume),
        cmocka_unit_test(filled_tiles_are_left_out_and_still_count),
        cmocka_unit_test(a_large_state_is_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

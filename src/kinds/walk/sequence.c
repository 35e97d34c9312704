/* A walk as a sequence: which tables it fills, what indexes them, and how to reach an index. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "kinds/walk/setup.h"

/* A summary column that can index a sequence, and the part of a key that it shows. */
typedef struct {
    const char *column, *key;
    char separator;
    size_t part;
} NumericColumn;

static const NumericColumn numeric_columns[] = {
    {"leaper_m", "leaper", ':', 0}, {"leaper_n", "leaper", ':', 1}, {"pieces", "pieces", ',', 0},
    {"start", "start", '+', 0},     {"visits", "visits", ',', 0},   {"p", "p", ',', 0},
};

static int64_t most_pieces(const WalkSetup *setup)
{
    int64_t most = 1;
    for (size_t i = 0; i < setup->pieces.item_count; i++)
        if (setup->pieces.items[i].parts[0].last > most)
            most = setup->pieces.items[i].parts[0].last;
    return most;
}

static bool has_compound(const Tuples *leapers)
{
    return leapers->most_parts > 2;
}

bool walk_keeps_table(const Setup *setup, const char *table, Error *error)
{
    const WalkSetup *walk = setup;
    bool trails = !strcmp(table, "trails");
    if (trails && most_pieces(walk) == 1)
        return error_set(error, STATUS_USAGE,
                         "the table 'trails' needs 'pieces' of 2 or more; one piece's squares are "
                         "in the table 'path'");
    if ((trails || !strcmp(table, "path") || !strcmp(table, "unvisited")) && !walk->paths)
        return error_set(error, STATUS_USAGE,
                         "the table '%s' is not kept by this job; run it with 'paths' true", table);
    return true;
}

const char *walk_swept_column(const Setup *setup)
{
    const WalkSetup *walk = setup;
    bool compound = has_compound(&walk->leapers);
    const struct {
        bool swept;
        const char *column;
    } axes[] = {
        {walk->boards.length > 1, "board"},
        {compound && walk->leapers.length > 1, "leaper"},
        {!compound && walk->leapers.first_swept, "leaper_m"},
        {!compound && walk->leapers.rest_swept, "leaper_n"},
        {walk->pieces.first_swept, "pieces"},
        {walk->starts.first_swept, "start"},
        {walk->starts.rest_swept, NULL},
        {walk->stops.length > 1, "stop"},
        {walk->chooses.length > 1, "choose"},
        {walk->visits.first_swept, "visits"},
        {walk->ps.first_swept, "p"},
    };
    const char *column = NULL;
    int swept = 0;
    for (size_t i = 0; i < LENGTH_OF(axes); i++)
        if (axes[i].swept) {
            column = axes[i].column;
            swept++;
        }
    return swept == 1 ? column : NULL;
}

/* A piece makes its term n in round n - 1, when each of the p pieces has made at most n terms. */
static char *terms_to_reach(const WalkSetup *setup, bool own_path, int64_t last)
{
    int64_t pieces = own_path ? most_pieces(setup) : 1, starts = (int64_t)setup->starts.most_parts;
    int64_t terms = last > WALK_MAX_TERMS / pieces ? WALK_MAX_TERMS : last < 1 ? 1 : last * pieces;
    return alloc_printf("%" PRId64, terms > starts ? terms : starts);
}

static bool sweep_to_reach(const Job *job, const char *index, int64_t last, const char **key,
                           char **value, Error *error)
{
    for (size_t i = 0; index && i < LENGTH_OF(numeric_columns); i++) {
        const NumericColumn *column = &numeric_columns[i];
        if (strcmp(column->column, index) != 0)
            continue;
        Tuples tuples = tuples_of(job, column->key);
        if (!strcmp(column->key, "leaper") && has_compound(&tuples)) {
            tuples_free(&tuples);
            return error_set(error, STATUS_USAGE, "a compound leaper has no '%s' to reach", index);
        }
        *key = column->key;
        *value = tuples_ending_at(&tuples, column->separator, column->part, last);
        tuples_free(&tuples);
        return *value ||
               error_set(error, STATUS_USAGE, "'%s' is %.80s, which begins after %" PRId64, *key,
                         job_text(job, *key), last);
    }
    return error_set(error, STATUS_USAGE,
                     "a walk has no index to reach here; print the table 'path', or sweep one of "
                     "'leaper', 'pieces', 'start', 'visits' and 'p'");
}

bool walk_reach(const Job *job, const char *table, const char *index, int64_t last,
                const char **key, char **value, Error *error)
{
    Job *copy = job_copy(job);
    WalkSetup *setup = walk_prepare(copy, error);
    job_free(copy);
    if (!setup)
        return false;
    bool trails = table && !strcmp(table, "trails"), path = table && !strcmp(table, "path");
    bool ok = true;
    if ((path || trails) && (!index || !strcmp(index, "n"))) {
        *key = "max-terms";
        *value = terms_to_reach(setup, trails, last);
    } else if (table && !strcmp(table, "unvisited") && (!index || !strcmp(index, "n"))) {
        *key = "max-terms"; /* which stays, since any row needs the whole walk */
        *value = alloc_printf("%" PRId64, setup->max_terms);
    } else {
        ok = sweep_to_reach(job, index ? index : walk_swept_column(setup), last, key, value, error);
    }
    walk_free_setup(setup);
    return ok;
}

/* The rows that two results share.
 *
 * A row is identified by its table's coordinates and, in a sweep,
 * by its configuration's parameters: never by `config`, which each job numbers in its own way.
 * Within a configuration both tables are sorted by those columns, so they are merged as streams. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/load.h"
#include "cli/output/against.h"
#include "cli/output/match.h"
#include "cli/output/printer.h"
#include "job/stored.h"
#include "job/sweep.h"

enum { MOST_COLUMNS = 32 };

typedef struct {
    const Job *job;
    const StoredJob *stored;
    const Table *table;
    const Column *config, *cut;
    const Column *columns[MOST_COLUMNS]; /* those compared; the identifying ones first */
    Reader reader;
    /* For a table of points, in the current configuration: the largest coordinate so far, and of
     * the points that the other side lacks, the one whose largest coordinate is least. */
    int64_t extent, lone_extent;
    char lone[128];
} Side;

typedef struct {
    Side sides[2];
    bool same_job;
    const Table *table; /* the kind's */
    size_t column_count, identifying;
    int64_t config; /* the first side's */
    uint64_t shared;
} Merge;

/* `key` may be NULL. */
static bool jobs_agree_on(const Merge *merge, const char *key)
{
    if (!key)
        return true;
    const char *mine = job_text(merge->sides[0].job, key);
    const char *theirs = job_text(merge->sides[1].job, key);
    return mine && theirs ? !strcmp(mine, theirs) : mine == theirs;
}

static bool have_same_rules(const Merge *merge)
{
    const Kind *kind = job_kind(merge->sides[0].job);
    bool same = kind == job_kind(merge->sides[1].job);
    for (size_t i = 0; same && i < kind->key_count; i++)
        same = !kind->keys[i].states_rule || jobs_agree_on(merge, kind->keys[i].name);
    return same;
}

/* Picks the columns that both files have. The coordinates are the first of them. */
static void choose_columns(Merge *merge)
{
    const Table *table = merge->table;
    merge->column_count = merge->identifying = 0;
    for (size_t i = 0; i < table->column_count && i < MOST_COLUMNS; i++) {
        const Column *column = &table->columns[i];
        const Column *mine = column_named(merge->sides[0].table, column->name);
        const Column *theirs = column_named(merge->sides[1].table, column->name);
        if (column->role == IS_CONFIG || !mine || !theirs || mine->type != theirs->type ||
            !jobs_agree_on(merge, table->depends_on) || !jobs_agree_on(merge, column->depends_on))
            continue;
        merge->sides[0].columns[merge->column_count] = mine;
        merge->sides[1].columns[merge->column_count++] = theirs;
        merge->identifying += column->role == IS_COORDINATE;
    }
}

static const char *cell_text(const Side *side, size_t i, char digits[INTEGER_TEXT_SIZE])
{
    return row_text(side->reader.row, side->columns[i], digits);
}

static int compare_cells(const Merge *merge, size_t i)
{
    const Side *a = &merge->sides[0], *b = &merge->sides[1];
    if (a->columns[i]->type != COLUMN_INTEGER)
        return strcmp(a->reader.row + a->columns[i]->offset, b->reader.row + b->columns[i]->offset);
    int64_t mine = row_integer(a->reader.row, a->columns[i]);
    int64_t theirs = row_integer(b->reader.row, b->columns[i]);
    return (mine > theirs) - (mine < theirs);
}

/* "positions, config 3, x 1, y 2" */
static void name_row(const Merge *merge, const Side *side, char *name, size_t size)
{
    char digits[INTEGER_TEXT_SIZE];
    snprintf(name, size, "%s%s%s", merge->table->name, side->config ? ", config " : "",
             side->config ? integer_text(merge->config, digits) : "");
    for (size_t i = 0; i < merge->identifying; i++) {
        size_t used = strlen(name);
        snprintf(name + used, size - used, ", %s = %s", side->columns[i]->name,
                 cell_text(side, i, digits));
    }
}

static bool is_cut(const Merge *merge, const Side *side)
{
    return side->cut && !strcmp(side->reader.row + side->cut->offset, merge->table->cut_word);
}

static int64_t length_of(const Merge *merge, const Side *side)
{
    return row_integer(side->reader.row, column_named(side->table, merge->table->value_column));
}

/* A row that a limit cut short tells how things stood at its length. So it must equal one that was
 * cut at the same length, and cannot be longer than one that ended. */
static bool are_comparable(const Merge *merge)
{
    const Side *a = &merge->sides[0], *b = &merge->sides[1];
    if (merge->same_job || (!is_cut(merge, a) && !is_cut(merge, b)))
        return true;
    int64_t excess = length_of(merge, a) - length_of(merge, b);
    return is_cut(merge, a) == is_cut(merge, b) ? !excess
           : is_cut(merge, a)                   ? excess > 0
                                                : excess < 0;
}

static bool compare_values(Merge *merge, Error *error)
{
    const Side *a = &merge->sides[0], *b = &merge->sides[1];
    if (!are_comparable(merge))
        return true;
    for (size_t i = merge->identifying; i < merge->column_count; i++)
        if (compare_cells(merge, i)) {
            char name[128], mine[INTEGER_TEXT_SIZE], theirs[INTEGER_TEXT_SIZE];
            name_row(merge, a, name, sizeof name);
            return error_set(error, STATUS_MISMATCH, "mismatch in %s: %s is %s in %s, but %s in %s",
                             name, a->columns[i]->name, cell_text(a, i, mine), a->stored->path,
                             cell_text(b, i, theirs), b->stored->path);
        }
    merge->shared++;
    return true;
}

/* A table of nothing but coordinates lists the points of a set within some square. No value can
 * differ there; instead a point is missing. The two squares may differ in size, but each reaches at
 * least as far as its own points, so a point within that reach must be in both. */
static void note_point(const Merge *merge, Side *side, bool lone)
{
    int64_t extent = 0;
    for (size_t i = 0; i < merge->column_count; i++) {
        int64_t coordinate = row_integer(side->reader.row, side->columns[i]);
        extent = coordinate > extent ? coordinate : extent;
    }
    side->extent = extent > side->extent ? extent : side->extent;
    if (lone && extent < side->lone_extent) {
        side->lone_extent = extent;
        name_row(merge, side, side->lone, sizeof side->lone);
    }
}

static bool has_row(const Side *side, int64_t config)
{
    return side->reader.row &&
           (!side->config || row_integer(side->reader.row, side->config) == config);
}

/* Takes the next row of the side that is behind, or of both. */
static bool merge_step(Merge *merge, bool has_mine, bool has_theirs, Error *error)
{
    int order = has_theirs - has_mine;
    for (size_t i = 0; !order && i < merge->identifying; i++)
        order = compare_cells(merge, i);
    if (!order && !compare_values(merge, error))
        return false;
    for (int s = 0; s < 2; s++) {
        if (s ? order < 0 : order > 0)
            continue;
        if (merge->identifying == merge->column_count)
            note_point(merge, &merge->sides[s], order != 0);
        if (!reader_next(&merge->sides[s].reader, error))
            return false;
    }
    return true;
}

static bool merge_configuration(Merge *merge, const int64_t configs[2], Error *error)
{
    Side *sides = merge->sides;
    merge->config = configs[0];
    for (int s = 0; s < 2; s++) {
        sides[s].extent = -1;
        sides[s].lone_extent = INT64_MAX;
        if (sides[s].config && !reader_seek(&sides[s].reader, sides[s].config, configs[s], error))
            return false;
    }
    while (has_row(&sides[0], configs[0]) || has_row(&sides[1], configs[1]))
        if (!merge_step(merge, has_row(&sides[0], configs[0]), has_row(&sides[1], configs[1]),
                        error))
            return false;
    for (int s = 0; s < 2; s++)
        if (sides[s].lone_extent <= sides[!s].extent)
            return error_set(error, STATUS_MISMATCH,
                             "mismatch in %s: that row is in %s, but not in %s", sides[s].lone,
                             sides[s].stored->path, sides[!s].stored->path);
    return true;
}

/* Readers only move forward, so one pass takes those matches that rise on both sides, and moves the
 * others to the front for the next. Sweeps that list their values in one order need one pass. */
static bool merge_pass(Merge *merge, Match *matches, size_t *count, Error *error)
{
    Side *sides = merge->sides;
    sides[0].reader = sides[1].reader = (Reader){0};
    bool good = true;
    for (int s = 0; good && s < 2; s++)
        good = reader_open(&sides[s].reader, &(RowSource){.stored = sides[s].stored},
                           sides[s].table, error);
    size_t left = 0;
    int64_t reached = -1;
    for (size_t i = 0; good && i < *count; i++) {
        if (matches[i].configs[1] <= reached) {
            matches[left++] = matches[i];
            continue;
        }
        reached = matches[i].configs[1];
        good = merge_configuration(merge, matches[i].configs, error);
    }
    *count = left;
    reader_close(&sides[0].reader);
    reader_close(&sides[1].reader);
    return good;
}

static bool merge_table(Merge *merge, const Matches *matches, Error *error)
{
    const Table *table = merge->table;
    for (Side *side = merge->sides; side < merge->sides + 2; side++) {
        const Header *header = &side->stored->header;
        side->table = table_named(header->tables, header->table_count, table->name);
        if (!side->table || !stored_row_count(side->stored, (size_t)(side->table - header->tables)))
            return true;
        side->config = column_named(side->table, SWEEP_CONFIG);
        side->cut = table->cut_column ? column_named(side->table, table->cut_column) : NULL;
    }
    choose_columns(merge);
    /* Counts and numberings belong to one size of square, and coordinates to any. */
    if (!merge->column_count || (matches->extents_differ && merge->identifying < 2))
        return true;
    size_t count = matches->count;
    Match *left = memcpy(alloc_zeroed(count, sizeof *left), matches->items, count * sizeof *left);
    bool good = true;
    while (good && count)
        good = merge_pass(merge, left, &count, error);
    free(left);
    return good;
}

static bool merge_tables(Merge *merge, Error *error)
{
    const Side *sides = merge->sides;
    const Kind *kind = job_kind(sides[0].job);
    Matches matches;
    bool good = match_configurations(kind, sides[0].stored, sides[1].stored, &matches, error);
    const Header *header = &sides[0].stored->header;
    for (size_t i = 0; good && matches.count && i < header->table_count; i++) {
        merge->table = kind_table(kind, header->tables[i].name);
        good = !merge->table || merge_table(merge, &matches, error);
    }
    free(matches.items);
    return good;
}

static bool compare(Merge *merge, Error *error)
{
    const Side *sides = merge->sides;
    Error difference;
    merge->same_job = job_same(sides[0].job, sides[1].job, &difference);
    bool good = !have_same_rules(merge) || merge_tables(merge, error);
    if (good && merge->shared) {
        printf("%s agrees with %s on all that they share: %" PRIu64 " rows\n",
               sides[0].stored->path, sides[1].stored->path, merge->shared);
        return true;
    }
    if (good)
        error_format(error, STATUS_USAGE, "%s shares no row with %s", sides[0].stored->path,
                     sides[1].stored->path);
    if (error->status != STATUS_FAILED && !merge->same_job)
        error_format(error, error->status, "%s (their jobs differ: %s)", error->message,
                     difference.message);
    return false;
}

bool against_result(const Job *job, const StoredJob *stored, const char *path, Error *error)
{
    StoredJob *other = stored_open(path, READ_FILE, cli_notice, error);
    if (!other)
        return false;
    Job *other_job = NULL;
    if (other->state == STATE_COMPLETE)
        other_job = load_stored(other, error);
    else
        error_format(error, STATUS_USAGE, "%s is not complete: its state is %s", path,
                     state_name(other->state));
    Merge merge = {.sides = {{.job = job, .stored = stored}, {.job = other_job, .stored = other}}};
    bool agrees = other_job && compare(&merge, error);
    job_free(other_job);
    stored_close(other);
    return agrees;
}

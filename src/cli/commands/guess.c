/* gamecensus guess: conjectured formulas for each configuration of a two-heap result. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "cli/load.h"
#include "cli/output/output.h"
#include "cli/output/reader.h"
#include "games/wythoff/conjecture/conjecture.h"
#include "kinds/wythoff/setup.h"

typedef struct {
    int64_t config;
    Conjecture conjecture; /* with no family where there is none */
} Proposal;

typedef struct {
    Proposal *items;
    size_t count;
} Proposals;

/* Doubles an array whenever its count comes to a power of two. */
static void *with_room(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : alloc_resize(array, 2 * count + 1, size);
}

static void propose(Proposals *proposals, int64_t config, Conjecture conjecture)
{
    proposals->items = with_room(proposals->items, proposals->count, sizeof(Proposal));
    proposals->items[proposals->count++] = (Proposal){config, conjecture};
}

static bool guess_positions(Reader *reader, int64_t config, WythoffSquare kept,
                            Proposals *proposals, Error *error)
{
    Heaps *points = NULL;
    size_t count = 0;
    bool ok = true;
    for (const PositionRow *row; ok && (row = (const void *)reader->row) && row->config == config;
         ok = reader_next(reader, error)) {
        points = with_room(points, count, sizeof *points);
        points[count++] = (Heaps){(int32_t)row->x, (int32_t)row->y};
    }
    Conjecture found[MAX_CONJECTURES] = {0};
    size_t found_count =
        ok && count
            ? conjecture_positions(&(PositionSet){points, count, kept.height, kept.size}, found)
            : 0;
    for (size_t i = 0; i == 0 || i < found_count; i++)
        propose(proposals, config, found_count ? found[i] : (Conjecture){0});
    free(points);
    return ok;
}

static bool guess_periods(Reader *reader, int64_t config, int64_t size, Proposals *proposals,
                          Error *error)
{
    int32_t *values = alloc_zeroed((size_t)size, sizeof *values);
    bool ok = true;
    for (const GrundyRow *row; ok && (row = (const void *)reader->row) && row->config == config;
         ok = reader_next(reader, error)) {
        if (row->y >= 0 && row->y < size)
            values[row->y] = (int32_t)row->value;
        Conjecture period;
        if (row->y == size - 1 && conjecture_period(row->x, values, (size_t)size, &period))
            propose(proposals, config, period);
    }
    free(values);
    return ok;
}

static bool open_table(Reader *reader, const StoredJob *stored, size_t number, Error *error)
{
    const Table *ours = &wythoff_tables[number];
    const Table *table = table_named(stored->header.tables, stored->header.table_count, ours->name);
    if (!table || !table_extends(table, ours))
        return error_set(error, STATUS_FAILED, "%s lacks a proper table '%s'", stored->path,
                         ours->name);
    return reader_open(reader, &(RowSource){.stored = stored}, table, error);
}

static bool guess_all(const StoredJob *stored, const WythoffSetup *setup, Proposals *proposals,
                      Error *error)
{
    if (!setup->keep)
        return error_set(error, STATUS_USAGE,
                         "%s has kept no positions to guess from; run its job with 'keep' all",
                         stored->path);
    Reader positions = {0}, values = {0};
    bool ok = open_table(&positions, stored, WYTHOFF_POSITIONS, error) &&
              open_table(&values, stored, WYTHOFF_GRUNDY, error);
    for (int64_t number = 0; ok && number < setup->sweep.config_count; number++) {
        WythoffConfig config = wythoff_config_at(setup, number);
        ok = guess_positions(&positions, number, wythoff_square_of(&config, config.kept_size),
                             proposals, error) &&
             guess_periods(&values, number, config.grundy_size, proposals, error);
    }
    reader_close(&positions);
    reader_close(&values);
    return ok;
}

/* The formula lies last in a row, where it can be as wide as the longest needs. */
typedef struct {
    int64_t config, tested;
    char family[16], verdict[8], formula[8];
} GuessRow;

static bool print_proposals(const Arguments *arguments, const StoredJob *stored,
                            const Proposals *proposals, Error *error)
{
    size_t longest = 0;
    for (const Proposal *at = proposals->items; at < proposals->items + proposals->count; at++)
        if (at->conjecture.family && strlen(at->conjecture.formula) > longest)
            longest = strlen(at->conjecture.formula);
    size_t width = longest / 8 * 8 + 8, row_size = offsetof(GuessRow, formula) + width;
    const Column columns[] = {
        COLUMN_OF(GuessRow, config, COLUMN_INTEGER, .role = IS_CONFIG),
        COLUMN_OF(GuessRow, family, COLUMN_TEXT),
        {.name = "formula",
         .type = COLUMN_TEXT,
         .offset = offsetof(GuessRow, formula),
         .size = width},
        COLUMN_OF(GuessRow, tested, COLUMN_INTEGER),
        COLUMN_OF(GuessRow, verdict, COLUMN_TEXT),
    };
    char *rows = alloc_zeroed(proposals->count, row_size);
    for (size_t i = 0; i < proposals->count; i++) {
        const Conjecture *found = &proposals->items[i].conjecture;
        GuessRow row = {proposals->items[i].config, found->tested, .verdict = "none"};
        if (found->family) {
            snprintf(row.family, sizeof row.family, "%s", found->family);
            snprintf(row.verdict, sizeof row.verdict, "holds");
            snprintf(rows + i * row_size + offsetof(GuessRow, formula), width, "%s",
                     found->formula);
        }
        memcpy(rows + i * row_size, &row, offsetof(GuessRow, formula));
    }
    Table table = {"conjectures", columns, LENGTH_OF(columns), .row_size = row_size};
    bool printed = output_beside(arguments, stored, &table, rows, proposals->count, error);
    free(rows);
    return printed;
}

static bool guess_stored(const Arguments *arguments, const StoredJob *stored, Error *error)
{
    if (strcmp(stored->header.kind, "wythoff") != 0)
        return error_set(error, STATUS_USAGE,
                         "%s is a result of %s, and guess takes one of wythoff", stored->path,
                         stored->header.kind);
    Job *job = load_stored(stored, error);
    Proposals proposals = {0};
    bool ok = job && guess_all(stored, job_setup(job), &proposals, error) &&
              print_proposals(arguments, stored, &proposals, error);
    if (ok && fflush(stdout) == 0)
        cli_note("these are conjectures, not theorems: each was fitted to the first half of the "
                 "data and tested on the rest");
    for (size_t i = 0; i < proposals.count; i++)
        free(proposals.items[i].conjecture.formula);
    free(proposals.items);
    job_free(job);
    return ok;
}

static bool run_guess(const Arguments *arguments, Error *error)
{
    StoredJob *stored = stored_open(arguments->operands[0], READ_FILE, cli_notice, error);
    bool done = stored && guess_stored(arguments, stored, error);
    stored_close(stored);
    return done;
}

const Command guess_command = {
    .name = "guess",
    .usage = "FILE.h5 [KEYS]",
    .help = "conjecture formulas for the results of a two-heap game",
    .details = "Fits formulas to the first half of each configuration's P-positions, and additive\n"
               "periods to its rows of Grundy values. Prints those that give the rest exactly, in\n"
               "the columns config, family, formula, tested and verdict. They are conjectures.",
    .min_operands = 1,
    .max_operands = 1,
    .takes = TAKES_OUTPUT,
    .run = run_guess,
};

/* A kind of job: the one adapter through which the runner, the store and the commands reach a game.
 * It has keys, kernels and schemes.
 *
 * `prepare` turns a job into a Setup, the kind's own parsed form, which the other calls only read
 * and so may share between threads. No call of a kind or scheme prints, does I/O or is collective.
 */
#ifndef GAMECENSUS_JOB_KIND_H
#define GAMECENSUS_JOB_KIND_H

#include "job/key.h"
#include "job/scheme.h"

typedef struct Job Job; /* see job.h */

/* One way to compute a kind's units. All give the same counters and rows. */
typedef struct {
    const char *name;
    const char *help;
    bool (*available)(void); /* on this CPU; NULL for always */
    const char *checker;     /* the kernel that rechecks its units; NULL for the fastest other */
} Kernel;

/* The tables of a complete result. An older file's rows may lack their last columns. */
typedef struct StoredTables {
    RowStream *(*open)(const struct StoredTables *tables, const char *name, Error *error);
} StoredTables;

/* A table that is never stored, but made from the stored ones each time that it is printed. */
typedef struct {
    Table table;
    /* The stream may borrow `setup`, but `stored` only during this call. NULL on failure. */
    RowStream *(*open)(const Setup *setup, const StoredTables *stored, Error *error);
    /* Optional, where no batch spans two configs: drops the rest of the last batch's config. */
    void (*skip)(RowStream *stream);
} DerivedTable;

typedef struct {
    const char *name;
    const char *help;
    const Key *keys;
    size_t key_count;
    const Kernel *kernels; /* fastest first; `auto` is the first available */
    size_t kernel_count;
    const Scheme *const *schemes; /* all that were ever released, newest first; ended by NULL */
    const DerivedTable *derived_tables;
    size_t derived_table_count;

    /* Checks the keys against each other, and fills in the defaults that depend on others. Quick.
     * The Setup does not point into the job. NULL on failure, with STATUS_USAGE. */
    Setup *(*prepare)(Job *job, Error *error);
    void (*free_setup)(Setup *setup);

    /* Optional: without it a new job is cut by the first scheme. */
    const Scheme *(*choose_scheme)(const Setup *setup);

    /* Optional: without it the first table is the default. */
    const char *(*default_table)(const Setup *setup);
    /* Optional. Whether the job fills a table, or can derive it; if not, the error names the key
     * that would. */
    bool (*keeps_table)(const Setup *setup, const char *table, Error *error);
    /* Optional. The name of the one summary column that the job sweeps; NULL for none or several.
     */
    const char *(*swept_column)(const Setup *setup);

    /* For the `to` key; called before `prepare`. Names the key that bounds column `index` of a
     * table, and gives a value for it (to be freed) with which that column reaches `last`. `index`
     * is NULL for the default: `n` where the table has it, else the swept column. `table` is NULL
     * for the default. With `order: antidiagonals`, `index` is "antidiagonals". */
    bool (*reach)(const Job *job, const char *table, const char *index, int64_t last,
                  const char **key, char **value, Error *error);

    /* Optional. Says, a line at a time, what the user should know beside a printed result. */
    bool (*remark)(const Job *job, const StoredTables *stored, void (*say)(const char *line),
                   Error *error);
} Kind;

/* Every kind, ended by NULL. The layer above supplies it, and a test may supply its own. */
extern const Kind *const kinds[];

/* The scheme that would cut a new job. */
const Scheme *kind_new_scheme(const Kind *kind, const Setup *setup);
/* The scheme of that name, or NULL. */
const Scheme *kind_scheme(const Kind *kind, const char *name);

/* The kind's own description of a stored or derived table, which has the roles that a file's
 * description lacks. NULL for none. */
const Table *kind_table(const Kind *kind, const char *name);
const DerivedTable *kind_derived_table(const Kind *kind, const char *name);
const char *kind_default_table(const Kind *kind, const Setup *setup);

#endif

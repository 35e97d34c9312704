/* Allocation within the memory that a solver was given. Release the blocks with free. */
#ifndef GAMECENSUS_GAMES_WYTHOFF_BUDGET_H
#define GAMECENSUS_GAMES_WYTHOFF_BUDGET_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    uint64_t limit, used;
    const char *cure; /* how the limit's message ends; NULL for a job's keys */
    Error *error;     /* a failure sets it to STATUS_FAILED, naming the memory needed */
} Budget;

/* A zeroed array, or NULL. */
void *budget_alloc(Budget *budget, size_t count, size_t size);

/* Enlarges an array and its capacity. Returns NULL on failure, when the old array stands. */
void *budget_grow(Budget *budget, void *array, size_t *capacity, size_t size);

/* A list of rows. Starts zeroed. */
typedef struct {
    int32_t *rows;
    size_t count, capacity;
} RowList;

static inline bool row_list_add(RowList *list, int64_t row, Budget *budget)
{
    if (list->count == list->capacity) {
        int32_t *rows = budget_grow(budget, list->rows, &list->capacity, sizeof *rows);
        if (!rows)
            return false;
        list->rows = rows;
    }
    list->rows[list->count++] = (int32_t)row;
    return true;
}

#endif

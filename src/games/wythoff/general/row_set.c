#include "games/wythoff/general/row_set.h"

#include <stdlib.h>

#include "games/wythoff/general/move_search.h"

bool row_set_add(RowSet *set, int64_t first, int64_t end, Budget *budget)
{
    RowList *edges = &set->edges;
    set->count += end - first;
    if (edges->count && edges->rows[edges->count - 1] == first) {
        edges->rows[edges->count - 1] = (int32_t)end;
        return true;
    }
    set->pieces++;
    return row_list_add(edges, first, budget) && row_list_add(edges, end, budget);
}

bool row_set_pack(RowSet *set, Budget *budget)
{
    RowList *edges = &set->edges;
    int64_t words = set->count ? (edges->rows[edges->count - 1] + 63) / 64 : 0;
    if (words >= set->pieces)
        return true;
    set->words = budget_alloc(budget, (size_t)words, sizeof *set->words);
    if (!set->words)
        return false;
    for (size_t i = 0; i < edges->count; i += 2)
        for (int64_t y = edges->rows[i]; y < edges->rows[i + 1]; y++)
            set->words[y >> 6] |= UINT64_C(1) << (y & 63);
    set->pieces = words;
    budget->used -= edges->capacity * sizeof *edges->rows;
    free(edges->rows);
    *edges = (RowList){0};
    return true;
}

void row_set_free(RowSet *set)
{
    free(set->edges.rows);
    free(set->words);
}

typedef struct {
    MoveSearch search;
    RowSet *set;
    Budget *budget;
} AmountSearch;

static bool add_amounts(MoveSearch *search, MoveBox box)
{
    AmountSearch *amounts = (AmountSearch *)search;
    return row_set_add(amounts->set, box.dy, box.dy_end, amounts->budget);
}

bool row_set_of_moves(RowSet *set, Referee *referee, const WythoffSquare *square, int64_t dx,
                      Budget *budget)
{
    enum { BETWEEN_POLLS = 1 << 16 };
    AmountSearch amounts = {{referee, .visit = add_amounts}, set, budget};
    for (int64_t dy = dx == 0, end; dy < square->size; dy = end) {
        end = dy + BETWEEN_POLLS < square->size ? dy + BETWEEN_POLLS : square->size;
        if (!stop_poll(square->stop, budget->error) ||
            !move_search_box(&amounts.search, (MoveBox){dx, dx + 1, dy, end}))
            return false;
    }
    return true;
}

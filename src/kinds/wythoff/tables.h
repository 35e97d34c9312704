/* The tables of a Wythoff result, and their rows. */
#ifndef GAMECENSUS_KINDS_WYTHOFF_TABLES_H
#define GAMECENSUS_KINDS_WYTHOFF_TABLES_H

#include "base/table.h"
#include "games/wythoff/rules.h"

enum { WYTHOFF_SUMMARY, WYTHOFF_POSITIONS, WYTHOFF_PAIRS, WYTHOFF_GRUNDY, WYTHOFF_TABLE_COUNT };
extern const Table wythoff_tables[WYTHOFF_TABLE_COUNT];
/* The same without the summary's `p`, `blocks` and `height`, for a job that has no use for them. */
extern const Table wythoff_plain_tables[WYTHOFF_TABLE_COUNT];

typedef struct {
    int64_t config;
    char game[24], play[8];
    int64_t s, t, k;
    char x_moves[MOVE_SET_TEXT_SIZE], y_moves[MOVE_SET_TEXT_SIZE], diagonal[16];
    int64_t size, count, kept;
    char formula[8];
    int64_t differs_x, differs_y;
    int64_t p, blocks, height;
} WythoffSummaryRow;

typedef struct {
    int64_t config, x, y;
} PositionRow;

typedef struct {
    int64_t config, n, a, b;
} PairRow;

typedef struct {
    int64_t config, x, y, value;
} GrundyRow;

#endif

/* A walk's stored tables. An older file's summary ends with `first_trapped`. */
#ifndef GAMECENSUS_KINDS_WALK_TABLES_H
#define GAMECENSUS_KINDS_WALK_TABLES_H

#include "base/table.h"
#include "kinds/walk/leaper.h"

enum { WALK_SUMMARY, WALK_PIECES, WALK_PATH, WALK_TRAILS, WALK_TABLE_COUNT };
extern const Table walk_tables[WALK_TABLE_COUNT];

typedef struct {
    int64_t config;
    char board[16];
    int64_t leaper_m, leaper_n, pieces, start;
    char stop[8], choose[8];
    int64_t visits, terms, last, largest;
    char status[8];
    int64_t first_trapped;
    char leaper[LEAPER_TEXT_SIZE];
    int64_t p;
} WalkSummaryRow;

typedef struct {
    int64_t config, piece, start, terms, last;
    char status[8];
} PieceRow;

typedef struct {
    int64_t config, n, piece, square, x, y;
} PathRow;

typedef struct {
    int64_t config, piece, n, square, x, y;
} TrailRow;

#endif

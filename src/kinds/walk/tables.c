#include "kinds/walk/tables.h"

#include "base/alloc.h"

#define INTEGER(Row, member, ...) COLUMN_OF(Row, member, COLUMN_INTEGER, __VA_ARGS__)
#define TEXT(Row, member, ...) COLUMN_OF(Row, member, COLUMN_TEXT, __VA_ARGS__)

static const Column summary_columns[] = {
    INTEGER(WalkSummaryRow, config, .role = IS_CONFIG),
    TEXT(WalkSummaryRow, board, .role = IS_PARAMETER),
    INTEGER(WalkSummaryRow, leaper_m, .role = IS_PARAMETER),
    INTEGER(WalkSummaryRow, leaper_n, .role = IS_PARAMETER),
    INTEGER(WalkSummaryRow, pieces, .role = IS_PARAMETER),
    INTEGER(WalkSummaryRow, start, .role = IS_PARAMETER),
    TEXT(WalkSummaryRow, stop, .role = IS_PARAMETER),
    TEXT(WalkSummaryRow, choose, .role = IS_PARAMETER),
    INTEGER(WalkSummaryRow, visits, .role = IS_PARAMETER),
    INTEGER(WalkSummaryRow, terms, .role = IS_VALUE),
    INTEGER(WalkSummaryRow, last, .role = IS_VALUE),
    INTEGER(WalkSummaryRow, largest, .role = IS_VALUE),
    TEXT(WalkSummaryRow, status, .role = IS_VALUE),
    INTEGER(WalkSummaryRow, first_trapped, .role = IS_VALUE),
    TEXT(WalkSummaryRow, leaper, .role = IS_PARAMETER),
    INTEGER(WalkSummaryRow, p, .role = IS_PARAMETER, .if_absent = "0"),
};
static const Column piece_columns[] = {
    INTEGER(PieceRow, config, .role = IS_CONFIG),   INTEGER(PieceRow, piece, .role = IS_COORDINATE),
    INTEGER(PieceRow, start, .role = IS_PARAMETER), INTEGER(PieceRow, terms, .role = IS_VALUE),
    INTEGER(PieceRow, last, .role = IS_VALUE),      TEXT(PieceRow, status, .role = IS_VALUE),
};
static const Column path_columns[] = {
    INTEGER(PathRow, config, .role = IS_CONFIG), INTEGER(PathRow, n, .role = IS_COORDINATE),
    INTEGER(PathRow, piece, .role = IS_VALUE),   INTEGER(PathRow, square, .role = IS_VALUE),
    INTEGER(PathRow, x, .role = IS_VALUE),       INTEGER(PathRow, y, .role = IS_VALUE),
};
static const Column trail_columns[] = {
    INTEGER(TrailRow, config, .role = IS_CONFIG), INTEGER(TrailRow, piece, .role = IS_COORDINATE),
    INTEGER(TrailRow, n, .role = IS_COORDINATE),  INTEGER(TrailRow, square, .role = IS_VALUE),
    INTEGER(TrailRow, x, .role = IS_VALUE),       INTEGER(TrailRow, y, .role = IS_VALUE),
};

const Table walk_tables[] = {
    [WALK_SUMMARY] = {"summary", summary_columns, LENGTH_OF(summary_columns),
                      sizeof(WalkSummaryRow), .from_units = true, .value_column = "terms",
                      .cut_column = "status", .cut_word = "limit"},
    [WALK_PIECES] = {"pieces", piece_columns, LENGTH_OF(piece_columns), sizeof(PieceRow),
                     .from_units = true, .value_column = "terms", .cut_column = "status",
                     .cut_word = "limit"},
    [WALK_PATH] = {"path", path_columns, LENGTH_OF(path_columns), sizeof(PathRow),
                   .from_units = true, .value_column = "square"},
    [WALK_TRAILS] = {"trails", trail_columns, LENGTH_OF(trail_columns), sizeof(TrailRow),
                     .from_units = true, .value_column = "square"},
};

#include "kinds/wythoff/tables.h"

#include "base/alloc.h"

#define INTEGER(Row, member, ...) COLUMN_OF(Row, member, COLUMN_INTEGER, __VA_ARGS__)
#define TEXT(Row, member, ...) COLUMN_OF(Row, member, COLUMN_TEXT, __VA_ARGS__)

static const Column summary_columns[] = {
    INTEGER(WythoffSummaryRow, config, .role = IS_CONFIG),
    TEXT(WythoffSummaryRow, game, .role = IS_PARAMETER),
    TEXT(WythoffSummaryRow, play, .role = IS_PARAMETER),
    INTEGER(WythoffSummaryRow, s, .role = IS_PARAMETER),
    INTEGER(WythoffSummaryRow, t, .role = IS_PARAMETER),
    INTEGER(WythoffSummaryRow, k, .role = IS_PARAMETER),
    TEXT(WythoffSummaryRow, x_moves, .role = IS_PARAMETER),
    TEXT(WythoffSummaryRow, y_moves, .role = IS_PARAMETER),
    TEXT(WythoffSummaryRow, diagonal, .role = IS_PARAMETER),
    INTEGER(WythoffSummaryRow, size, .role = IS_EXTENT),
    INTEGER(WythoffSummaryRow, count, .role = IS_VALUE),
    INTEGER(WythoffSummaryRow, kept, .role = IS_VALUE, .depends_on = "keep"),
    TEXT(WythoffSummaryRow, formula, .role = IS_VALUE),
    INTEGER(WythoffSummaryRow, differs_x, .role = IS_VALUE),
    INTEGER(WythoffSummaryRow, differs_y, .role = IS_VALUE),
    INTEGER(WythoffSummaryRow, p, .role = IS_PARAMETER, .if_absent = "0"),
    INTEGER(WythoffSummaryRow, blocks, .role = IS_PARAMETER, .if_absent = "0"),
    INTEGER(WythoffSummaryRow, height, .role = IS_PARAMETER, .if_absent = "-1"),
};
static const Column position_columns[] = {
    INTEGER(PositionRow, config, .role = IS_CONFIG),
    INTEGER(PositionRow, x, .role = IS_COORDINATE),
    INTEGER(PositionRow, y, .role = IS_COORDINATE),
};
static const Column pair_columns[] = {
    INTEGER(PairRow, config, .role = IS_CONFIG),
    INTEGER(PairRow, n, .role = IS_COORDINATE),
    INTEGER(PairRow, a, .role = IS_VALUE),
    INTEGER(PairRow, b, .role = IS_VALUE),
};
static const Column grundy_columns[] = {
    INTEGER(GrundyRow, config, .role = IS_CONFIG),
    INTEGER(GrundyRow, x, .role = IS_COORDINATE),
    INTEGER(GrundyRow, y, .role = IS_COORDINATE),
    INTEGER(GrundyRow, value, .role = IS_VALUE),
};

#define TABLE(name, columns, Row) name, columns, LENGTH_OF(columns), sizeof(Row), true
#define POSITIONS TABLE("positions", position_columns, PositionRow), .value_column = NULL
#define PAIRS TABLE("pairs", pair_columns, PairRow), .value_column = "a"
#define GRUNDY TABLE("grundy", grundy_columns, GrundyRow), .value_column = "value"

const Table wythoff_tables[] = {
    {TABLE("summary", summary_columns, WythoffSummaryRow), .value_column = "count"},
    {POSITIONS},
    {PAIRS},
    {GRUNDY},
};

enum { PLAIN_SUMMARY_COLUMNS = 15 };

const Table wythoff_plain_tables[] = {
    {"summary", summary_columns, PLAIN_SUMMARY_COLUMNS, offsetof(WythoffSummaryRow, p), true,
     .value_column = "count"},
    {POSITIONS},
    {PAIRS},
    {GRUNDY},
};

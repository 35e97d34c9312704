/* Ordinary chess for the merged search. A move is a half-move. A group is the positions in which
 * the side to move has the same squares, so all moves but the captures stay in one. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_CHESS_MOVES_H
#define GAMECENSUS_GAMES_CHESS_MERGED_CHESS_MOVES_H

#include "games/chess/merged/chess/pruning.h"
#include "games/chess/perft/last_two.h"

typedef PerftBoard LevelKey;
typedef Survey ParentSurvey;

enum { PARENT_BATCH = LANE_COUNT };

typedef struct {
    ClassView views[2]; /* by the parity of n */
    int split;
    PerftBoard children[MAX_MOVES + LANE_SLACK];
    uint64_t kept[MAX_MOVES + LANE_SLACK];
    Leaves leaves;
} MoveMaker;

#include "games/chess/merged/rules.h"

HOT LevelKey root_key(const Position *root)
{
    return board_from_position(root);
}

HOT bool same_position(const LevelKey *a, const LevelKey *b)
{
    return board_equal(a, b);
}

/* The board without its rights to castle and to take en passant. */
HOT PerftBoard diagram_of(const PerftBoard *board)
{
    return (PerftBoard){board->own & board_occupied(board),
                        board->marked & ~board_castling_rooks(board), board->straight,
                        board->diagonal};
}

HOT bool same_diagram(const LevelKey *a, const LevelKey *b)
{
    PerftBoard first = diagram_of(a), second = diagram_of(b);
    return board_equal(&first, &second);
}

HOT uint32_t diagram_hash(const LevelKey *key)
{
    PerftBoard diagram = diagram_of(key);
    return (uint32_t)(board_hash(&diagram) * 0x9e3779b97f4a7c15 >> 32);
}

HOT uint32_t group_hash(const LevelKey *key, bool of_children)
{
    Bitboard occupied = board_occupied(key);
    Bitboard men = of_children ? mirror_set(occupied & ~key->own) : occupied & key->own;
    return (uint32_t)(cache_fold(men, 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9 >> 32);
}

static void move_maker_start(MoveMaker *maker, const ClassSearch *search)
{
    maker->views[0] = class_view(&search->class, &search->root, search->root.turn);
    maker->views[1] = class_view(&search->class, &search->root, opponent_of(search->root.turn));
    maker->split = search->split;
}

/* The moves that lead away from the class are treated as quiet ones, and so are never made. */
HOT void survey_parents(const MoveMaker *maker, LevelKey parents[], int n, MoveChoice choice,
                        ParentSurvey *survey)
{
    Men men = men_of(parents);
    Lanes all = ~(Lanes){0};
    Lanes targets = choice == LEAVING_MOVES ? men.enemy : choice == STAYING_MOVES ? men.empty : all;
    survey->limits = limits_of(&men);
    survey->limits.allowed &= targets;
    survey->limits.king_targets &= targets;
    if (choice == LEAVING_MOVES)
        survey->limits.castlings = (Lanes){0};
    survey->pawns = pawn_targets_of(&men, &survey->limits);
    int left = maker->split - n;
    survey->loud = loud_on(left > 0 ? prospects_of(&maker->views[n & 1], &men, left).urgent : all);
    for (int lane = 0; choice == STAYING_MOVES && lane < LANE_COUNT; lane++)
        parents[lane].own = men.own[lane]; /* without the capture en passant */
}

/* A position has its en-passant square only if that capture is legal. */
HOT void settle_en_passant(PerftBoard *board)
{
    if (__builtin_expect(board_en_passant(board) != 0, 0) && !board_en_passant_takers(board))
        board->own &= board_occupied(board);
}

HOT size_t make_children(MoveMaker *maker, const LevelKey parents[], const ParentSurvey *survey,
                         int parent, int n)
{
    assert(board_is_valid(&parents[parent]));
    int unwanted, left = maker->split - n - 1;
    size_t count = write_children(&parents[parent], survey, parent, maker->children, &unwanted) -
                   maker->children;
    if (left >= 0)
        sift_boards(&maker->views[~n & 1], left, maker->children, count, maker->kept);
    for (size_t i = 0; left < 0 && i < count; i++)
        maker->kept[i] = 1;
    for (size_t i = 0; i < count; i++)
        settle_en_passant(&maker->children[i]);
    return count;
}

#endif

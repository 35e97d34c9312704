/* Mirror chess for the merged search. A group is the positions with the same pawns. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_MIRROR_MOVES_H
#define GAMECENSUS_GAMES_CHESS_MERGED_MIRROR_MOVES_H

#include <assert.h>

#include "games/chess/merged/mirror/observer.h"
#include "games/chess/merged/ownership.h"
#include "games/chess/mirror/rules/children.h"

typedef MirrorKey LevelKey;
enum { PARENT_BATCH = 8, CHILD_SLACK = SPARE_KEYS, GROUP_HEIGHTS = 15 * 6 + 1 };

typedef struct {
    Symmetric positions[PARENT_BATCH];
} ParentSurvey;

/* Its sets have a bit for each pair of squares, as the planes of a key do. */
typedef struct {
    MirrorKey root; /* its diagram */
    BoardClass class;
    uint32_t watched, home, independent;
    Bitboard held; /* the irreversible squares that must keep their pawns */
    int split;
    bool only_pawns; /* it watches no other squares than independent, irreversible ones */
} MoveMaker;

#include "games/chess/merged/rules.h"

HOT LevelKey root_key(const Position *root)
{
    return key_from_position(root);
}

HOT bool same_position(const LevelKey *a, const LevelKey *b)
{
    return key_equal(*a, *b);
}

HOT bool same_diagram(const LevelKey *a, const LevelKey *b)
{
    return key_equal(key_diagram(*a), key_diagram(*b));
}

HOT uint32_t diagram_hash(const LevelKey *key)
{
    const uint32_t *planes = planes_of(key);
    uint32_t straight = planes[STRAIGHT], diagonal = planes[DIAGONAL], leaper = planes[LEAPER];
    uint32_t castling = straight & diagonal & leaper;
    uint32_t stepped = planes[FAR] & ~(straight | diagonal | leaper);
    uint64_t hash = (uint64_t)straight * 0x9e3779b97f4a7c15 +
                    (uint64_t)(diagonal ^ castling) * 0xbf58476d1ce4e5b9 +
                    (uint64_t)(leaper ^ castling ^ stepped) * 0x94d049bb133111eb +
                    (uint64_t)(planes[FAR] ^ stepped) * 0xd6e8feb86659fd93;
    return (uint32_t)((hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

HOT uint64_t group_of(const LevelKey *key, bool of_children)
{
    (void)of_children;
    const uint32_t *planes = planes_of(key);
    uint32_t pawns = (planes[LEAPER] | planes[FAR]) & ~(planes[STRAIGHT] | planes[DIAGONAL]);
    return unfold(pawns, planes[FAR] & planes[LEAPER]);
}

/* The steps that the pawns have left to rank 8, added up bit by bit. */
HOT int group_height(uint64_t group)
{
    return popcount(group & (RANK(3) | RANK(5) | RANK(7))) +
           2 * popcount(group & (RANK(2) | RANK(5) | RANK(6))) +
           4 * popcount(group & (RANK(2) | RANK(3) | RANK(4)));
}

HOT uint32_t pairs_of(Bitboard squares)
{
    return (uint32_t)(squares | mirror_set(squares));
}

HOT Bitboard squares_of(uint32_t pairs)
{
    return pairs | mirror_set(pairs);
}

static void move_maker_start(MoveMaker *maker, const ClassSearch *search)
{
    const BoardClass *class = &search->class;
    maker->root = key_diagram(key_from_position(&search->root));
    maker->class = *class;
    maker->watched = pairs_of(class->watched);
    maker->home = pairs_of(class->home);
    Bitboard independent = class->watched & independent_squares(&search->root, true);
    Bitboard irreversible = irreversible_squares(&search->root);
    maker->independent = pairs_of(independent);
    maker->held = class->home & irreversible;
    maker->only_pawns = class->watched == (independent & irreversible) && class->buckets == 1;
    maker->split = search->split;
}

/* A stale key may have no king. */
HOT void survey_parents(const MoveMaker *maker, const LevelKey parents[], int n,
                        ParentSurvey *survey)
{
    (void)maker, (void)n;
    for (int i = 0; i < PARENT_BATCH; i++)
        survey->positions[i] = planes_decode(planes_of(&parents[i]));
    for (int i = 0; i < PARENT_BATCH; i++) {
        const uint32_t *planes = planes_of(&parents[i]);
        Bitboard king = unfold(planes[LEAPER] & planes[STRAIGHT] & ~planes[DIAGONAL], planes[FAR]);
        survey->positions[i].king = first_square(king | bit(63));
    }
}

/* The watched squares whose bits of the home set are not the class's. It reads the planes one by
 * one, so that a loop over keys can vectorise. */
HOT uint32_t wrong_pairs(const MoveMaker *maker, const uint32_t *planes)
{
    uint32_t straight = planes[STRAIGHT], diagonal = planes[DIAGONAL], leaper = planes[LEAPER];
    uint32_t castling = straight & diagonal & leaper;
    uint32_t stepped = planes[FAR] & ~(straight | diagonal | leaper);
    uint32_t changed = (straight ^ maker->root[STRAIGHT]) |
                       (diagonal ^ castling ^ maker->root[DIAGONAL]) |
                       (leaper ^ castling ^ stepped ^ maker->root[LEAPER]) |
                       (planes[FAR] ^ stepped ^ maker->root[FAR]);
    return (~changed ^ maker->home) & maker->watched;
}

/* Keeps the plays that neither move nor take a held pawn, and that start or end on one of the
 * squares. It keeps castling and promotions anyway. */
HOT void mask_plays(Plays *plays, Bitboard held, Bitboard squares)
{
    Bitboard allowed = ~mirror_set(held);
    for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] &=
            (squares | squares << pawn_advance[move]) & ~(held << pawn_advance[move]) & allowed;
    for (int i = 0; i < plays->piece_count; i++)
        plays->pieces[i].targets &=
            (squares | only_if(squares >> plays->pieces[i].from & 1, ~0ULL)) & allowed;
    plays->king.targets &= (squares | ~king_attacks(plays->king.from) |
                            only_if(squares >> plays->king.from & 1, ~0ULL)) &
                           allowed;
}

/* Sets the plays to the pushes of some pawns, if it is plain that those are all the plays which
 * move or take one of them. None promotes, checks or captures, and White attacks no reflection of
 * one. And neither a pawn nor its reflection stands between Black's king and a slider, so by
 * symmetry none screens either king, and each push is legal and mirrored. */
HOT bool find_plain_pushes(const Symmetric *position, Bitboard pawns, Plays *plays)
{
    Square king = mirror_square(position->king);
    Bitboard lines = 0, prey = mirror_set(pawns);
    for (Bitboard sliders = aimed_at(king, position->diagonal, position->straight); sliders;)
        lines |= squares_between[king][pop_square(&sliders)];
    pawn_targets(position, pawns, ~0ULL, plays->pawns);
    Bitboard doubts = (lines & (pawns | prey)) | plays->pawns[TAKE_LEFT] |
                      plays->pawns[TAKE_RIGHT] |
                      ((plays->pawns[PUSH] | plays->pawns[DOUBLE_PUSH]) &
                       (pawn_attackers(WHITE, king) | RANK(8)));
    Army white = {position->pawns, position->knights, position->diagonal, position->straight,
                  position->king};
    while (prey)
        doubts |= attackers(&white, WHITE, pop_square(&prey), position->occupied);
    plays->piece_count = plays->promotion_count = 0;
    plays->king = (ManPlays){0, position->king, KING};
    return !doubts;
}

/* The search of mirror/ marks a double step only if taking en passant could matter to its counts.
 * A census marks it whenever that capture is legal. */
static __attribute__((noinline)) Bitboard steps_open_to_capture(MirrorKey key, Bitboard steps)
{
    Bitboard open = 0;
    while (steps) {
        Square step = pop_square(&steps);
        Symmetric child = key_decode(passing_child(key, step));
        Square to = mirror_square(step) + 8;
        for (Bitboard takers = pawn_attackers(WHITE, to) & child.pawns; takers;) {
            Board board =
                board_after_white(&child, (Step){pop_square(&takers), to, PAWN, child.passed});
            if (!attackers(&board.black, BLACK, child.king, board.occupied))
                open |= bit(step);
        }
    }
    return open;
}

HOT size_t write_plays(MirrorKey key, const Symmetric *position, Plays *plays, MirrorKey children[])
{
    Bitboard steps = steps_beside_pawn(position, plays->pawns[DOUBLE_PUSH]);
    plays->passing = steps ? steps_open_to_capture(key_settled(key), steps) : 0;
    key = key_settled(key);
    MirrorKey *end = write_pawn_children(key, plays, children);
    for (int i = 0; i < plays->piece_count; i++)
        end = i ? write_man(key, plays->pieces[i], 8, end)
                : write_man(key, plays->pieces[0], 16, end);
    return (size_t)(write_rare_children(key, plays, write_king_children(key, plays, end)) -
                    children);
}

/* Keeps the children that may be in the class after so many more moves. */
static size_t sift_children(const MoveMaker *maker, MirrorKey children[], size_t count, int left)
{
    uint32_t held = pairs_of(maker->held), hopeful[MOST_CHILDREN];
    for (size_t i = 0; i < count; i++) {
        uint32_t wrong = wrong_pairs(maker, planes_of(children) + 4 * i);
        hopeful[i] = !(wrong & (left ? held : ~0U)) &
                     (__builtin_popcount(wrong & maker->independent) <= left);
    }
    for (size_t i = 0; left == 0 && maker->class.buckets > 1 && i < count; i++)
        hopeful[i] &= board_bucket_holds(&maker->class, squares_of(key_occupied(children[i])));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        children[kept] = children[i];
        kept += hopeful[i];
    }
    return kept;
}

/* With no move to spare, each must put a square right. In a class of pawns the masks say it all,
 * but for the plays that they keep anyway. */
HOT size_t make_children(const MoveMaker *maker, const LevelKey parents[],
                         const ParentSurvey *survey, int parent, int n, LevelKey children[])
{
    MirrorKey key = parents[parent];
    assert(key_is_valid(key));
    uint32_t wrong = wrong_pairs(maker, planes_of(&parents[parent])) & maker->independent;
    int left = maker->split - n, spare = left - __builtin_popcount(wrong);
    if (spare < 0)
        return 0;
    const Symmetric *position = &survey->positions[parent];
    Bitboard squares = spare ? ~0ULL : squares_of(wrong);
    Plays plays;
    if (spare || wrong & (maker->home | ~pairs_of(position->pawns)) ||
        !find_plain_pushes(position, squares & position->pawns, &plays)) {
        find_plays(position, &plays);
        mask_plays(&plays, maker->held, squares);
    }
    size_t count = write_plays(key, position, &plays, children);
    bool castles = plays.king.targets & ~king_attacks(position->king);
    if (maker->only_pawns && !plays.promotion_count && (spare || !castles))
        return count;
    return sift_children(maker, children, count, left - 1);
}

#endif

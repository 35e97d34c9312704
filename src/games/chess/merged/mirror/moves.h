/* Mirror chess for the merged search. A group is the positions with the same pawns. */
#ifndef GAMECENSUS_GAMES_CHESS_MERGED_MIRROR_MOVES_H
#define GAMECENSUS_GAMES_CHESS_MERGED_MIRROR_MOVES_H

#include <assert.h>

#include "games/chess/merged/mirror/observer.h"
#include "games/chess/merged/ownership.h"
#include "games/chess/mirror/rules/children.h"

typedef MirrorKey LevelKey;
typedef int ParentSurvey; /* the MoveChoice */

enum { PARENT_BATCH = 8 };

/* Its sets have a bit for each pair of squares, as the planes of a key do. */
typedef struct {
    MirrorKey root; /* its diagram */
    BoardClass class;
    uint32_t watched, home, independent;
    uint32_t irreversible; /* of the squares that must hold their man */
    int split;
    MirrorKey children[MOST_CHILDREN];
    uint32_t kept[MOST_CHILDREN];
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

/* With several queens it ignores which half they stand in, so all the positions that can lead to
 * one mate have one hash: see mates.h. */
HOT uint32_t diagram_hash(const LevelKey *key)
{
    const uint32_t *planes = planes_of(key);
    uint32_t straight = planes[STRAIGHT], diagonal = planes[DIAGONAL], leaper = planes[LEAPER];
    uint32_t castling = straight & diagonal & leaper, queens = straight & diagonal & ~leaper;
    uint32_t stepped = planes[FAR] & ~(straight | diagonal | leaper);
    uint32_t far = (planes[FAR] ^ stepped) & ~(drop_first(queens) ? queens : 0);
    uint64_t hash = (uint64_t)straight * 0x9e3779b97f4a7c15 +
                    (uint64_t)(diagonal ^ castling) * 0xbf58476d1ce4e5b9 +
                    (uint64_t)(leaper ^ castling ^ stepped) * 0x94d049bb133111eb +
                    (uint64_t)far * 0xd6e8feb86659fd93;
    return (uint32_t)((hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

HOT uint32_t group_hash(const LevelKey *key, bool of_children)
{
    (void)of_children;
    MirrorKey settled = key_settled(*key);
    uint64_t pawns = settled[LEAPER] & ~(settled[STRAIGHT] | settled[DIAGONAL]);
    uint64_t hash = (pawns | (pawns & settled[FAR]) << 32) * 0x9e3779b97f4a7c15;
    return (uint32_t)((hash ^ hash >> 32) * 0xbf58476d1ce4e5b9 >> 32);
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
    maker->independent = pairs_of(class->watched & independent_squares(&search->root, true));
    maker->irreversible = pairs_of(class->home & irreversible_squares(&search->root));
    maker->split = search->split;
}

HOT void survey_parents(const MoveMaker *maker, LevelKey parents[], int n, MoveChoice choice,
                        ParentSurvey *survey)
{
    (void)maker, (void)parents, (void)n;
    *survey = choice;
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

/* Keeps the plays that leave or enter one of the squares, and perhaps some others. */
HOT void keep_plays_touching(Plays *plays, Bitboard squares)
{
    for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] &= squares | squares << pawn_advance[move];
    int kept = 0;
    for (int i = 0; i < plays->piece_count; i++) {
        ManPlays man = plays->pieces[i];
        man.targets &= squares | only_if(squares >> man.from & 1, ~0ULL);
        plays->pieces[kept] = man;
        kept += man.targets != 0;
    }
    plays->piece_count = kept;
    /* Castling moves a rook as well. */
    plays->king.targets &=
        squares | ~king_attacks(plays->king.from) | only_if(squares >> plays->king.from & 1, ~0ULL);
}

/* A play leaves its group if it moves or takes a pawn. */
HOT void choose_plays(Plays *plays, const Symmetric *position, MoveChoice choice)
{
    Bitboard pawns = mirror_set(position->pawns);
    Bitboard targets = choice == LEAVING_MOVES ? pawns : ~pawns;
    int kept = 0;
    for (int i = 0; i < plays->piece_count; i++) {
        ManPlays man = plays->pieces[i];
        man.targets &= targets;
        plays->pieces[kept] = man;
        kept += man.targets != 0;
    }
    plays->piece_count = kept;
    plays->king.targets &= targets;
    if (choice == STAYING_MOVES) {
        memset(plays->pawns, 0, sizeof plays->pawns);
        plays->promotion_count = 0;
    }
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
    return write_children(key_settled(key), plays, children);
}

HOT void sift_children(MoveMaker *restrict maker, size_t count, int left)
{
    const uint32_t *planes = planes_of(maker->children);
    if (left > 0) {
        for (size_t i = 0; i < count; i++) {
            uint32_t wrong = wrong_pairs(maker, planes + 4 * i);
            maker->kept[i] = !(wrong & maker->irreversible) &
                             (__builtin_popcount(wrong & maker->independent) <= left);
        }
        return;
    }
    for (size_t i = 0; i < count; i++)
        maker->kept[i] = !wrong_pairs(maker, planes + 4 * i);
    for (size_t i = 0; maker->class.buckets > 1 && i < count; i++)
        maker->kept[i] &=
            board_bucket_holds(&maker->class, squares_of(key_occupied(maker->children[i])));
}

/* With no move to spare, each must put a square right. */
HOT size_t make_children(MoveMaker *maker, const LevelKey parents[], const ParentSurvey *survey,
                         int parent, int n)
{
    MirrorKey key = parents[parent];
    assert(key_is_valid(key));
    int left = maker->split - n;
    uint32_t wrong = wrong_pairs(maker, planes_of(&parents[parent])) & maker->independent;
    bool urgent = __builtin_popcount(wrong) == left;
    Symmetric position = key_decode(key);
    if (urgent && *survey == STAYING_MOVES && wrong & pairs_of(position.pawns) & ~maker->home)
        return 0;
    Plays plays;
    find_plays(&position, &plays);
    if (urgent)
        keep_plays_touching(&plays, squares_of(wrong));
    if (*survey != ALL_MOVES)
        choose_plays(&plays, &position, *survey);
    size_t count = write_plays(key, &position, &plays, maker->children);
    sift_children(maker, count, left - 1);
    return count;
}

#endif

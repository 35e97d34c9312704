/* The plays of one symmetric position, as sets of target squares.
 *
 * Neither king is in check beforehand. Black can make the reflection of any legal move that neither
 * crosses the middle on a file nor captures en passant, and it is legal if he is not in check
 * afterwards. So a move is mirrored unless its man screens a king or lands where he attacks
 * Black's. Pins and direct checks are settled here, by masks; discovery.h plays out the rare rest.
 */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_RULES_PLAYS_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_RULES_PLAYS_H

#include <string.h>

#include "games/chess/mirror/rules/discovery.h"

typedef enum { PUSH, DOUBLE_PUSH, TAKE_LEFT, TAKE_RIGHT, PAWN_MOVE_COUNT } PawnMove;

static const int pawn_advance[PAWN_MOVE_COUNT] = {8, 16, 7, 9};

enum { USUAL_PIECES = 7 };

typedef struct {
    /* The mirrored plays. `pieces` has USUAL_PIECES entries at least, padded with empty ones. */
    ManPlays pieces[15], promotions[4 * 15];
    int piece_count, promotion_count;
    Bitboard pawns[PAWN_MOVE_COUNT];
    Bitboard passing; /* those of the double steps that leave a capture en passant */
    ManPlays king;    /* with g1 and c1 for castling */

    unsigned mates;
} Plays;

/* What the search for plays has learnt of a position. */
typedef struct {
    const Symmetric *position;
    Plays *plays;
    Square black_king;
    Bitboard pinned;      /* alone between White's king and a slider */
    Bitboard discoverers; /* alone between Black's king and a slider */
    Bitboard pinnable;    /* one of at most two men between White's king and a slider */
    Bitboard diagonal_checks, straight_checks; /* Black's king's view, as a bishop and as a rook */
    Bitboard attacked;                         /* by White */
    Bitboard guarded;                          /* by White's men that are not pinnable */
    ManPlays checks[15 + 4 * 15 + 2 * PAWN_MOVE_COUNT]; /* direct, and not mirrored */
    int check_count;
} Finder;

ALWAYS_INLINE Bitboard pair_of(Square square)
{
    return bit(square) | bit(mirror_square(square));
}

/* Looks along White's sliders at Black's king. A black man alone on such a line is pinned, and by
 * symmetry so is his white reflection. A man and his own reflection leave a line together, but only
 * the kings' file holds both, and there White's king is between them and any slider behind just
 * them. */
ALWAYS_INLINE void find_screens(Finder *finder)
{
    const Symmetric *position = finder->position;
    Square king = finder->black_king;
    Bitboard lone = 0, few = 0;
    for (Bitboard sliders = aimed_at(king, position->diagonal, position->straight); sliders;) {
        Bitboard men = squares_between[king][pop_square(&sliders)] & position->occupied;
        bool two_at_most = !several(men & (men - 1));
        lone |= only_if(!several(men), men);
        few |= only_if(two_at_most, men);
    }
    finder->pinned = mirror_set(lone) & position->white;
    finder->discoverers = lone & position->white;
    finder->pinnable = mirror_set(few);
}

ALWAYS_INLINE Bitboard piece_attacks(Piece piece, Square square, Bitboard occupied)
{
    if (piece == KNIGHT)
        return knight_attacks(square);
    return (moves_diagonally(piece) ? bishop_attacks(square, occupied) : 0) |
           (moves_straight(piece) ? rook_attacks(square, occupied) : 0);
}

/* The targets to which a piece's moves are mirrored. */
ALWAYS_INLINE Bitboard mirrored_targets(Finder *finder, Piece piece, Square from, Bitboard targets)
{
    const Symmetric *position = finder->position;
    if (__builtin_expect(finder->discoverers >> from & 1, 0))
        return play_out_discoverer(position, (ManPlays){targets, from, piece},
                                   &finder->plays->mates);
    /* On the line of a pin he still screens his king, and so does his reflection. */
    targets &= line_through[position->king][from] | only_if(!(finder->pinned >> from & 1), ~0ULL);

    /* He uncovers nothing, so only he can check. Black's reflection answers that check only by
     * landing on its line, and a move and its reflection share no line but the kings' file. */
    Square king = finder->black_king;
    Bitboard checks = piece == KNIGHT ? knight_attacks(king)
                                      : only_if(moves_diagonally(piece), finder->diagonal_checks) |
                                            only_if(moves_straight(piece), finder->straight_checks);
    Bitboard uncrossed = piece == KNIGHT || piece == BISHOP ? ~0ULL : ~across_middle(from);
    Bitboard blocked = only_if(moves_straight(piece), across_middle(king) & uncrossed);
    finder->checks[finder->check_count] = (ManPlays){targets & checks & ~blocked, from, piece};
    finder->check_count += (targets & checks & ~blocked) != 0;

    /* His reflection, in leaving, may uncover Black's king to him. */
    if (piece != KNIGHT && __builtin_expect(checks >> mirror_square(from) & 1, 0))
        checks = piece_attacks(piece, king, position->occupied & ~pair_of(from));
    return targets & uncrossed & ~(checks & ~blocked);
}

ALWAYS_INLINE void find_piece_plays(Finder *finder, Piece piece, Bitboard pieces)
{
    const Symmetric *position = finder->position;
    Plays *plays = finder->plays;
    while (pieces) {
        Square from = pop_square(&pieces);
        Bitboard attacks = piece_attacks(piece, from, position->occupied);
        finder->attacked |= attacks;
        finder->guarded |= only_if(!(finder->pinnable >> from & 1), attacks);
        plays->pieces[plays->piece_count++] = (ManPlays){
            mirrored_targets(finder, piece, from, attacks & ~position->white), from, piece};
    }
}

ALWAYS_INLINE void pawn_targets(const Symmetric *position, Bitboard pawns, Bitboard allowed,
                                Bitboard targets[PAWN_MOVE_COUNT])
{
    Bitboard pushed = pawns << 8 & ~position->occupied;
    Bitboard victims = position->occupied & ~position->white & allowed;
    targets[PUSH] = pushed & allowed;
    targets[DOUBLE_PUSH] = (pushed & RANK(3)) << 8 & ~position->occupied & allowed;
    targets[TAKE_LEFT] = (pawns & ~FILE_A) << 7 & victims;
    targets[TAKE_RIGHT] = (pawns & ~FILE_H) << 9 & victims;
}

/* The double steps whose reflection lands beside a white pawn. */
ALWAYS_INLINE Bitboard steps_beside_pawn(const Symmetric *position, Bitboard steps)
{
    return steps & pawn_attacks_up(position->pawns & RANK(5)) >> 16;
}

/* The double steps after which it matters that Black's pawn can be taken en passant. That capture
 * is never mirrored, so it must check: from its square, or by taking a pawn off a slider's line. */
ALWAYS_INLINE Bitboard passing_steps(const Symmetric *position, Bitboard steps)
{
    Bitboard takers = position->pawns & RANK(5), lines = 0;
    if (__builtin_expect(!steps_beside_pawn(position, steps), 1))
        return 0;
    Square king = mirror_square(position->king);
    for (Bitboard sliders = aimed_at(king, position->diagonal, position->straight); sliders;)
        lines |= squares_between[king][pop_square(&sliders)];
    Bitboard checks = pawn_attackers(WHITE, king) | lines << 8;
    Bitboard squares = (pawn_attacks_up(takers) & checks) | pawn_attacks_up(takers & lines);
    return steps & squares >> 16;
}

/* A pawn that promotes or uncovers Black's king. */
static void play_out_pawn(const Symmetric *position, Plays *plays, Square from)
{
    Bitboard targets[PAWN_MOVE_COUNT];
    pawn_targets(position, bit(from), ~0ULL, targets);
    if (RANK(7) & bit(from)) {
        Bitboard all = targets[PUSH] | targets[TAKE_LEFT] | targets[TAKE_RIGHT];
        for (Piece piece = KNIGHT; piece <= QUEEN; piece++)
            plays->promotions[plays->promotion_count++] = (ManPlays){
                play_out(position, (ManPlays){all, from, piece}, &plays->mates), from, piece};
        return;
    }
    for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        plays->pawns[move] |=
            play_out(position, (ManPlays){targets[move], from, PAWN}, &plays->mates);
}

ALWAYS_INLINE void find_pawn_plays(Finder *finder)
{
    const Symmetric *position = finder->position;
    Plays *plays = finder->plays;
    Bitboard special = position->pawns & (finder->discoverers | RANK(7));
    Bitboard pawns = position->pawns & ~special;
    pawn_targets(position, pawns, ~0ULL, plays->pawns);
    for (Bitboard pinned = pawns & finder->pinned; pinned;) {
        Square from = pop_square(&pinned);
        for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
            plays->pawns[move] &=
                ~(bit(from) << pawn_advance[move]) | line_through[position->king][from];
    }
    Bitboard checks = pawn_attackers(WHITE, finder->black_king);
    if (checks & (plays->pawns[PUSH] | plays->pawns[DOUBLE_PUSH] | plays->pawns[TAKE_LEFT] |
                  plays->pawns[TAKE_RIGHT]))
        for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++) {
            for (Bitboard targets = plays->pawns[move] & checks; targets;) {
                Square to = pop_square(&targets);
                finder->checks[finder->check_count++] =
                    (ManPlays){bit(to), to - pawn_advance[move], PAWN};
            }
            plays->pawns[move] &= ~checks;
        }
    while (special)
        play_out_pawn(position, plays, pop_square(&special));

    plays->passing = passing_steps(position, plays->pawns[DOUBLE_PUSH]);

    if (position->passed) {
        Square to = first_square(position->passed) + 8;
        for (Bitboard takers = pawn_attackers(WHITE, to) & position->pawns; takers;) {
            Step step = {pop_square(&takers), to, PAWN, position->passed};
            plays->mates += step_outcome(position, step) == MATES;
        }
    }
    finder->attacked |= pawn_attacks_up(position->pawns);
    finder->guarded |= pawn_attacks_up(position->pawns & ~finder->pinnable);
}

/* Castling never checks, and uncovers nothing on the edge of the board. So all that can stop
 * Black's is White's rook, looking down an empty file at the square that Black's king crosses. */
ALWAYS_INLINE Bitboard castling_target(const Symmetric *position, Bitboard menaced, Square rook,
                                       Square crossed, Square to)
{
    Bitboard obstacles = (bit(rook) & ~position->castling) |
                         (squares_between[E1][rook] & position->occupied) |
                         ((bit(crossed) | bit(to)) & menaced);
    return only_if(!obstacles & ((FILE_A << crossed & position->occupied) != 0), bit(to));
}

/* A king cannot meet its reflection on ranks 4 and 5, so a step there counts only if it uncovers a
 * mate. Any other legal step is mirrored: a king's leaving uncovers no square next to the other
 * king but those on their file, and a step along that file keeps them covered. */
ALWAYS_INLINE void find_king_plays(Finder *finder)
{
    const Symmetric *position = finder->position;
    Plays *plays = finder->plays;
    Bitboard menaced = mirror_set(finder->attacked);
    Bitboard targets = king_attacks(position->king) & ~position->white & ~menaced;
    Bitboard middle = targets & (RANK(4) | RANK(5));
    if (__builtin_expect(finder->discoverers >> position->king & 1, 0))
        play_out(position, (ManPlays){middle, position->king, KING}, &plays->mates);
    plays->king = (ManPlays){targets & ~middle, position->king, KING};
    plays->king.targets |= castling_target(position, menaced, H1, F1, G1) |
                           castling_target(position, menaced, A1, D1, C1);
}

/* A direct check is no mate if a man who is not pinnable attacks the checker's square. He did so
 * before the move and still does. The checker has left at most one line to Black's king, which
 * held two other men if it holds him; so after the capture every such line is still closed. */
ALWAYS_INLINE void test_checks(const Finder *finder)
{
    for (int i = 0; i < finder->check_count; i++) {
        ManPlays man = finder->checks[i];
        for (Bitboard targets = man.targets & ~mirror_set(finder->guarded); targets;)
            finder->plays->mates +=
                check_mates(finder->position, (Step){man.from, pop_square(&targets), man.piece, 0});
    }
}

static __attribute__((unused)) void find_plays(const Symmetric *position, Plays *plays)
{
    Finder finder;
    finder.position = position;
    finder.plays = plays;
    finder.black_king = mirror_square(position->king);
    finder.diagonal_checks = bishop_attacks(finder.black_king, position->occupied);
    finder.straight_checks = rook_attacks(finder.black_king, position->occupied);
    finder.attacked = finder.guarded = 0;
    finder.check_count = plays->piece_count = plays->promotion_count = 0;
    plays->mates = 0;

    Bitboard queens = position->diagonal & position->straight;
    find_screens(&finder);
    find_pawn_plays(&finder);
    find_piece_plays(&finder, QUEEN, queens);
    find_piece_plays(&finder, BISHOP, position->diagonal & ~queens);
    find_piece_plays(&finder, KNIGHT, position->knights);
    find_piece_plays(&finder, ROOK, position->straight & ~queens);
    find_king_plays(&finder);
    test_checks(&finder);
    while (plays->piece_count < USUAL_PIECES)
        plays->pieces[plays->piece_count++] = (ManPlays){0};
}

/* Finds the plays of the discoverers alone, other than the king, if no pawn takes en passant. */
ALWAYS_INLINE void find_discoverer_plays(const Symmetric *position, Plays *plays)
{
    Finder finder;
    finder.position = position;
    finder.black_king = mirror_square(position->king);
    find_screens(&finder);
    memset(plays->pieces, 0, USUAL_PIECES * sizeof *plays->pieces);
    memset(plays->pawns, 0, sizeof plays->pawns);
    plays->king = (ManPlays){0, position->king, KING};
    plays->passing = plays->piece_count = plays->promotion_count = plays->mates = 0;
    for (Bitboard pawns = finder.discoverers & position->pawns; pawns;)
        play_out_pawn(position, plays, pop_square(&pawns));
    for (Bitboard pieces = finder.discoverers & ~(position->pawns | bit(position->king)); pieces;) {
        ManPlays man = {.from = pop_square(&pieces)};
        man.piece = piece_on(position, man.from);
        man.targets = piece_attacks(man.piece, man.from, position->occupied) & ~position->white;
        man.targets = play_out_discoverer(position, man, &plays->mates);
        plays->pieces[plays->piece_count++] = man;
    }
}

ALWAYS_INLINE unsigned mirrored_count(const Plays *plays)
{
    int count = popcount(plays->king.targets);
    for (PawnMove move = 0; move < PAWN_MOVE_COUNT; move++)
        count += popcount(plays->pawns[move]);
#pragma GCC unroll 7
    for (int i = 0; i < USUAL_PIECES; i++)
        count += popcount(plays->pieces[i].targets);
    for (int i = USUAL_PIECES; i < plays->piece_count; i++)
        count += popcount(plays->pieces[i].targets);
    for (int i = 0; i < plays->promotion_count; i++)
        count += popcount(plays->promotions[i].targets);
    return (unsigned)count;
}

#endif

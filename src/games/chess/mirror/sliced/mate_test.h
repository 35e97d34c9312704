/* Deciding the mates that the circuit only suspects.
 *
 * About two positions in a hundred have one, and scalar code spends most of its time on them in
 * mispredicted branches. Here each word of a vector is the bitboard of one position, and whole maps
 * of attacks are filled in, with no branch and no table. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_MATE_TEST_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_MATE_TEST_H

#include "games/chess/mirror/sliced/king.h"

enum { MATES_TESTED_TOGETHER = 64 };

/* For each position: White's men, and the square to which a piece might move and mate. */
typedef struct {
    _Alignas(64) Bitboard pawns[MATES_TESTED_TOGETHER], knights[MATES_TESTED_TOGETHER];
    Bitboard diagonal[MATES_TESTED_TOGETHER], straight[MATES_TESTED_TOGETHER];
    Bitboard white[MATES_TESTED_TOGETHER], target[MATES_TESTED_TOGETHER];
} MateCases;

ALWAYS_INLINE void mate_case_set(MateCases *cases, size_t i, const uint32_t *planes, Bitboard to)
{
    Symmetric position = planes_decode(planes);
    cases->pawns[i] = position.pawns;
    cases->knights[i] = position.knights;
    cases->diagonal[i] = position.diagonal;
    cases->straight[i] = position.straight;
    cases->white[i] = position.white;
    cases->target[i] = to;
}

typedef Lanes Boards; /* a bitboard in each word */

ALWAYS_INLINE Boards boards_at(const Bitboard *sets)
{
    return *(const Boards *)sets;
}

ALWAYS_INLINE Boards boards_mirrored(Boards sets)
{
    __m128i order = _mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
#if LANE_BYTES == 64
    return (Boards)_mm512_shuffle_epi8((__m512i)sets, _mm512_broadcast_i32x4(order));
#else
    return (Boards)_mm256_shuffle_epi8((__m256i)sets, _mm256_broadcastsi128_si256(order));
#endif
}

/* All ones in the words that are not 0. */
ALWAYS_INLINE Boards where_any(Boards sets)
{
    return (Boards)(sets != 0);
}

ALWAYS_INLINE Boards boards_shifted(Boards sets, int step)
{
    return step > 0 ? sets << step : sets >> -step;
}

/* The squares that a step over so many files can end on. */
ALWAYS_INLINE Bitboard files_after(int files)
{
    return FILE_A * (uint8_t)(files > 0 ? 0xff << files : 0xff >> -files);
}

ALWAYS_INLINE Boards boards_stepped(Boards men, int files, int ranks)
{
    return boards_shifted(men, 8 * ranks + files) & files_after(files);
}

/* The squares that some sliders attack in one direction, doubling their range each time. */
ALWAYS_INLINE Boards slides(Boards men, Boards empty, int direction)
{
    int step = direction_step(direction);
    empty &= files_after(file_steps[direction]);
    FOR_UNROLLED (int range = 1; range < 8; range *= 2) {
        men |= empty & boards_shifted(men, range * step);
        empty &= boards_shifted(empty, range * step);
    }
    return boards_stepped(men, file_steps[direction], rank_steps[direction]);
}

ALWAYS_INLINE Boards leaps(Boards knights)
{
    Boards near = boards_stepped(knights, 1, 0) | boards_stepped(knights, -1, 0);
    Boards far = boards_stepped(knights, 2, 0) | boards_stepped(knights, -2, 0);
    return near << 16 | near >> 16 | far << 8 | far >> 8;
}

/* With the king's own square. */
ALWAYS_INLINE Boards king_zone(Boards king)
{
    Boards row = king | boards_stepped(king, 1, 0) | boards_stepped(king, -1, 0);
    return row | row << 8 | row >> 8;
}

ALWAYS_INLINE Boards pawn_holds(Boards pawns, int forward)
{
    return boards_stepped(pawns, 1, forward) | boards_stepped(pawns, -1, forward);
}

typedef struct {
    Boards pawns, knights, sliders[2], king; /* the straight sliders, and then the diagonal ones */
} Armies;

/* The pieces that reach the target, and would be aimed at Black's king from it. */
ALWAYS_INLINE Boards checking_movers(const Armies *white, Boards target, Boards empty)
{
    Boards black_king = boards_mirrored(white->king), seen[2] = {NO_LANES, NO_LANES};
    Boards aimed[2] = {NO_LANES, NO_LANES};
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++) {
        seen[direction % 2] |= slides(target, empty, direction);
        aimed[direction % 2] |= slides(target, ALL_LANES, direction);
    }
    Boards jumps = leaps(target);
    Boards reaching =
        (jumps & white->knights) | (seen[0] & white->sliders[0]) | (seen[1] & white->sliders[1]);
    return reaching & ((where_any(jumps & black_king) & white->knights) |
                       (where_any(aimed[0] & black_king) & white->sliders[0]) |
                       (where_any(aimed[1] & black_king) & white->sliders[1]));
}

/* All ones where White, who was not in check and has moved no king, is in check now. */
ALWAYS_INLINE Boards is_exposed(const Armies *white, const Armies *black, Boards empty)
{
    Boards checkers = NO_LANES;
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++)
        checkers |= slides(white->king, empty, direction) & black->sliders[direction % 2];
    return where_any(checkers);
}

/* All ones where Black is mated, given that White has just moved a piece. A pinned man can answer
 * no check, since the line of his pin meets that of the check only at the king. */
ALWAYS_INLINE Boards is_mated(const Armies *white, const Armies *black, Boards empty)
{
    Boards held = pawn_holds(white->pawns, 1) | leaps(white->knights) | king_zone(white->king);
    Boards checkers = leaps(black->king) & white->knights, line = checkers, pinned = NO_LANES;
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++) {
        Boards sliders = white->sliders[direction % 2];
        Boards view = slides(black->king, empty, direction);
        Boards attacked = slides(sliders, empty | black->king, (direction + 4) % DIRECTIONS);
        held |= attacked;
        pinned |= view & attacked;
        checkers |= view & sliders;
        line |= view & where_any(view & sliders);
    }
    Boards own = black->pawns | black->knights | black->sliders[0] | black->sliders[1];
    Boards pawns = black->pawns & ~pinned, pushes = pawns >> 8 & empty;
    Boards answers = pushes | ((pushes & RANK(6)) >> 8 & empty) | (pawn_holds(pawns, -1) & ~empty) |
                     leaps(black->knights & ~pinned);
    FOR_UNROLLED (int direction = 0; direction < DIRECTIONS; direction++)
        answers |= slides(black->sliders[direction % 2] & ~pinned, empty, direction);
    Boards defence = answers & line & ~where_any(checkers & (checkers - 1));
    Boards flights = king_zone(black->king) & ~(own | held | black->king);
    return where_any(checkers) & ~where_any(defence | flights);
}

/* For LANE_WORDS cases from `first` on, sets a bit of `mates` where the one piece that could check
 * on the target mates there. Returns a bit for each case that has several such pieces instead. */
static __attribute__((noinline)) uint64_t test_mates(const MateCases *cases, size_t first,
                                                     uint64_t *mates)
{
    Boards men = boards_at(cases->white + first), target = boards_at(cases->target + first);
    Armies white = {boards_at(cases->pawns + first),
                    boards_at(cases->knights + first),
                    {boards_at(cases->straight + first), boards_at(cases->diagonal + first)},
                    NO_LANES};
    white.king = men & ~(white.pawns | white.knights | white.sliders[0] | white.sliders[1]);
    Armies black = {
        boards_mirrored(white.pawns) & ~target,
        boards_mirrored(white.knights) & ~target,
        {boards_mirrored(white.sliders[0]) & ~target, boards_mirrored(white.sliders[1]) & ~target},
        boards_mirrored(white.king)};
    Boards empty = ~(men | boards_mirrored(men));
    Boards movers = checking_movers(&white, target, empty), several = movers & (movers - 1);
    white.knights ^= where_any(white.knights & movers) & (movers | target);
    FOR_UNROLLED (int i = 0; i < 2; i++)
        white.sliders[i] ^= where_any(white.sliders[i] & movers) & (movers | target);
    empty = (empty | movers) & ~target;
    Boards mated = is_mated(&white, &black, empty) & ~is_exposed(&white, &black, empty);
    uint64_t single = equal_words(several, NO_LANES);
    *mates = single & ~equal_words(mated & movers, NO_LANES);
    return ~single & ((1U << LANE_WORDS) - 1);
}

#endif

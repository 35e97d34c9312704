/* The children of short entries that have other pawns than their parents.
 *
 * Most ancestors are wanted only for the push of one pawn, which leaves a short key as it is.
 * Finding all their plays would cost ten times as much. Instead a few sets of squares, the same for
 * a whole run, sort its positions into those where the change cannot happen, those where it surely
 * does, and the few that full_keys.h must play out. */
#ifndef GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_LEAVING_H
#define GAMECENSUS_GAMES_CHESS_MIRROR_SLICED_LEAVING_H

#include "games/chess/mirror/full_keys.h"
#include "games/chess/mirror/sliced/lanes.h"

typedef struct {
    Bitboard queen, knights, bishops, rooks;
} PieceSets;

ALWAYS_INLINE PieceSets any_piece_on(Bitboard squares)
{
    return (PieceSets){squares, squares, squares, squares};
}

/* Looks each byte up among the 16 bytes of two numbers; 0 where its top bit is set. */
ALWAYS_INLINE Lanes look_up(uint64_t low, uint64_t high, Lanes indices)
{
    __m128i table = _mm_set_epi64x((long long)high, (long long)low);
#if LANE_BYTES == 64
    return (Lanes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), (__m512i)indices);
#else
    return (Lanes)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), (__m256i)indices);
#endif
}

/* A bit for each of up to 64 keys in which some piece stands in his set. */
ALWAYS_INLINE uint64_t keys_with(const ShortKey *keys, size_t count, PieceSets sets)
{
    uint64_t without = 0;
    for (size_t i = 0; i < count; i += LANE_WORDS) {
        Lanes codes;
        memcpy(&codes, keys + i, sizeof codes);
        /* ABSENT has its top bit set, and so has no file. */
        Lanes files = (codes >> 1 & 0x0707070707070707) | (codes & 0x8080808080808080);
        Lanes ranks = codes >> 4 & 0x0707070707070707;
        Lanes hits = (look_up(sets.queen, sets.knights, ranks | 0x8080808008080080) |
                      look_up(sets.bishops, sets.rooks, ranks | 0x0808000080808080)) &
                     look_up(0x8040201008040201, 0, files);
        without |= equal_words(hits, NO_LANES) << i;
    }
    return ~without & (~0ULL >> (64 - count));
}

/* Where a slider would have to stand to be aimed at Black's king through one of some squares. */
ALWAYS_INLINE PieceSets aimed_through(Square black_king, Bitboard squares)
{
    const SquareLines *view = &square_lines[black_king];
    Bitboard lines = 0;
    for (squares &= view->bishop | view->rook; squares;) {
        Square square = pop_square(&squares);
        Bitboard side = square > black_king ? -bit(square) << 1 : bit(square) - 1;
        lines |= line_through[black_king][square] & side;
    }
    return (PieceSets){lines, 0, lines & view->bishop, lines & view->rook};
}

/* Plays out the change in those of 64 positions that a set marks. */
ALWAYS_INLINE void play_out_marked(Arrivals *arrivals, const Run *run, Bitboard pawns,
                                   PawnChange change, size_t first, uint64_t marked)
{
    while (marked)
        add_leaving_children(arrivals, run_entry(run, pawns, first + (size_t)pop_square(&marked)),
                             change);
}

static void play_out_those_with(Arrivals *arrivals, const Run *run, Bitboard pawns,
                                PawnChange change, PieceSets sets)
{
    for (size_t i = 0; i < run->count; i += 64)
        play_out_marked(arrivals, run, pawns, change, i,
                        keys_with(run_short_keys(run) + i, smaller(run->count - i, 64), sets));
}

/* A push, or the capture of a pawn, by a pawn that gives no check. Landing only closes lines, and
 * the pair that it leaves opens one only if a slider is aimed at a king through it. By symmetry,
 * that is a white slider aimed at Black's king. Otherwise the step is legal, and so is its
 * reflection. As passing_steps has it, a capture en passant then matters only if a slider is aimed
 * through the pawn that takes or is taken. */
static void add_plain_steps(Arrivals *arrivals, const Run *run, Bitboard pawns, PawnChange change,
                            Bitboard path, Bitboard takers)
{
    Bitboard leaving = pair_of(change.from) | (takers ? takers | bit(change.to + 8) : 0);
    PieceSets doubtful = aimed_through(mirror_square(run->king), leaving);
    for (size_t i = 0; i < run->count; i += 64) {
        const ShortKey *keys = run_short_keys(run) + i;
        size_t count = smaller(run->count - i, 64);
        uint64_t open = ~keys_with(keys, count, any_piece_on(path)) & (~0ULL >> (64 - count));
        uint64_t in_doubt = doubtful.queen ? open & keys_with(keys, count, doubtful) : 0;
        ShortEntry *out = arrivals->shorts + arrivals->short_count;
        arrivals->short_count += (size_t)popcount(open & ~in_doubt);
        for (uint64_t sure = open & ~in_doubt; sure;)
            *out++ = run_short_entry(run, i + (size_t)pop_square(&sure));
        arrivals_make_room(arrivals);
        play_out_marked(arrivals, run, pawns, change, i, in_doubt);
    }
}

static void add_pawn_steps(MirrorWorker *worker, const Run *run, Bitboard pawns, PawnChange change)
{
    Square from = change.from, to = change.to, black_king = mirror_square(run->king);
    bool pushes = file_of(from) == file_of(to);
    Bitboard path = pushes ? pair_of(from + 8) | pair_of(to) : 0;
    Bitboard takers = to == from + 16 ? pawn_attackers(WHITE, to + 16) & pawns : 0;
    if (path & bit(run->king))
        return;
    if (!pushes && !(mirror_set(pawns) & bit(to)))
        play_out_those_with(&worker->arrivals, run, pawns, change,
                            any_piece_on(bit(mirror_square(to))));
    else if (pawn_attackers(WHITE, black_king) & (bit(to) | (takers ? bit(to + 16) : 0)))
        expand_one_by_one(worker, run, pawns, change, (Ownership){0});
    else
        add_plain_steps(&worker->arrivals, run, pawns, change, path, takers);
}

/* Only a piece that reaches the victim past the pawns and kings can take him. A capture that checks
 * by a leap, or from next to the king on another file, is never mirrored: its reflection neither
 * takes the checker nor blocks him. */
static void add_pawn_losses(MirrorWorker *worker, const Run *run, Bitboard pawns, PawnChange change)
{
    Square victim = mirror_square(change.from), black_king = mirror_square(run->king);
    if (bit(change.from) & RANK(7) || king_attacks(run->king) & bit(victim)) {
        expand_one_by_one(worker, run, pawns, change, (Ownership){0});
        return;
    }
    Bitboard fixed = pawns | mirror_set(pawns) | pair_of(run->king);
    Bitboard diagonals = bishop_attacks(victim, fixed);
    Bitboard straights = rook_attacks(victim, fixed) & ~across_middle(victim);
    bool touches = king_attacks(black_king) & bit(victim);
    PieceSets takers = {
        .queen = touches ? 0 : diagonals | straights,
        .knights = knight_attacks(black_king) & bit(victim) ? 0 : knight_attacks(victim),
        .bishops = touches && square_lines[black_king].bishop & bit(victim) ? 0 : diagonals,
        .rooks = straights};
    play_out_those_with(&worker->arrivals, run, pawns, change, takers);
}

#endif

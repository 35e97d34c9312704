/* The rules as a rule book gives them: try every move that a man's pattern allows, and keep those
 * that leave the king unattacked. The fast kernels are tested against this file, so it knows
 * nothing of pins or checking lines, and walks the board itself instead of using their tables. */
#include "games/chess/position.h"

#include <assert.h>
#include <stdlib.h>

typedef struct {
    int files, ranks;
} Displacement;

typedef struct {
    Move *moves;
    size_t count;
} MoveBuffer;

/* The rook's four directions, then the bishop's. */
static const Displacement compass[8] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                        {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
static const Displacement leaps[8] = {{1, 2},   {2, 1},   {2, -1}, {1, -2},
                                      {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}};

static const struct {
    const Displacement *steps;
    int step_count;
    bool slides;
} patterns[] = {
    [KNIGHT] = {leaps, 8, false}, [BISHOP] = {compass + 4, 4, true}, [ROOK] = {compass, 4, true},
    [QUEEN] = {compass, 8, true}, [KING] = {compass, 8, false},
};

/* NO_SQUARE off the board. */
static Square step_from(Square square, Displacement step)
{
    int file = file_of(square) + step.files, rank = rank_of(square) + step.ranks;
    return file < 0 || file > 7 || rank < 0 || rank > 7 ? NO_SQUARE : 8 * rank + file;
}

static int forward(Colour colour)
{
    return colour == WHITE ? 1 : -1;
}

static Bitboard occupied(const Position *position)
{
    return position->colours[WHITE] | position->colours[BLACK];
}

static Bitboard attacks(const Position *position, Square from, Colour colour, Piece piece)
{
    Bitboard reached = 0;
    if (piece == PAWN) {
        for (int side = -1; side <= 1; side += 2) {
            Square to = step_from(from, (Displacement){side, forward(colour)});
            if (to != NO_SQUARE)
                reached |= bit(to);
        }
        return reached;
    }
    for (int i = 0; i < patterns[piece].step_count; i++) {
        Displacement step = patterns[piece].steps[i];
        for (Square to = step_from(from, step); to != NO_SQUARE; to = step_from(to, step)) {
            reached |= bit(to);
            if (!patterns[piece].slides || occupied(position) & bit(to))
                break;
        }
    }
    return reached;
}

/* A man attacks a square just when its like, of the other colour, would attack it from there. */
static bool attacked(const Position *position, Square square, Colour by)
{
    for (Piece piece = PAWN; piece <= KING; piece++) {
        Bitboard men = position->pieces[piece] & position->colours[by];
        if (men && attacks(position, square, opponent_of(by), piece) & men)
            return true;
    }
    return false;
}

bool position_king_attacked(const Position *position, Colour colour)
{
    Square king = first_square(position->pieces[KING] & position->colours[colour]);
    return attacked(position, king, opponent_of(colour));
}

bool position_in_check(const Position *position)
{
    return position_king_attacked(position, position->turn);
}

Bitboard position_checkers(const Position *position)
{
    Bitboard king = position->pieces[KING] & position->colours[position->turn], checkers = 0;
    Colour enemy = opponent_of(position->turn);
    for (Bitboard men = position->colours[enemy]; men;) {
        Square from = pop_square(&men);
        if (attacks(position, from, enemy, position_piece_at(position, from)) & king)
            checkers |= bit(from);
    }
    return checkers;
}

static bool men_are_valid(const Position *position)
{
    Bitboard men = 0;
    for (Piece piece = PAWN; piece <= KING; piece++) {
        if (men & position->pieces[piece])
            return false;
        men |= position->pieces[piece];
    }
    for (Colour colour = WHITE; colour <= BLACK; colour++)
        if (popcount(position->pieces[KING] & position->colours[colour]) != 1 ||
            popcount(position->colours[colour]) > 16)
            return false;
    return men == occupied(position) && !(position->colours[WHITE] & position->colours[BLACK]) &&
           !(position->pieces[PAWN] & (RANK(1) | RANK(8)));
}

static bool castling_is_valid(const Position *position)
{
    Bitboard rooks = 0;
    for (Colour colour = WHITE; colour <= BLACK; colour++) {
        Bitboard at_home = position->colours[colour] & home_rank(colour);
        Bitboard king = at_home & position->pieces[KING], rights = at_home & position->castling;
        if (king && !several(rights & (king - 1)) && !several(rights & ~(king - 1)))
            rooks |= at_home & position->pieces[ROOK];
    }
    return !(position->castling & ~rooks);
}

static bool en_passant_is_valid(const Position *position)
{
    Square passed = position->en_passant;
    int ahead = 8 * forward(position->turn);
    Bitboard pushed = position->pieces[PAWN] & position->colours[opponent_of(position->turn)];
    return passed == NO_SQUARE ||
           (rank_of(passed) == (position->turn == WHITE ? 5 : 2) && pushed & bit(passed - ahead) &&
            !(occupied(position) & (bit(passed) | bit(passed + ahead))));
}

bool position_is_valid(const Position *position)
{
    return (position->turn == WHITE || position->turn == BLACK) && men_are_valid(position) &&
           castling_is_valid(position) && en_passant_is_valid(position) &&
           !position_king_attacked(position, opponent_of(position->turn));
}

bool position_is_mate(const Position *position)
{
    Move moves[MAX_MOVES];
    return position_in_check(position) && position_moves(position, moves) == 0;
}

Piece position_piece_at(const Position *position, Square square)
{
    Piece piece = PAWN;
    while (piece < NO_PIECE && !(position->pieces[piece] & bit(square)))
        piece++;
    return piece;
}

void position_place(Position *position, Square square, Colour colour, Piece piece)
{
    position->colours[colour] |= bit(square);
    position->pieces[piece] |= bit(square);
}

static void clear_square(Position *position, Square square)
{
    position->colours[WHITE] &= ~bit(square);
    position->colours[BLACK] &= ~bit(square);
    for (Piece piece = PAWN; piece <= KING; piece++)
        position->pieces[piece] &= ~bit(square);
    position->castling &= ~bit(square);
}

Move position_castling(const Position *position, Square rook)
{
    Colour colour = rank_of(rook) == 0 ? WHITE : BLACK;
    Square king = first_square(position->pieces[KING] & position->colours[colour]);
    bool usual = file_of(king) == 4 && bit(rook) & (FILE_A | FILE_H);
    return (Move){king, usual ? king + (rook > king ? 2 : -2) : rook, NO_PIECE};
}

Square position_castling_rook(const Position *position, Move move)
{
    if (!(position->pieces[KING] & bit(move.from)))
        return NO_SQUARE;
    Bitboard own_rook = position->colours[position->turn] & bit(move.to);
    if (own_rook)
        return first_square(own_rook);
    if (abs(move.to - move.from) == 2)
        return move.to > move.from ? move.from + 3 : move.from - 4;
    return NO_SQUARE;
}

bool position_castles_as_usual(const Position *position)
{
    for (Bitboard rooks = position->castling; rooks;) {
        Square rook = pop_square(&rooks);
        if (position_castling(position, rook).to == rook)
            return false;
    }
    return true;
}

/* Wherever they start, king and rook end on the c- and d-files, or on the g- and f-files. */
static Square castled_square(Square king, Square rook, Piece piece)
{
    int file = rook > king ? (piece == KING ? 6 : 5) : (piece == KING ? 2 : 3);
    return 8 * rank_of(king) + file;
}

static Position castle(const Position *position, Square king, Square rook)
{
    Position after = *position;
    clear_square(&after, king);
    clear_square(&after, rook);
    position_place(&after, castled_square(king, rook, KING), position->turn, KING);
    position_place(&after, castled_square(king, rook, ROOK), position->turn, ROOK);
    after.castling &= ~home_rank(position->turn);
    after.en_passant = NO_SQUARE;
    after.turn = opponent_of(position->turn);
    return after;
}

/* The move may leave the king attacked. */
static Position try_move(const Position *position, Move move)
{
    Square rook = position_castling_rook(position, move);
    if (rook != NO_SQUARE)
        return castle(position, move.from, rook);
    Colour mover = position->turn;
    Piece piece = position_piece_at(position, move.from);
    Square midway = (move.from + move.to) / 2;
    Position after = *position;
    clear_square(&after, move.from);
    clear_square(&after, move.to);
    position_place(&after, move.to, mover, move.promotion == NO_PIECE ? piece : move.promotion);
    if (piece == PAWN && move.to == position->en_passant)
        clear_square(&after, move.to - 8 * forward(mover));
    if (piece == KING)
        after.castling &= ~home_rank(mover);
    after.en_passant = piece == PAWN && abs(move.to - move.from) == 16 ? midway : NO_SQUARE;
    after.turn = opponent_of(mover);
    return after;
}

Position position_after(const Position *position, Move move)
{
    Position after = try_move(position, move);
    assert(position_is_valid(&after));
    return after;
}

static void add_if_legal(const Position *position, Move move, MoveBuffer *buffer)
{
    Position after = try_move(position, move);
    if (!position_king_attacked(&after, position->turn))
        buffer->moves[buffer->count++] = move;
}

static Bitboard pawn_targets(const Position *position, Square from)
{
    Colour mover = position->turn;
    Bitboard prey = position->colours[opponent_of(mover)];
    if (position->en_passant != NO_SQUARE)
        prey |= bit(position->en_passant);
    Bitboard targets = attacks(position, from, mover, PAWN) & prey;
    int steps = rank_of(from) == (mover == WHITE ? 1 : 6) ? 2 : 1;
    for (int step = 1; step <= steps; step++) {
        Square to = from + 8 * step * forward(mover);
        if (occupied(position) & bit(to))
            break;
        targets |= bit(to);
    }
    return targets;
}

/* From one square of a rank to another, both included. */
static Bitboard stretch(Square from, Square to)
{
    Bitboard squares = bit(to);
    for (; from != to; from += to > from ? 1 : -1)
        squares |= bit(from);
    return squares;
}

/* The king is tested again once he has landed, as after any move. */
static bool may_castle(const Position *position, Square king, Square rook)
{
    Bitboard crossed = stretch(king, castled_square(king, rook, KING));
    Bitboard ways = crossed | stretch(rook, castled_square(king, rook, ROOK));
    if (ways & occupied(position) & ~(bit(king) | bit(rook)))
        return false;
    while (crossed)
        if (attacked(position, pop_square(&crossed), opponent_of(position->turn)))
            return false;
    return true;
}

static Bitboard castling_targets(const Position *position, Square king)
{
    Bitboard targets = 0;
    for (Bitboard rooks = position->castling & position->colours[position->turn]; rooks;) {
        Square rook = pop_square(&rooks);
        if (may_castle(position, king, rook))
            targets |= bit(position_castling(position, rook).to);
    }
    return targets;
}

static void add_moves(const Position *position, Square from, Bitboard onto, MoveBuffer *buffer)
{
    Piece piece = position_piece_at(position, from);
    Bitboard targets = piece == PAWN ? pawn_targets(position, from)
                                     : attacks(position, from, position->turn, piece);
    targets &= ~position->colours[position->turn];
    if (piece == KING)
        targets |= castling_targets(position, from);
    for (targets &= onto; targets;) {
        Square to = pop_square(&targets);
        if (piece == PAWN && bit(to) & (RANK(1) | RANK(8))) {
            for (Piece promotion = KNIGHT; promotion <= QUEEN; promotion++)
                add_if_legal(position, (Move){from, to, promotion}, buffer);
        } else {
            add_if_legal(position, (Move){from, to, NO_PIECE}, buffer);
        }
    }
}

size_t position_moves(const Position *position, Move moves[MAX_MOVES])
{
    assert(position_is_valid(position));
    MoveBuffer buffer = {moves, 0};
    for (Bitboard men = position->colours[position->turn]; men;)
        add_moves(position, pop_square(&men), ~(Bitboard)0, &buffer);
    return buffer.count;
}

bool position_allows(const Position *position, Move move)
{
    if (!(position->colours[position->turn] & bit(move.from)))
        return false;
    Move moves[MAX_MOVES];
    MoveBuffer buffer = {moves, 0};
    add_moves(position, move.from, bit(move.to), &buffer);
    for (size_t i = 0; i < buffer.count; i++)
        if (move_equal(moves[i], move))
            return true;
    return false;
}

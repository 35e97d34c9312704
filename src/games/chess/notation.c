#include "games/chess/notation.h"

#include <ctype.h>
#include <stdio.h>

static const char letters[] = PIECE_LETTERS;

/* What a word says about a move. */
typedef struct {
    Bitboard from, to;
    Piece piece; /* NO_PIECE for any */
    Piece promotion;
    int castles; /* 1 for O-O, -1 for O-O-O, and 0 where the word gives squares */
} Pattern;

char *notation_uci(Move move, char text[MOVE_TEXT_SIZE])
{
    memset(text, 0, MOVE_TEXT_SIZE);
    sprintf(text, "%c%c%c%c", SQUARE_LETTERS(move.from), SQUARE_LETTERS(move.to));
    if (move.promotion != NO_PIECE)
        text[4] = (char)tolower(letters[move.promotion]);
    return text;
}

char *notation_uci_chess960(const Position *position, Move move, char text[MOVE_TEXT_SIZE])
{
    Square rook = position_castling_rook(position, move);
    return notation_uci(rook == NO_SQUARE ? move : (Move){move.from, rook, NO_PIECE}, text);
}

/* Writes as little of a piece's origin as tells it from others that could go to the same square. */
static char *write_origin(const Position *position, Move move, Piece piece, char *out)
{
    Bitboard rivals = 0;
    for (Bitboard others = position->pieces[piece] & ~bit(move.from); others;) {
        Square from = pop_square(&others);
        if (position_allows(position, (Move){from, move.to, NO_PIECE}))
            rivals |= bit(from);
    }
    bool file_shared = rivals & FILE_A << file_of(move.from);
    bool rank_shared = rivals & RANK(rank_of(move.from) + 1);
    if (rivals && (!file_shared || rank_shared))
        *out++ = (char)('a' + file_of(move.from));
    if (file_shared)
        *out++ = (char)('1' + rank_of(move.from));
    return out;
}

static char *write_unmarked(const Position *position, Move move, char *out)
{
    Piece piece = position_piece_at(position, move.from);
    if (position_castling_rook(position, move) != NO_SQUARE)
        return stpcpy(out, move.to > move.from ? "O-O" : "O-O-O");
    bool captures = piece == PAWN ? file_of(move.from) != file_of(move.to)
                                  : position_piece_at(position, move.to) != NO_PIECE;
    if (piece != PAWN) {
        *out++ = letters[piece];
        out = write_origin(position, move, piece, out);
    } else if (captures) {
        *out++ = (char)('a' + file_of(move.from));
    }
    out += sprintf(out, "%s%c%c", captures ? "x" : "", SQUARE_LETTERS(move.to));
    if (move.promotion != NO_PIECE)
        out += sprintf(out, "=%c", letters[move.promotion]);
    return out;
}

char *notation_san(const Position *position, Move move, char text[MOVE_TEXT_SIZE])
{
    memset(text, 0, MOVE_TEXT_SIZE);
    char *end = write_unmarked(position, move, text);
    Position after = position_after(position, move);
    if (position_in_check(&after))
        *end = position_is_mate(&after) ? '#' : '+';
    return text;
}

static bool is_file(char letter)
{
    return letter >= 'a' && letter <= 'h';
}

static bool is_rank(char digit)
{
    return digit >= '1' && digit <= '8';
}

/* NO_PIECE if the letter names none. */
static Piece piece_named(char letter)
{
    const char *found = letter ? strchr(letters, toupper((unsigned char)letter)) : NULL;
    return found ? (Piece)(found - letters) : NO_PIECE;
}

/* Keeps the characters that choose the move, in lower case. False if they are too many. */
static bool strip_marks(Token word, char core[MOVE_TEXT_SIZE])
{
    int length = 0;
    memset(core, 0, MOVE_TEXT_SIZE);
    for (int i = 0; i < word.length; i++) {
        if (strchr("xX:-=/+#!?", word.start[i]))
            continue;
        if (length == MOVE_TEXT_SIZE - 1)
            return false;
        core[length++] = (char)tolower((unsigned char)word.start[i]);
    }
    return true;
}

static bool read_castling(const char *core, Pattern *pattern)
{
    size_t length = strlen(core);
    if (strspn(core, "o0") != length || length < 2 || length > 3)
        return false;
    *pattern = (Pattern){~(Bitboard)0, 0, KING, NO_PIECE, length == 2 ? 1 : -1};
    return true;
}

/* The letter b is a file, but B is a bishop, except in UCI written in capitals (B1C3). */
static bool begins_with_piece(Token word, const char *core)
{
    if (core[0] != 'b')
        return piece_named(core[0]) != NO_PIECE;
    bool capitals = word.length >= 4 && is_rank(core[1]) && is_file(core[2]) &&
                    isupper((unsigned char)word.start[2]);
    return word.start[0] == 'B' && !capitals;
}

/* Reads [piece][file][rank] file rank [promotion]. */
static bool read_pattern(Token word, const char *core, Pattern *pattern)
{
    const char *start = core, *end = core + strlen(core);
    *pattern = (Pattern){~(Bitboard)0, 0, NO_PIECE, NO_PIECE, 0};
    if (begins_with_piece(word, core))
        pattern->piece = piece_named(*start++);
    if (end > start && piece_named(end[-1]) != NO_PIECE)
        pattern->promotion = piece_named(*--end);
    if (end - start < 2 || !is_file(end[-2]) || !is_rank(end[-1]))
        return false;
    end -= 2;
    pattern->to = bit(8 * (end[1] - '1') + end[0] - 'a');
    bool bare = start == end;
    if (start < end && is_file(*start))
        pattern->from &= FILE_A << (*start++ - 'a');
    if (start < end && is_rank(*start))
        pattern->from &= RANK(*start++ - '0');
    if (pattern->piece == NO_PIECE && several(pattern->from))
        pattern->piece = PAWN;
    if (pattern->piece == PAWN && bare)
        pattern->from = FILE_A << (end[0] - 'a');
    return start == end;
}

static bool read_word(Token word, Pattern *pattern)
{
    char core[MOVE_TEXT_SIZE];
    return strip_marks(word, core) &&
           (read_castling(core, pattern) || read_pattern(word, core, pattern));
}

bool notation_is_move(Token word)
{
    Pattern pattern;
    return read_word(word, &pattern);
}

/* Gives castling its target square. Lichess, and engines that play Chess960, write it as the king
 * taking his own rook. */
static void aim_castling(const Position *position, Pattern *pattern)
{
    for (Bitboard rooks = position->castling & position->colours[position->turn]; rooks;) {
        Square rook = pop_square(&rooks);
        Move move = position_castling(position, rook);
        if (pattern->castles == (rook > move.from ? 1 : -1) ||
            (pattern->from == bit(move.from) && pattern->to == bit(rook))) {
            pattern->to = bit(move.to);
            return;
        }
    }
}

/* Returns the number of legal moves that fit, and sets *move to one of them. */
static int find_moves(const Position *position, Pattern pattern, Move *move)
{
    Move moves[MAX_MOVES];
    size_t count = position_moves(position, moves);
    if (pattern.piece != NO_PIECE)
        pattern.from &= position->pieces[pattern.piece];
    int found = 0;
    for (size_t i = 0; i < count; i++) {
        if (pattern.from & bit(moves[i].from) && pattern.to & bit(moves[i].to) &&
            pattern.promotion == moves[i].promotion) {
            *move = moves[i];
            found++;
        }
    }
    return found;
}

bool notation_parse(const Position *position, Token word, Move *move, Error *error)
{
    Pattern pattern;
    if (!read_word(word, &pattern))
        return error_set(error, STATUS_USAGE, "'%.*s' is not a move; %s", TOKEN_QUOTE(word),
                         *word.start == '(' ? "leave out the variations in brackets"
                                            : "write moves as e4, Nf3 and O-O, or as e2e4");
    aim_castling(position, &pattern);
    int found = find_moves(position, pattern, move);
    if (found == 1)
        return true;
    if (found > 1)
        return error_set(error, STATUS_USAGE,
                         "'%.*s' fits %d moves; add the file or rank that the man starts from",
                         TOKEN_QUOTE(word), found);
    if (pattern.promotion == NO_PIECE) {
        pattern.promotion = QUEEN;
        if (find_moves(position, pattern, move))
            return error_set(error, STATUS_USAGE, "'%.*s' promotes a pawn; add Q, R, B or N",
                             TOKEN_QUOTE(word));
    }
    return error_set(error, STATUS_USAGE, "'%.*s' is not a legal move for %s", TOKEN_QUOTE(word),
                     colour_name(position->turn));
}

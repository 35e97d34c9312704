#include "games/chess/fen.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "games/chess/token.h"

#define refuse(...) error_set(error, STATUS_USAGE, __VA_ARGS__)

static const char letters[] = PIECE_LETTERS;

/* A semicolon belongs to the EPD operations, and so ends the fields. */
static Token next_field(const char **text)
{
    return token_next(text, ";");
}

static bool has_man(const Position *position, Square square, Colour colour, Piece piece)
{
    return position->colours[colour] & position->pieces[piece] & bit(square);
}

static bool read_rank(Token text, int rank, Position *position, Error *error)
{
    int file = 0;
    for (int i = 0; i < text.length && file <= 8; i++) {
        int letter = (unsigned char)text.start[i];
        const char *piece = strchr(letters, toupper(letter));
        if (letter >= '1' && letter <= '9') {
            file += letter - '0';
        } else if (!piece) {
            return refuse("rank %d ('%.*s') may hold only the letters PNBRQK and pnbrqk, and the "
                          "digits 1 to 8",
                          rank + 1, TOKEN_QUOTE(text));
        } else if (file++ < 8) {
            position_place(position, 8 * rank + file - 1, isupper(letter) ? WHITE : BLACK,
                           (Piece)(piece - letters));
        }
    }
    if (file < 8)
        return refuse("rank %d ('%.*s') is short: it has %d squares, not 8", rank + 1,
                      TOKEN_QUOTE(text), file);
    if (file > 8)
        return refuse("rank %d ('%.*s') is long: it has more than 8 squares", rank + 1,
                      TOKEN_QUOTE(text));
    return true;
}

static bool read_board(Token field, Position *position, Error *error)
{
    if (!field.length)
        return refuse("the position is empty; give a FEN, or 'startpos'");
    if (!strncasecmp(field.start, "http", 4) || memmem(field.start, field.length, ".org/", 5))
        return refuse("'%.*s' is a web address; give only the FEN in it", TOKEN_QUOTE(field));
    int ranks = 1;
    for (int i = 0; i < field.length; i++)
        ranks += field.start[i] == '/';
    if (ranks != 8)
        return refuse("the board '%.*s' needs 8 ranks with '/' between them, and has %d",
                      TOKEN_QUOTE(field), ranks);
    const char *text = field.start;
    for (int rank = 7; rank >= 0; rank--) {
        const char *end = rank ? strchr(text, '/') : field.start + field.length;
        if (!read_rank((Token){text, (int)(end - text)}, rank, position, error))
            return false;
        text = end + 1;
    }
    return true;
}

static bool check_men(const Position *position, Error *error)
{
    for (Colour colour = WHITE; colour <= BLACK; colour++) {
        int kings = popcount(position->pieces[KING] & position->colours[colour]);
        int men = popcount(position->colours[colour]);
        if (kings == 0)
            return refuse("%s has no king", colour_name(colour));
        if (kings > 1)
            return refuse("%s has %d kings", colour_name(colour), kings);
        if (men > 16)
            return refuse("%s has %d men, and a side may have at most 16", colour_name(colour),
                          men);
    }
    Bitboard stranded = position->pieces[PAWN] & (RANK(1) | RANK(8));
    if (stranded)
        return refuse("there is a pawn on %c%c, but pawns cannot stand on rank 1 or 8",
                      SQUARE_LETTERS(first_square(stranded)));
    return true;
}

static bool read_turn(Token field, Position *position, Error *error)
{
    if (!field.length)
        return refuse("the side to move is missing; follow the board with fields such as "
                      "'w KQkq -', and put the whole FEN in quotes");
    if (!token_is(field, "w") && !token_is(field, "b"))
        return refuse("the side to move is '%.*s', and must be 'w' or 'b'", TOKEN_QUOTE(field));
    position->turn = token_is(field, "w") ? WHITE : BLACK;
    Colour waiting = opponent_of(position->turn);
    if (position_king_attacked(position, waiting))
        return refuse("the side not to move (%s) is in check", colour_name(waiting));
    return true;
}

/* Finds the rook that K, Q, k or q names in the usual game. */
static bool find_corner_rook(char letter, Colour colour, const Position *position, Square *rook,
                             Error *error)
{
    Square corner = first_square(home_rank(colour)), king = corner + 4;
    *rook = toupper(letter) == 'K' ? corner + 7 : corner;
    bool king_at_home = has_man(position, king, colour, KING);
    if (king_at_home && has_man(position, *rook, colour, ROOK))
        return true;
    return refuse("the castling right '%c' needs %s's %s on %c%c; for Chess960, write the rook's "
                  "file instead, or set the key 'chess960'",
                  letter, colour_name(colour), king_at_home ? "rook" : "king",
                  SQUARE_LETTERS(king_at_home ? *rook : king));
}

/* Finds the rook that a letter names in Chess960: by its file, or as the outermost on one side. */
static bool find_chess960_rook(char letter, Colour colour, const Position *position, Square *rook,
                               Error *error)
{
    Bitboard at_home = position->colours[colour] & home_rank(colour);
    Bitboard king = at_home & position->pieces[KING], rooks = at_home & position->pieces[ROOK];
    Square corner = first_square(home_rank(colour));
    if (!king)
        return refuse("the castling right '%c' needs %s's king on rank %d", letter,
                      colour_name(colour), rank_of(corner) + 1);
    int name = toupper(letter);
    if (name != 'K' && name != 'Q') {
        *rook = corner + name - 'A';
        return rooks & bit(*rook) || refuse("the castling right '%c' needs %s's rook on %c%c",
                                            letter, colour_name(colour), SQUARE_LETTERS(*rook));
    }
    for (*rook = name == 'K' ? corner + 7 : corner; bit(*rook) != king;
         *rook += name == 'K' ? -1 : 1)
        if (rooks & bit(*rook))
            return true;
    return refuse("the castling right '%c' needs a rook of %s's between the king and the %c-file",
                  letter, colour_name(colour), name == 'K' ? 'h' : 'a');
}

static bool grant_right(char letter, bool x_fen, Position *position, Error *error)
{
    Colour colour = isupper(letter) ? WHITE : BLACK;
    Square rook;
    if (strchr("KQkq", letter) && !x_fen
            ? !find_corner_rook(letter, colour, position, &rook, error)
            : !find_chess960_rook(letter, colour, position, &rook, error))
        return false;
    if (position->castling & bit(rook))
        return refuse("the castling right '%c' is given twice", letter);
    Bitboard below_king = (position->pieces[KING] & position->colours[colour]) - 1;
    if (position->castling & home_rank(colour) &
        (bit(rook) & below_king ? below_king : ~below_king))
        return refuse("the castling right '%c' is the second on that side of %s's king", letter,
                      colour_name(colour));
    position->castling |= bit(rook);
    return true;
}

static bool read_castling(Token field, bool x_fen, Position *position, Error *error)
{
    if (!field.length)
        return refuse("the castling rights are missing; write '-' for none");
    if (token_is(field, "-"))
        return true;
    if (strspn(field.start, "KQkqABCDEFGHabcdefgh") < (size_t)field.length)
        return refuse("the castling rights '%.*s' must be '-' or letters of 'KQkq', or for "
                      "Chess960 the files of the rooks",
                      TOKEN_QUOTE(field));
    for (int i = 0; i < field.length; i++)
        if (!grant_right(field.start[i], x_fen, position, error))
            return false;
    return true;
}

static bool read_en_passant(Token field, Position *position, Error *error)
{
    if (!field.length)
        return refuse("the en-passant square is missing; write '-' for none");
    if (token_is(field, "-"))
        return true;
    int file = tolower((unsigned char)field.start[0]) - 'a', rank = field.start[1] - '1';
    if (field.length != 2 || file < 0 || file > 7 || rank < 0 || rank > 7)
        return refuse("the en-passant square '%.*s' must be '-' or a square, such as e3",
                      TOKEN_QUOTE(field));
    bool white = position->turn == WHITE;
    if (rank != (white ? 5 : 2))
        return refuse("the en-passant square %.2s must be on rank %d when %s is to move",
                      field.start, white ? 6 : 3, colour_name(position->turn));
    Square passed = 8 * rank + file, pawn = white ? passed - 8 : passed + 8;
    Square home = white ? passed + 8 : passed - 8;
    Colour pusher = opponent_of(position->turn);
    if (!has_man(position, pawn, pusher, PAWN))
        return refuse("the en-passant square %.2s needs %s's pawn on %c%c", field.start,
                      colour_name(pusher), SQUARE_LETTERS(pawn));
    if ((position->colours[WHITE] | position->colours[BLACK]) & (bit(passed) | bit(home)))
        return refuse("the en-passant square %.2s must be empty, and so must %c%c", field.start,
                      SQUARE_LETTERS(home));
    position->en_passant = passed;
    return true;
}

/* An opcode is a name. Without the semicolon that should end the operation, it must have an operand
 * and no digit, or it could be a move. */
static bool begins_operation(Token opcode, const char *rest)
{
    bool plain = true;
    for (int i = 0; i < opcode.length; i++) {
        int letter = (unsigned char)opcode.start[i];
        if (!isalpha(letter) && (i == 0 || (!isdigit(letter) && letter != '_')))
            return false;
        plain &= !isdigit(letter);
    }
    return strchr(rest, ';') || (plain && next_field(&rest).length);
}

/* Skips the counters. What follows must look like an EPD operation, and not like moves or a second
 * position, which the user would expect to count. */
static bool check_remainder(const char *text, Error *error)
{
    Token field = next_field(&text);
    for (int i = 0; i < 2 && strspn(field.start, "0123456789") == (size_t)field.length; i++)
        field = next_field(&text);
    if (token_is(field, "moves"))
        return refuse("a FEN cannot hold moves; give them with the 'moves' key");
    if (field.length && !begins_operation(field, text))
        return refuse("'%.*s' after the position is neither a move counter nor an EPD operation",
                      TOKEN_QUOTE(field));
    return true;
}

static bool read_fields(const char **text, bool x_fen, Position *position, Error *error)
{
    *position = (Position){.en_passant = NO_SQUARE};
    return read_board(next_field(text), position, error) && check_men(position, error) &&
           read_turn(next_field(text), position, error) &&
           read_castling(next_field(text), x_fen, position, error) &&
           read_en_passant(next_field(text), position, error);
}

static bool read_position(const char *text, bool x_fen, Position *position, Error *error)
{
    const char *rest = text, *start = FEN_START;
    if (token_is(next_field(&rest), "startpos"))
        return read_fields(&start, x_fen, position, error) && check_remainder(rest, error);
    return read_fields(&text, x_fen, position, error) && check_remainder(text, error);
}

/* Passes the quotes, the PGN tag or the engine's command that a FEN was copied with. */
static const char *unwrap(char *text)
{
    static const char wrappers[] = "[]\"'`";
    if (strcspn(text, wrappers) < strcspn(text, "/"))
        for (char *wrapper = text; (wrapper = strpbrk(wrapper, wrappers));)
            *wrapper = ' ';
    for (const char *start = text, *rest = text;; start = rest) {
        Token word = next_field(&rest);
        if (!token_is(word, "position") && !token_is(word, "fen") && !token_is(word, "fen:"))
            return start;
    }
}

bool fen_parse_as(const char *text, bool x_fen, Position *position, Error *error)
{
    static const Replacement in_addresses[] = {
        {"_", " "}, {"+", " "}, {"%20", " "}, {"%2F", "/"}, {0}};
    char *plain = text_replace(
        text, (const Replacement *[]){text_spaces, text_punctuation, in_addresses, NULL});
    if (!plain)
        return error_set(error, STATUS_FAILED, "out of memory");
    bool read = read_position(unwrap(plain), x_fen, position, error);
    free(plain);
    assert(!read || position_is_valid(position));
    return read;
}

bool fen_parse(const char *text, Position *position, Error *error)
{
    return fen_parse_as(text, false, position, error);
}

static char *write_rank(const Position *position, int rank, char *out)
{
    for (Square square = 8 * rank; square < 8 * rank + 8; square++) {
        Piece piece = position_piece_at(position, square);
        if (piece != NO_PIECE) {
            char letter = letters[piece];
            *out++ = position->colours[WHITE] & bit(square) ? letter : (char)tolower(letter);
        } else if (file_of(square) > 0 && isdigit(out[-1])) {
            out[-1]++;
        } else {
            *out++ = '1';
        }
    }
    *out++ = rank ? '/' : ' ';
    return out;
}

static char *write_castling(const Position *position, char *out)
{
    const char *names = position_castles_as_usual(position) ? "Q......K" : "ABCDEFGH";
    for (Colour colour = WHITE; colour <= BLACK; colour++)
        for (int file = 7; file >= 0; file--)
            if (position->castling & home_rank(colour) & FILE_A << file)
                *out++ = colour == WHITE ? names[file] : (char)tolower(names[file]);
    return stpcpy(out, position->castling ? " " : "- ");
}

char *fen_format(const Position *position, char text[FEN_TEXT_SIZE])
{
    char *out = text;
    for (int rank = 7; rank >= 0; rank--)
        out = write_rank(position, rank, out);
    out = stpcpy(out, position->turn == WHITE ? "w " : "b ");
    out = write_castling(position, out);
    if (position->en_passant == NO_SQUARE)
        *out++ = '-';
    else
        out += sprintf(out, "%c%c", SQUARE_LETTERS(position->en_passant));
    stpcpy(out, " 0 1");
    return text;
}

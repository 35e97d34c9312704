#include "games/chess/move_words.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "games/chess/fen.h"
#include "games/chess/notation.h"

#define refuse(...) error_set(error, STATUS_USAGE, __VA_ARGS__)
#define DIGITS "0123456789"

/* The other ways in which books and programs write a part of a move or a result. */
static const Replacement spellings[] = {
    {"♔", "K"},   {"♕", "Q"},   {"♖", "R"},   {"♗", "B"},   {"♘", "N"}, {"♙", "P"},
    {"♚", "K"},   {"♛", "Q"},   {"♜", "R"},   {"♝", "B"},   {"♞", "N"}, {"♟", "P"},
    {"(Q)", "Q"}, {"(R)", "R"}, {"(B)", "B"}, {"(N)", "N"}, {"×", "x"}, {"→", "-"},
    {"½", "1/2"}, {"_", " "},   {"%20", " "}, {0},
};

/* Marks of en passant, of a draw offer, of check, and of the merit of a move or position. */
static const Replacement marks[] = {
    {"(e.p.)", " "}, {"(ep)", " "}, {"e.p.", " "}, {"e. p.", " "}, {"e.p", " "},
    {"ep", " "},     {"(=)", " "},  {"(!)", " "},  {"(?)", " "},   {"(!?)", " "},
    {"(?!)", " "},   {"†", " "},    {"‡", " "},    {"‼", " "},     {"⁇", " "},
    {"⁉", " "},      {"⁈", " "},    {"±", " "},    {"Δ", " "},     {0},
};

/* Annotators take their other marks, such as ∓, ⩲, □ and ⇆, from Unicode's arrows, operators and
 * shapes: U+2190 to U+25FF, and U+27C0 to U+2BFF. UTF-8 sorts as the characters do. */
static void blank_symbols(char *text)
{
    for (; *text; text++)
        if ((strcmp(text, "\u2190") >= 0 && strcmp(text, "\u2600") < 0) ||
            (strcmp(text, "\u27c0") >= 0 && strcmp(text, "\u2c00") < 0))
            memset(text, ' ', strnlen(text, 3));
}

typedef struct {
    const char *rest;
    const Position *start;
    char *end;          /* of the words kept */
    int count;          /* of the words kept */
    Token result;       /* empty until there is one */
    int at_move_one;    /* the count when the number 1 first came, or -1 */
    bool has_variation; /* which repeats numbers, and is refused later for what it is */
} WordScan;

/* The length of "12." or "12..." at the front, or of a bare number. */
static int number_length(Token word)
{
    int digits = (int)strspn(word.start, DIGITS);
    int dots = (int)strspn(word.start + digits, ".");
    return dots || (digits == word.length && *word.start != '0') ? digits + dots : 0;
}

static Token without_number(Token word)
{
    int number = number_length(word);
    word = (Token){word.start + number, word.length - number};
    while (word.length && word.start[word.length - 1] == '.')
        word.length--;
    return word;
}

static bool is_result(Token word)
{
    static const char *const results[] = {"*",   "1-0", "0-1",     "1/2-1/2", "1/2",
                                          "1:0", "0:1", "1/2:1/2", "0.5-0.5"};
    for (size_t i = 0; i < LENGTH_OF(results); i++)
        if (token_is(word, results[i]))
            return true;
    return false;
}

/* Such as !? and +/-. Hyphens alone stand for a move that is passed, which must not go unnoticed.
 */
static bool is_mark(Token word)
{
    return strspn(word.start, "+#!?=/-") >= (size_t)word.length &&
           strspn(word.start, "-") < (size_t)word.length;
}

static bool take_word(WordScan *scan, Token whole, Error *error)
{
    Token word = without_number(whole);
    if (is_result(whole) || is_result(word)) {
        scan->result = is_result(whole) ? whole : word;
        return true;
    }
    scan->has_variation |= *whole.start == '(';
    if (!scan->result.length && !scan->has_variation && !strncmp(whole.start, "1.", 2)) {
        if (scan->at_move_one < 0)
            scan->at_move_one = scan->count;
        if (scan->count >= scan->at_move_one + 2)
            return refuse("the move numbers begin again at 1; give the moves of one game");
    }
    if (!word.length || is_mark(word))
        return true;
    if (scan->result.length)
        return refuse(
            "moves follow a result: '%.*s' comes after '%.*s'; give the moves of one game",
            TOKEN_QUOTE(word), TOKEN_QUOTE(scan->result));
    scan->end = stpcpy(mempcpy(scan->end, word.start, word.length), " ");
    scan->count++;
    return true;
}

static bool check_fen_tag(const WordScan *scan, Token tag, Error *error)
{
    char *text = alloc_printf("%.*s", tag.length, tag.start);
    char given[FEN_TEXT_SIZE], start[FEN_TEXT_SIZE];
    Position position;
    bool read = fen_parse(text, &position, error) || error_prefix(error, "the FEN tag");
    free(text);
    return read &&
           (!strcmp(fen_format(&position, given), fen_format(scan->start, start)) ||
            refuse("the game begins at '%s'; give that position with the 'fen' key", given));
}

/* [Name "value"], where the value may hold brackets and escaped quotes. */
static bool skip_tag(WordScan *scan, Error *error)
{
    const char *next = scan->rest + 1;
    Token name = token_next(&next, "\",]");
    next += strspn(next, " \t");
    if (*next != '"' || !name.length) { /* a list, such as ["e4", "e5"] */
        scan->rest++;
        return true;
    }
    if (scan->count || scan->result.length)
        return refuse("the tag '%.*s' follows moves or a result; give the moves of one game",
                      TOKEN_QUOTE(name));
    for (next++; *next && *next != '"'; next++)
        next += next[0] == '\\' && next[1];
    if (!(next = strchr(next, ']')))
        return refuse("the tag '%.*s' is never closed", TOKEN_QUOTE(name));
    Token tag = {scan->rest, (int)(next + 1 - scan->rest)};
    scan->rest = next + 1;
    return !token_is(name, "FEN") || check_fen_tag(scan, tag, error);
}

/* Whoever writes "e4; e5" means no comment. */
static bool holds_only_moves(const char *text)
{
    int moves = 0;
    for (; *text; text += *text != '\0') {
        Token word = without_number(token_next(&text, ",;"));
        if (word.length && !notation_is_move(word))
            return false;
        moves += word.length > 0;
    }
    return moves > 0;
}

static bool skip_line(WordScan *scan, Error *error)
{
    size_t length = strcspn(scan->rest, "\r\n");
    if (!scan->rest[length] && holds_only_moves(scan->rest))
        return refuse("';' begins a comment, which would hide '%.80s'; put spaces between moves, "
                      "or the comment in {braces}",
                      scan->rest + 1);
    scan->rest += length;
    return true;
}

static bool skip_braces(WordScan *scan, Error *error)
{
    const char *close = strchr(scan->rest, '}');
    if (!close)
        return refuse("'{' is not a move, and no '}' ends the comment that it begins");
    scan->rest = close + 1;
    return true;
}

/* Passes what stands between two words. */
static bool skip_stop(WordScan *scan, Error *error)
{
    switch (*scan->rest) {
    case '\0':
        return true;
    case '[':
        return skip_tag(scan, error);
    case ';':
        return skip_line(scan, error);
    case '{':
        return skip_braces(scan, error);
    case '$':
        scan->rest += 1 + strspn(scan->rest + 1, DIGITS);
        return true;
    default:
        scan->rest++;
        return true;
    }
}

char *move_words(const char *text, const Position *start, Error *error)
{
    char *plain = text_replace(
        text, (const Replacement *[]){text_spaces, text_punctuation, spellings, marks, NULL});
    if (!plain) {
        error_format(error, STATUS_FAILED, "out of memory");
        return NULL;
    }
    blank_symbols(plain);
    char *words = alloc_zeroed(strlen(plain) + 2, 1);
    WordScan scan = {.rest = plain, .start = start, .end = words, .at_move_one = -1};
    while (words && *scan.rest) {
        Token word = token_next(&scan.rest, ",;{[]$\"'");
        /* In PGN, a line that begins with % is for programs. */
        if (*word.start == '%' && (word.start == plain || strchr("\r\n", word.start[-1]))) {
            scan.rest += strcspn(scan.rest, "\r\n");
        } else if (!take_word(&scan, word, error) || !skip_stop(&scan, error)) {
            free(words);
            words = NULL;
        }
    }
    free(plain);
    return words;
}

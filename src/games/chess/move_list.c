#include "games/chess/move_list.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "games/chess/mirror_rules.h"
#include "games/chess/move_words.h"
#include "games/chess/notation.h"

/* One way of reading a list, and how far it has come. */
typedef struct {
    const char *rest;
    Position position;
    char *spelling; /* owned */
    size_t spelled;
    int turns;   /* completed; a play of mirror chess is one turn */
    int matched; /* words that named a legal move */
} Reading;

static Reading reading_start(const char *text, const Position *position)
{
    /* A word of two characters or more is spelled with six at most. */
    return (Reading){text, *position, alloc_zeroed(3 * strlen(text) + 1, 1), 0, 0, 0};
}

static char *reading_finish(Reading *reading, bool read, Position *position)
{
    if (read) {
        *position = reading->position;
        return reading->spelling;
    }
    free(reading->spelling);
    return NULL;
}

/* False at the end of the list. */
static bool next_move_word(Reading *reading, Token *word)
{
    *word = token_next(&reading->rest, "");
    return word->length;
}

static bool match(Reading *reading, const Position *position, Token word, Move *move, Error *error)
{
    if (!notation_parse(position, word, move, error))
        return false;
    reading->matched++;
    return true;
}

static void advance(Reading *reading, Move move, Position after)
{
    char text[MOVE_TEXT_SIZE];
    char *end = stpcpy(reading->spelling + reading->spelled, reading->turns++ ? " " : "");
    reading->spelled = stpcpy(end, notation_uci(move, text)) - reading->spelling;
    reading->position = after;
}

static bool read_alternating(Reading *reading, Error *error)
{
    Move move;
    for (Token word; next_move_word(reading, &word);) {
        if (!match(reading, &reading->position, word, &move, error))
            return error_prefix(error, "half-move %d", reading->turns + 1);
        advance(reading, move, position_after(&reading->position, move));
    }
    return true;
}

char *move_list_play(const char *text, Position *position, Error *error)
{
    char *words = move_words(text, position, error);
    if (!words)
        return NULL;
    Reading reading = reading_start(words, position);
    char *spelling = reading_finish(&reading, read_alternating(&reading, error), position);
    free(words);
    return spelling;
}

static bool read_play(Reading *reading, Token word, Play *play, Error *error)
{
    Move move;
    if (!match(reading, &reading->position, word, &move, error))
        return false;
    if (!mirror_play(&reading->position, move, play))
        return error_set(error, STATUS_USAGE, "'%.*s' cannot be mirrored: %s", TOKEN_QUOTE(word),
                         mirror_obstacle(&reading->position, move));
    if (play->mates)
        return error_set(error, STATUS_USAGE,
                         "'%.*s' cannot be mirrored: it mates, and no position is left to count",
                         TOKEN_QUOTE(word));
    return true;
}

/* The last reflection may be left out. */
static bool read_reflection(Reading *reading, Move played, Error *error)
{
    Token word;
    if (!next_move_word(reading, &word))
        return true;
    Position half = position_after(&reading->position, played);
    Move reply;
    if (!match(reading, &half, word, &reply, error))
        return false;
    char text[MOVE_TEXT_SIZE];
    if (!move_equal(reply, mirror_move(played)))
        return error_set(error, STATUS_USAGE,
                         "Black must answer with the reflection, %s, not '%.*s'",
                         notation_san(&half, mirror_move(played), text), TOKEN_QUOTE(word));
    return true;
}

static bool read_mirror(Reading *reading, bool pairs, Error *error)
{
    Play play;
    for (Token word; next_move_word(reading, &word);) {
        if (!read_play(reading, word, &play, error) ||
            (pairs && !read_reflection(reading, play.move, error)))
            return error_prefix(error, "move %d", reading->turns + 1);
        advance(reading, play.move, play.after);
    }
    return true;
}

/* If both readings fail, the one that understood more words says why. */
static char *play_mirror_words(const char *text, Position *position, Error *error)
{
    Error pairs_error;
    Reading pairs = reading_start(text, position);
    char *spelling = reading_finish(&pairs, read_mirror(&pairs, true, &pairs_error), position);
    if (spelling)
        return spelling;
    Reading white = reading_start(text, position);
    spelling = reading_finish(&white, read_mirror(&white, false, error), position);
    if (!spelling && pairs.matched > white.matched)
        *error = pairs_error;
    return spelling;
}

char *move_list_play_mirror(const char *text, Position *position, Error *error)
{
    char *words = move_words(text, position, error);
    char *spelling = words ? play_mirror_words(words, position, error) : NULL;
    free(words);
    return spelling;
}

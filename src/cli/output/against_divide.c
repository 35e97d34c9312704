/* A result's first moves against an engine's "divide". Engines write a move and its count in many
 * ways, among banners and totals, so a line counts if it begins with a move, and its count is the
 * first number after that. */
#include <regex.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/output/against.h"
#include "cli/output/text_file.h"
#include "games/chess/notation.h"
#include "kinds/chess/setup.h"

enum { MOST_ENTRIES = 2 * MAX_MOVES, MOVE_WORD_SIZE = 16 };

#define BLANK "([ \t]|\ufeff|\u00a0)"
/* Any numbering, the move, and what must follow it for it to be a word. */
static const char MOVE_PATTERN[] = "^" BLANK "*([0-9]+[.:)]?" BLANK "+|[0-9]+\\.)?"
                                   "(([KQRBN]?[a-h]?[1-8]?[-x]?[a-h][1-8]|[A-H][1-8]-?[A-H][1-8])(="
                                   "?[QRBNqrbn])?|[O0]-[O0](-[O0])?)"
                                   "([^-[:alnum:]]|$)";
enum { MOVE_GROUP = 4 };

typedef struct {
    char move[MOVE_WORD_SIZE];
    char ours[COUNT_TEXT_SIZE], theirs[COUNT_TEXT_SIZE]; /* empty where that side lacks the move */
} Entry;

typedef struct {
    const ChessSetup *setup;
    TextFile file;
    Entry entries[MOST_ENTRIES];
    size_t count, listed; /* of the entries, and of the file's moves */
} Comparison;

static bool read_result(Comparison *comparison, const RowSource *source, const View *view,
                        Error *error)
{
    const Field *counts = view->fields, *end = view->fields + view->field_count;
    while (counts < end && !(counts->type == COLUMN_COUNT && counts->place == IN_TABLE))
        counts++;
    if (counts == end)
        return error_set(error, STATUS_USAGE, "--column: name a column of counts to compare");
    const Column *moves = &view->table->columns[0]; /* which names the row */
    Reader reader;
    bool good = reader_open(&reader, source, view->table, error);
    for (; good && reader.row && comparison->count < MAX_MOVES;
         good = reader_next(&reader, error)) {
        Entry *entry = &comparison->entries[comparison->count++];
        snprintf(entry->move, sizeof entry->move, "%s", reader.row + moves->offset);
        snprintf(entry->ours, sizeof entry->ours, "%s", reader.row + counts->offset);
    }
    reader_close(&reader);
    return good;
}

/* The first number in the text, less its leading zeros and any marks between its thousands. */
static bool read_count(const char *text, char digits[COUNT_TEXT_SIZE], Error *error)
{
    static const char DIGITS[] = "0123456789";
    const char *at = strpbrk(text, DIGITS);
    if (!at)
        return error_set(error, STATUS_USAGE, "the move has no count after it");
    size_t length = 0;
    for (;
         (*at && strchr(DIGITS, *at)) || (*at && strchr(",_'", *at) && strspn(at + 1, DIGITS) == 3);
         at++) {
        if (length == COUNT_TEXT_SIZE - 1)
            return error_set(error, STATUS_USAGE, "the count is longer than any of 128 bits");
        if (*at >= (length ? '0' : '1') && *at <= '9')
            digits[length++] = *at;
    }
    if (!length)
        digits[length++] = '0';
    digits[length] = '\0';
    return true;
}

/* A move that is illegal, or that is listed again, gets an entry of its own. */
static bool add_move(Comparison *comparison, Token word, Error *error)
{
    Entry given = {0};
    Move move;
    Error illegal;
    if (notation_parse(&comparison->setup->start, word, &move, &illegal))
        chess_move_text(comparison->setup, move, given.move);
    else
        snprintf(given.move, sizeof given.move, "%.*s", word.length, word.start);
    if (!read_count(word.start + word.length, given.theirs, error))
        return false;
    Entry *entry = comparison->entries, *end = entry + comparison->count;
    while (entry < end && (*entry->theirs || strcmp(entry->move, given.move) != 0))
        entry++;
    if (entry == end && comparison->count == MOST_ENTRIES)
        return error_set(error, STATUS_USAGE, "there are more moves than one position can have");
    comparison->count += entry == end;
    comparison->listed++;
    memcpy(given.ours, entry->ours, sizeof given.ours);
    *entry = given;
    return true;
}

static bool read_engine(Comparison *comparison, Error *error)
{
    TextFile *file = &comparison->file;
    regex_t pattern;
    if (regcomp(&pattern, MOVE_PATTERN, REG_EXTENDED) != 0)
        return error_set(error, STATUS_FAILED, "out of memory");
    bool good = true;
    while (good && !feof(file->stream) && (good = text_file_read_line(file, '\0', error))) {
        regmatch_t groups[MOVE_GROUP + 1];
        if (regexec(&pattern, file->line, LENGTH_OF(groups), groups, 0) != 0)
            continue;
        regmatch_t move = groups[MOVE_GROUP];
        Token word = {file->line + move.rm_so, (int)(move.rm_eo - move.rm_so)};
        good = add_move(comparison, word, error) || text_file_blame(file, error);
    }
    regfree(&pattern);
    if (good && comparison->count && !comparison->listed)
        return error_set(
            error, STATUS_USAGE,
            "%s has no line such as 'a2a3: 380', with a move and its count; to compare "
            "a b-file, add --table counts",
            file->path);
    return good;
}

static bool report(const Comparison *comparison, const char *result, Error *error)
{
    const char *path = comparison->file.path;
    size_t differing = 0, missing = 0, extra = 0;
    for (const Entry *entry = comparison->entries; entry < comparison->entries + comparison->count;
         entry++)
        if (!*entry->theirs) {
            missing++;
            printf("%s: missing from %s; %s in %s\n", entry->move, path, entry->ours, result);
        } else if (!*entry->ours) {
            extra++;
            printf("%s: extra in %s, with %s\n", entry->move, path, entry->theirs);
        } else if (strcmp(entry->ours, entry->theirs) != 0) {
            differing++;
            printf("%s: differs; %s in %s, but %s in %s\n", entry->move, entry->ours, result,
                   entry->theirs, path);
        }
    if (!differing && !missing && !extra) {
        printf("%s agrees with %s on all %zu first moves\n", result, path, comparison->count);
        return true;
    }
    bool none_agrees = differing + missing + extra == comparison->count;
    return error_set(error, STATUS_MISMATCH,
                     "mismatch between %s and %s: %zu with another count, %zu missing and %zu "
                     "extra%s",
                     result, path, differing, missing, extra,
                     none_agrees ? "; no move agrees, so check the position and the depth" : "");
}

bool against_divide(const RowSource *source, const View *view, const char *path, Error *error)
{
    Comparison *comparison = alloc_zeroed(1, sizeof *comparison);
    comparison->setup = job_setup(source->job);
    bool agrees = read_result(comparison, source, view, error) &&
                  text_file_open(&comparison->file, path, error) &&
                  read_engine(comparison, error) && report(comparison, source->stored->path, error);
    text_file_close(&comparison->file);
    free(comparison);
    return agrees;
}

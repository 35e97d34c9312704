#include "kinds/chess/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "games/chess/epd.h"
#include "games/chess/fen.h"
#include "games/chess/mirror_rules.h"

static void add_count(SuiteLine *line, SuiteCount count, int limit)
{
    line->counts = alloc_resize(line->counts, line->count + 1, sizeof count);
    line->counts[line->count++] = count;
    line->wanted += limit < 0 || count.depth <= limit;
}

/* A comment needs a space before it, since '#' also marks a move that mates. */
static bool read_fen(const char *text, SuiteReading reading, Position *position, Error *error)
{
    const char *comment = strstr(text, " #");
    char *fen = alloc_printf("%.*s", comment ? (int)(comment - text) : (int)strlen(text), text);
    bool read = fen_parse_as(fen, reading.x_fen, position, error) &&
                (!reading.mirror || mirror_check_start(position, error));
    free(fen);
    return read;
}

static bool read_line(const char *text, SuiteReading reading, SuiteLine *line, Error *error)
{
    EpdCounts stated;
    if (!read_fen(text, reading, &line->position, error) || !epd_read_counts(text, &stated, error))
        return false;
    for (int depth = 0; depth <= EPD_MAX_DEPTH; depth++) {
        if (reading.mirror && stated.has_mates[depth])
            add_count(line, (SuiteCount){depth, true, true, stated.mates[depth]}, reading.depth);
        if (stated.has_lines[depth])
            add_count(line, (SuiteCount){depth, false, true, stated.lines[depth]}, reading.depth);
    }
    if (line->count)
        return true;
    if (reading.depth < 0)
        return error_set(error, STATUS_USAGE,
                         "it has no count such as ';D3 8902'; add one, or set the key 'depth'");
    if (reading.mirror)
        add_count(line, (SuiteCount){.depth = reading.depth, .of_mates = true}, reading.depth);
    add_count(line, (SuiteCount){.depth = reading.depth}, reading.depth);
    return true;
}

/* `rest` has only '\n' to end its lines, and is cut up. */
static bool read_lines(char *rest, SuiteReading reading, Suite *suite, Error *error)
{
    size_t capacity = 0;
    for (int64_t number = 1; rest; number++) {
        const char *text = strsep(&rest, "\n");
        text += strspn(text, " ");
        if (!*text || *text == '#')
            continue;
        if (suite->line_count == capacity)
            suite->lines = alloc_resize(suite->lines, capacity += capacity + 1, sizeof(SuiteLine));
        SuiteLine *line = &suite->lines[suite->line_count++];
        *line = (SuiteLine){.number = number};
        if (!read_line(text, reading, line, error))
            return error_prefix(error, "line %lld", (long long)number);
        if (line->wanted && line->counts[line->wanted - 1].depth > suite->deepest)
            suite->deepest = line->counts[line->wanted - 1].depth;
    }
    return suite->line_count || error_set(error, STATUS_USAGE, "the file holds no position");
}

Suite *suite_read(const char *text, SuiteReading reading, Error *error)
{
    /* Files from MS-DOS end with the character 1a. */
    static const Replacement plain_lines[] = {
        {"\r\n", "\n"}, {"\r", "\n"}, {"\t", " "}, {"\x1a", ""}, {0}};
    char *plain = text_replace(text, (const Replacement *[]){plain_lines, text_spaces, NULL});
    Suite *suite = alloc_zeroed(1, sizeof *suite);
    if (plain ? !read_lines(plain, reading, suite, error)
              : !error_set(error, STATUS_FAILED, "out of memory")) {
        suite_free(suite);
        suite = NULL;
    }
    free(plain);
    return suite;
}

void suite_free(Suite *suite)
{
    if (!suite)
        return;
    for (size_t i = 0; i < suite->line_count; i++)
        free(suite->lines[i].counts);
    free(suite->lines);
    free(suite);
}

char *suite_spell(const Suite *suite)
{
    size_t size = (size_t)suite->lines[suite->line_count - 1].number + 1;
    for (size_t i = 0; i < suite->line_count; i++)
        size += FEN_TEXT_SIZE + suite->lines[i].count * (sizeof " ;D60 " + COUNT_TEXT_SIZE);
    char *text = alloc_zeroed(size, 1), *end = text;
    int64_t number = 1;
    for (const SuiteLine *line = suite->lines; line < suite->lines + suite->line_count; line++) {
        for (; number < line->number; number++)
            *end++ = '\n';
        end += strlen(fen_format(&line->position, end));
        for (const SuiteCount *count = line->counts; count < line->counts + line->count; count++) {
            char digits[COUNT_TEXT_SIZE];
            if (count->stated)
                end += sprintf(end, " ;%c%d %s", count->of_mates ? 'M' : 'D', count->depth,
                               count_format(count->expected, digits));
        }
    }
    *end = '\n';
    return text;
}

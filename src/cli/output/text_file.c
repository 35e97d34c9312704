#include "cli/output/text_file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

bool text_file_open(TextFile *file, const char *path, Error *error)
{
    file->path = path;
    file->line_number = 0;
    file->stream = fopen(path, "rb");
    return file->stream ||
           error_set(error, STATUS_USAGE, "%s: cannot read it: %s", path, strerror(errno));
}

void text_file_close(TextFile *file)
{
    if (file->stream)
        fclose(file->stream);
}

bool text_file_blame(const TextFile *file, Error *error)
{
    return error_prefix(error, "%s:%" PRId64, file->path, file->line_number);
}

static bool read_line(TextFile *file, char comment, Error *error)
{
    size_t length = 0;
    bool dropped = false;
    int c;
    while ((c = getc_unlocked(file->stream)) != EOF && c != '\n' && c != '\r') {
        if (!c)
            return error_set(error, STATUS_USAGE, "this is not plain text; save it as UTF-8");
        dropped |= c == comment;
        if (!dropped && length == TEXT_FILE_MAX_LINE)
            return error_set(error, STATUS_USAGE, "the line is longer than the limit of %d bytes",
                             TEXT_FILE_MAX_LINE);
        if (!dropped)
            file->line[length++] = (char)c;
    }
    file->line[length] = '\0';
    if (c == '\r' && (c = getc_unlocked(file->stream)) != '\n')
        ungetc(c, file->stream);
    return !ferror(file->stream) ||
           error_set(error, STATUS_USAGE, "cannot read it: %s", strerror(errno));
}

bool text_file_read_line(TextFile *file, char comment, Error *error)
{
    file->line_number++;
    return read_line(file, comment, error) || text_file_blame(file, error);
}

#include "cli/job_file_text.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"

size_t job_file_line(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return line;
}

/* YAML is UTF-8 unless it begins with the byte-order mark of UTF-16. */
static char *decode(const unsigned char *bytes, size_t size, const char *path, Error *error)
{
    bool wide = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    size_t room = 2 * size;
    char *text = alloc_zeroed(room + 1, 1), *in = (char *)bytes, *out = text;
    iconv_t converter = iconv_open("UTF-8", wide ? "UTF-16" : "UTF-8");
    if ((intptr_t)converter != -1) {
        iconv(converter, &in, &size, &out, &room);
        iconv_close(converter);
    }
    if (!size && text + strlen(text) == out)
        return text;
    error_format(error, STATUS_USAGE, "%s:%zu: %s; a job file is text, saved as UTF-8", path,
                 job_file_line(text, strlen(text)),
                 text + strlen(text) == out ? "a character cannot be decoded"
                                            : "there is a NUL character");
    free(text);
    return NULL;
}

static void comment_out_fences(char *text)
{
    while (*(text += strspn(text, " \r\n"))) {
        if (!strncmp(text, "```", 3) || !strncmp(text, "~~~", 3))
            *text = '#';
        text += strcspn(text, "\r\n");
    }
}

char *job_file_text(const unsigned char *bytes, size_t size, const char *path, Error *error)
{
    char *decoded = decode(bytes, size, path, error);
    if (!decoded)
        return NULL;
    char *text = text_replace(decoded, (const Replacement *[]){text_spaces, NULL});
    free(decoded);
    if (text)
        comment_out_fences(text);
    else
        error_format(error, STATUS_FAILED, "out of memory");
    return text;
}

#include "cli/key_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { MOST_MEBIBYTES = 8 };

/* Some programs end each line with a NUL. UTF-16 has one beside each character of ASCII, which is
 * all that such a file needs, and a byte-order mark. */
static void drop_nuls(char *text, size_t size)
{
    bool wide = size >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2));
    char *end = text;
    for (size_t i = wide ? 2 : 0; i < size; i++)
        if (text[i])
            *end++ = text[i];
    *end = '\0';
}

/* To be freed; NULL on failure. */
static char *read_text(const char *path, Error *error)
{
    const size_t most = (size_t)MOST_MEBIBYTES << 20;
    char *text = alloc_zeroed(most + 1, 1);
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, most + 1, file) : 0;
    bool read = file && !ferror(file);
    if (!read)
        error_format(error, STATUS_USAGE, "%s: cannot read it: %s", path, strerror(errno));
    else if (size > most)
        read = error_set(error, STATUS_USAGE, "%s: too large: the limit is %d MiB; split it", path,
                         MOST_MEBIBYTES);
    if (file)
        fclose(file);
    drop_nuls(text, read ? size : 0);
    if (read)
        return text;
    free(text);
    return NULL;
}

bool key_file_set(Job *job, const Key *key, const char *path, const char *job_file, Error *error)
{
    const char *slash = job_file && *path != '/' ? strrchr(job_file, '/') : NULL;
    char *whole = slash ? alloc_printf("%.*s/%s", (int)(slash - job_file), job_file, path)
                        : alloc_printf("%s", path);
    char *text = read_text(whole, error);
    bool set = text ? job_set(job, key->name, text, whole, error)
                    : error_prefix(error, "%s%s", job_file ? "" : "--", key->name);
    free(text);
    free(whole);
    return set;
}

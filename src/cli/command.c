/* What every command may call. */
#include "cli/command.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

const char *option_text(const Arguments *arguments, const char *name)
{
    const char *text = pairs_find(&arguments->options, name);
    const Command *command = arguments->command;
    for (size_t i = 0; !text && i < command->option_count; i++)
        if (!strcmp(command->options[i].name, name))
            return command->options[i].fallback;
    return text;
}

bool option_boolean(const Arguments *arguments, const char *name)
{
    const char *text = option_text(arguments, name);
    return text && !strcmp(text, "true");
}

int64_t option_integer(const Arguments *arguments, const char *name)
{
    const char *text = option_text(arguments, name);
    return text ? strtoll(text, NULL, 10) : 0;
}

void cli_note(const char *format, ...)
{
    char message[2 * sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "gamecensus: %s\n", message); /* in one piece, among other ranks' lines */
}

void cli_notice(const char *message)
{
    cli_note("%s", message);
}

char *data_path(const char *relative, Error *error)
{
    static const char *const places[] = {"share/gamecensus" /* in a build folder */,
                                         "../share/gamecensus" /* installed */};
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        error_format(error, STATUS_FAILED, "cannot find the program's folder: %s", strerror(errno));
        return NULL;
    }
    const char *folder = dirname(program);
    char *found = NULL;
    for (size_t i = 0; !found && i < LENGTH_OF(places); i++) {
        char *path = alloc_printf("%s/%s/%s", folder, places[i], relative);
        found = realpath(path, NULL);
        free(path);
    }
    if (!found)
        error_format(error, STATUS_FAILED,
                     "cannot find %s/../share/gamecensus/%s; if the program was copied, copy its "
                     "whole installed tree",
                     folder, relative);
    free(program);
    return found;
}

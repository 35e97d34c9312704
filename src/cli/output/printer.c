#include "cli/output/printer.h"

#include <errno.h>
#include <signal.h>
#include <stdio_ext.h>
#include <string.h>

void printer_begin(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool printer_end(Error *error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    int cause = errno;
    __fpurge(stdout);
    clearerr(stdout);
    return cause == EPIPE ||
           error_set(error, STATUS_FAILED, "cannot write the output: %s", strerror(cause));
}

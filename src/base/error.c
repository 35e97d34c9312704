#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(Error *error, Status status, const char *format, ...)
{
    Error made = {.status = status}; /* apart, since an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
}

void error_prepend(Error *error, const char *format, ...)
{
    char context[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    error_format(error, error->status, "%s: %s", context, error->message);
}

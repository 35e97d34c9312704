/* Errors are values. A call that can fail returns false and fills the caller's Error; cli/ alone
 * prints it and exits. A message names the input, the cause and the cure. */
#ifndef GAMECENSUS_BASE_ERROR_H
#define GAMECENSUS_BASE_ERROR_H

#include <stdbool.h>

/* The values are the program's exit codes. */
typedef enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1,   /* failed while running; the checkpoints stand */
    STATUS_USAGE = 2,    /* bad input or a limit known in advance; nothing was written */
    STATUS_MISMATCH = 3, /* a check found a difference */
    STATUS_STOPPED = 75, /* stopped early on request */
} Status;

typedef struct {
    Status status;
    char message[2048];
} Error;

void error_format(Error *error, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void error_prepend(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Both are false, for `return error_set(...)`; as macros, the compiler can see that.
 * error_prefix puts "CONTEXT: " before the message and keeps the status. */
#define error_set(...) (error_format(__VA_ARGS__), error_false())
#define error_prefix(...) (error_prepend(__VA_ARGS__), error_false())

static inline bool error_false(void)
{
    return false;
}

#endif

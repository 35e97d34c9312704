#include "store/retry.h"

#include <errno.h>
#include <unistd.h>

enum { FIRST_MICROSECONDS = 100000, MOST_WAITS = 6 };

static bool may_pass(int problem)
{
    switch (problem) {
    case EIO:
    case EREMOTEIO:
    case ETIMEDOUT:
    case ENOTCONN:
    case ESHUTDOWN:
    case EAGAIN:
    case EINTR:
    case EBUSY:
    case ENOSPC:
    case EDQUOT:
    case ENOMEM:
    case ENFILE:
        return true;
    default:
        return false;
    }
}

bool retry_after(Retry *retry, int problem)
{
    bool again = may_pass(problem) && retry->waits < MOST_WAITS;
    if (again)
        usleep(FIRST_MICROSECONDS << retry->waits++);
    errno = problem;
    return again;
}

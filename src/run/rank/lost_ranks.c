#include "run/rank/lost_ranks.h"

#include <mpi.h>

#include "base/alloc.h"

/* Of User-Level Fault Mitigation. They are null in a library without it, so one build serves Open
 * MPI 4 and 5, whose interfaces are otherwise compatible. */
extern int MPIX_Comm_ack_failed(MPI_Comm, int, int *) __attribute__((weak));
extern int MPIX_Comm_get_failed(MPI_Comm, MPI_Group *) __attribute__((weak));

static struct {
    bool *lost; /* for each rank; NULL unless MPI reports deaths */
    bool any;
    int size, acknowledged;
    MessageQueue unreported;
} ranks = {.unreported = STAILQ_HEAD_INITIALIZER(ranks.unreported)};

void lost_ranks_watch(int size)
{
    if (!MPIX_Comm_ack_failed || !MPIX_Comm_get_failed)
        return;
    ranks.size = size;
    ranks.lost = alloc_zeroed(size, sizeof *ranks.lost);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
}

void lost_ranks_add(int rank)
{
    if (ranks.lost[rank])
        return;
    ranks.lost[rank] = ranks.any = true;
    Message *message = message_new(MESSAGE_LOST, 0, NULL, 0);
    message->rank = rank;
    STAILQ_INSERT_TAIL(&ranks.unreported, message, next);
}

bool lost_ranks_has(int rank)
{
    return ranks.any && ranks.lost[rank];
}

bool lost_ranks_any(void)
{
    return ranks.any;
}

/* Until a death is acknowledged, every probe for a message from any rank fails. */
static void learn_of_deaths(void)
{
    int known = ranks.acknowledged;
    MPIX_Comm_ack_failed(MPI_COMM_WORLD, ranks.size, &ranks.acknowledged);
    if (ranks.acknowledged == known)
        return;
    MPI_Group failed, all;
    int count = 0;
    MPIX_Comm_get_failed(MPI_COMM_WORLD, &failed);
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_size(failed, &count);
    for (int i = 0, rank; i < count; i++) {
        MPI_Group_translate_ranks(failed, 1, &i, all, &rank);
        lost_ranks_add(rank);
    }
    MPI_Group_free(&all);
    MPI_Group_free(&failed);
}

void lost_ranks_poll(MessageQueue *arrived)
{
    if (ranks.lost)
        learn_of_deaths();
    STAILQ_CONCAT(arrived, &ranks.unreported);
}

#include "run/rank/launcher.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>

#include "base/alloc.h"

/* Where launchers state their number of processes. One that runs inside another comes first: under
 * mpirun, Slurm's variable counts nodes. */
static const char *const size_variables[] = {
    "OMPI_COMM_WORLD_SIZE",
    "MV2_COMM_WORLD_SIZE",
    "PMI_SIZE", /* MPICH, Intel MPI, and srun with PMI-2 */
    "SLURM_STEP_NUM_TASKS",
};

/* 0 where none is stated. */
static long stated_size(void)
{
    for (size_t i = 0; i < LENGTH_OF(size_variables); i++) {
        const char *text = getenv(size_variables[i]);
        if (text)
            return strtol(text, NULL, 10);
    }
    return 0;
}

/* MPI can be started only once in each launched process, and a script may run several commands. */
bool launcher_needs_mpi(void)
{
    return stated_size() != 1 &&
           (getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK"));
}

bool launcher_check(int ranks, Error *error)
{
    long size = stated_size();
    return size <= 1 || ranks > 1 ||
           error_set(
               error, STATUS_USAGE,
               "the launcher started %ld separate copies of rank 0, which would each compute "
               "the whole job; launch with 'srun --mpi=pmix', with the mpirun of the MPI that "
               "gamecensus was built with, or with one process",
               size);
}

int *launcher_affinity(int *count)
{
    enum { MOST_CPUS = 1 << 20 };
    /* The kernel refuses a set that is smaller than its own. */
    for (*count = CPU_SETSIZE;; *count *= 2) {
        size_t size = CPU_ALLOC_SIZE(*count);
        cpu_set_t *set = alloc_zeroed(1, size);
        bool fits = sched_getaffinity(0, size, set) == 0 || errno != EINVAL || *count >= MOST_CPUS;
        int *allowed = fits ? alloc_zeroed(*count, sizeof *allowed) : NULL;
        for (int cpu = 0; fits && cpu < *count; cpu++)
            allowed[cpu] = CPU_ISSET_S(cpu, size, set) != 0;
        free(set);
        if (fits)
            return allowed;
    }
}

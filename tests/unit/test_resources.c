/* Control groups, in a pretended /sys/fs/cgroup. */
#include <math.h>
#include <sys/stat.h>

#include "run/rank/resources.h"
#include "toy_kind.h"

static void put(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void the_tightest_ancestor_binds(void **state)
{
    (void)state;
    assert_int_equal(mkdir("job", 0700) | mkdir("job/step", 0700) | mkdir("memory", 0700), 0);
    put("groups", "4:memory:/absent\n3:cpu,cpuacct:/\n0::/job/step\n");
    put("job/step/memory.max", "max\n");
    assert_true(isinf(resources_cgroup_memory("groups", ".")));
    put("job/memory.max", "3000\n");
    put("memory.max", "5000\n");
    assert_int_equal(resources_cgroup_memory("groups", "."), 3000);
    put("memory/memory.limit_in_bytes", "2000\n");
    assert_int_equal(resources_cgroup_memory("groups", "."), 2000);
}

static uint64_t default_memory(const Job *job)
{
    Error error;
    Workload workload;
    Resources resources = {0};
    assert_true(workload_open(&workload, job, NULL, &error) &&
                resources_choose(&workload, &resources, &error));
    workload_close(&workload);
    return resources.memory;
}

static void memory_is_half_of_what_slurm_allows(void **state)
{
    setenv("SLURM_MEM_PER_NODE", "100", 1);
    assert_int_equal(default_memory(*state), 50 << 20);
    unsetenv("SLURM_MEM_PER_NODE");
    setenv("SLURM_MEM_PER_CPU", "20", 1);
    setenv("SLURM_CPUS_ON_NODE", "3", 1);
    assert_int_equal(default_memory(*state), 30 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TOY_TEST(the_tightest_ancestor_binds),
        TOY_TEST(memory_is_half_of_what_slurm_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

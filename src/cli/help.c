#include "cli/help.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "cli/arguments.h"
#include "job/job.h"

enum { LABEL_WIDTH = 26 };

void help_program(FILE *stream)
{
    fputs("Usage: gamecensus COMMAND [ARGUMENTS]\n\n"
          "Exact results of combinatorial games, on a laptop or a Slurm cluster.\n\n"
          "Commands:\n",
          stream);
    for (const Kind *const *kind = kinds; *kind; kind++)
        fprintf(stream, "  %-9s %s\n", (*kind)->name, (*kind)->help);
    for (const Command *const *command = commands; *command; command++)
        if (!(*command)->internal)
            fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->help);
    fputs("\nOptions:\n"
          "  --help     this text; after a command, that command's keys\n"
          "  --version  the version and commit\n\n"
          "JOB is a job file, a result or checkpoint, or a catalogued A-number. KEYS are flags\n"
          "such as --depth 8. To use several nodes, start the program with mpirun or submit it.\n\n"
          "Exit status is 0 when finished, 1 after a failure, 2 for bad input, 3 for a mismatch,\n"
          "and 75 when stopped with a checkpoint: then run the same command again.\n",
          stream);
}

static const char *placeholder(KeyType type)
{
    static const char *const names[] = {
        [KEY_INTEGER] = "N",          [KEY_BOOLEAN] = "[true|false]", [KEY_WORD] = "WORD",
        [KEY_SIZE] = "SIZE",          [KEY_DURATION] = "TIME",        [KEY_TEXT] = "TEXT",
        [KEY_INTEGER_LIST] = "N,...", [KEY_WORD_LIST] = "WORD,...",   [KEY_TEXT_LIST] = "TEXT,...",
        [KEY_EXPRESSION] = "EXPR",    [KEY_EXPRESSIONS] = "EXPR,...",
    };
    return names[type];
}

static void print_key(const Key *key)
{
    char *label = alloc_printf("--%s %s", key->name, placeholder(key->type));
    printf("  %-*s  %s", LABEL_WIDTH, label, key->help);
    free(label);
    for (const char *const *choice = key->choices; choice && *choice; choice++)
        printf("%s%s", choice == key->choices ? ": " : ", ", *choice);
    if (key->required)
        fputs(" (required)", stdout);
    else if (key->fallback && *key->fallback)
        printf(" (default: %s)", key->fallback);
    putchar('\n');
}

/* Prints, under a heading, those of a kind's keys or of the common ones that have this role and
 * that the command takes. */
static void print_keys(const Command *command, const Kind *kind, KeyRole role, const char *heading)
{
    const Key *keys = kind ? kind->keys : common_keys;
    size_t printed = 0;
    for (size_t i = 0; i < (kind ? kind->key_count : common_key_count); i++) {
        if ((!kind && keys[i].role != role) || !command_takes(command, kind, &keys[i]))
            continue;
        if (!printed++)
            printf("\nKeys for %s:\n", heading);
        print_key(&keys[i]);
    }
}

static void print_table(const Table *table)
{
    printf("  %-10s", table->name);
    for (size_t i = 0; i < table->column_count; i++)
        printf("%s%s", i ? ", " : "  ", table->columns[i].name);
    putchar('\n');
}

static void print_tables_and_kernels(const Kind *kind)
{
    puts("\nTables:");
    /* Each name once, as the newest scheme that has it describes it. */
    for (const Scheme *const *scheme = kind->schemes; *scheme; scheme++)
        for (size_t i = 0; i < (*scheme)->table_count; i++) {
            const Table *table = &(*scheme)->tables[i];
            const Scheme *const *first = kind->schemes;
            while (!table_named((*first)->tables, (*first)->table_count, table->name))
                first++;
            if (first == scheme)
                print_table(table);
        }
    for (size_t i = 0; i < kind->derived_table_count; i++)
        print_table(&kind->derived_tables[i].table);
    puts("\nKernels:");
    for (const Kernel *kernel = kind->kernels; kernel < kind->kernels + kind->kernel_count;
         kernel++)
        printf("  %-10s  %s%s\n", kernel->name, kernel->help,
               !kernel->available || kernel->available() ? "" : " (not on this CPU)");
}

void help_command(const Command *command)
{
    printf("Usage: gamecensus %s %s\n\n%s\n", command->name, command->usage, command->help);
    if (command->details)
        printf("\n%s\n", command->details);
    puts("\nOptions:");
    if (command->output)
        printf("  %-*s  %s\n", LABEL_WIDTH, "-o, --output FILE", command->output);
    for (size_t i = 0; i < command->option_count; i++)
        print_key(&command->options[i]);
    printf("  %-*s  this text\n", LABEL_WIDTH, "--help");
    for (const Kind *const *kind = kinds; *kind; kind++)
        print_keys(command, *kind, ROLE_IDENTITY, (*kind)->name);
    print_keys(command, NULL, ROLE_IDENTITY, "any kind");
    print_keys(command, NULL, ROLE_RUNNING, "running");
    print_keys(command, NULL, ROLE_OUTPUT, "output");
    print_keys(command, NULL, ROLE_SEQUENCE, "a sequence (bfile, data, --against)");
    for (const Kind *const *kind = kinds; *kind; kind++)
        if (!strcmp((*kind)->name, command->name))
            print_tables_and_kernels(*kind);
}

/* Every command. */
#include "base/word.h"
#include "cli/arguments.h"
#include "kinds/kind.h"

/* One to a line, in the order of --help. */
/* clang-format off */

const Command *const commands[] = {
    NULL,
};
/* clang-format on */

bool command_find(const char *name, Command *command, Error *error)
{
    Guess guess = {.typed = name};
    for (const Command *const *other = commands; *other; other++)
        if (guess_offer(&guess, (*other)->name)) {
            *command = **other;
            return true;
        }
    guess_explain(&guess, "command", error);
    return false;
}

#include "cli/arguments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/word.h"
#include "job/job.h"

/* The words that have not been read yet. */
typedef struct {
    char **next, **end;
} Words;

bool command_takes(const Command *command, const Kind *kind, const Key *key)
{
    if (command->takes && !strcmp(key->name, "quiet"))
        return true; /* so that a script may pass it to every command */
    if (!(command->takes & 1U << key->role) &&
        !(command->takes & TAKES_OUTPUT && !strcmp(key->name, "memory"))) /* for sorting */
        return false;
    if (kind && command->kind && strcmp(kind->name, command->kind) != 0)
        return false;
    for (const char *const *name = command->only; name && *name; name++)
        if (!strcmp(*name, key->name))
            return true;
    return !command->only;
}

/* Offers the job keys that the command takes, or with no command all of them. Returns the one that
 * was typed, or NULL. `owner` receives its kind, which is NULL for a common key. */
static const Key *offer_job_keys(const Command *command, Guess *guess, const Kind **owner)
{
    for (const Kind *const *kind = kinds;; kind++) {
        *owner = *kind;
        const Key *keys = *kind ? (*kind)->keys : common_keys;
        for (size_t i = 0; i < (*kind ? (*kind)->key_count : common_key_count); i++)
            if ((!command || command_takes(command, *kind, &keys[i])) &&
                guess_offer(guess, keys[i].name))
                return &keys[i];
        if (!*kind)
            return NULL;
    }
}

static bool refuse_flag(const Command *command, const Guess *guess, Error *error)
{
    Guess anywhere = {.typed = guess->typed};
    const Kind *owner;
    const Key *key = offer_job_keys(NULL, &anywhere, &owner);
    if (key && owner && command->kind && strcmp(owner->name, command->kind) != 0)
        return error_set(error, STATUS_USAGE, "'--%s' is a key of the kind %s, not of %s",
                         key->name, owner->name, command->kind);
    if (key)
        return error_set(error, STATUS_USAGE, "%s does not take --%s; see 'gamecensus %s --help'",
                         command->name, key->name, command->name);
    if (guess->closest)
        return error_set(error, STATUS_USAGE, "unknown key '--%.80s' (did you mean '--%s'?)",
                         guess->typed, guess->closest);
    return error_set(error, STATUS_USAGE, "unknown key '--%.80s'; see 'gamecensus %s --help'",
                     guess->typed, command->name);
}

/* A negative number and a lone "-" are not flags. */
static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
}

/* Takes a flag's value from the next word. NULL if that is missing. */
static const char *take_value(Words *words, bool boolean)
{
    const char *next = words->next < words->end ? *words->next : "--";
    bool value;
    Error unused;
    if (boolean && !parse_boolean(next, &value, &unused))
        return "true";
    if (!strncmp(next, "--", 2) || !strcmp(next, "-o"))
        return NULL;
    return *words->next++;
}

static bool remember(Pairs *pairs, const char *name, const char *text, Error *error)
{
    for (size_t i = 0; i < pairs->count; i++) {
        Pair *pair = &pairs->items[i];
        if (strcmp(pair->name, name) != 0)
            continue;
        if (!strcmp(pair->text, text))
            return true;
        if (strcmp(name, "where") != 0)
            return error_set(error, STATUS_USAGE,
                             "--%s is repeated, as '%.80s' and '%.80s'; give it once", name,
                             pair->text, text);
        char *both = alloc_printf("%s,%s", pair->text, text);
        free(pair->text);
        pair->text = both;
        return true;
    }
    pairs_add(pairs, name, text);
    return true;
}

static bool remember_option(Arguments *arguments, const Key *option, const char *text, Error *error)
{
    char *canonical = key_canonical(option, text, error);
    if (!canonical)
        return error_prefix(error, "--%s", option->name);
    bool done = remember(&arguments->options, option->name, canonical, error);
    free(canonical);
    return done;
}

static bool names_text_or_picture(const char *path)
{
    static const char *const endings[] = {".csv", ".json", ".txt", ".png", ".svg", ".pdf"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < LENGTH_OF(endings); i++)
        if (!strcasecmp(ending, endings[i]))
            return true;
    return false;
}

static bool read_output(Arguments *arguments, const char *value, Error *error)
{
    if (!arguments->command->output)
        return error_set(error, STATUS_USAGE,
                         "%s does not take -o; to keep what it prints, add > FILE",
                         arguments->command->name);
    if (!value || !*value)
        return error_set(error, STATUS_USAGE, "-o needs a file name");
    if (arguments->output)
        return error_set(error, STATUS_USAGE, "-o is repeated; give it once");
    if (strcmp(arguments->command->name, "plot") != 0 && names_text_or_picture(value))
        return error_set(error, STATUS_USAGE,
                         "-o %.200s: -o writes HDF5, so name it FILE.h5; for text, add --format "
                         "and > FILE, and for a picture, plot FILE.h5",
                         value);
    arguments->output = value;
    return true;
}

/* `value` is what followed an equals sign, or NULL. */
static bool read_flag(Arguments *arguments, const char *name, const char *value, Words *words,
                      Error *error)
{
    const Command *command = arguments->command;
    if (word_same(name, "output"))
        return read_output(arguments, value ? value : take_value(words, false), error);
    Guess guess = {.typed = name};
    const Key *option = NULL;
    for (size_t i = 0; !option && i < command->option_count; i++)
        if (guess_offer(&guess, command->options[i].name))
            option = &command->options[i];
    const Kind *owner;
    const Key *key = option ? option : offer_job_keys(command, &guess, &owner);
    if (!key)
        return refuse_flag(command, &guess, error);
    if (!value && !(value = take_value(words, key->type == KEY_BOOLEAN)))
        return error_set(error, STATUS_USAGE, "--%s needs a value: %s", key->name, key->help);
    return option ? remember_option(arguments, option, value, error)
                  : remember(&arguments->keys, key->name, value, error);
}

static bool read_word(Arguments *arguments, Words *words, Error *error)
{
    const char *word = *words->next++;
    if (!is_flag(word)) {
        arguments->operands[arguments->operand_count++] = word;
        return true;
    }
    if (!strcmp(word, "-o"))
        return read_output(arguments, take_value(words, false), error);
    if (word[1] != '-')
        return error_set(
            error, STATUS_USAGE,
            "unknown flag '%.80s'; a key takes two hyphens: see 'gamecensus %s --help'", word,
            arguments->command->name);
    const char *equals = strchrnul(word, '=');
    char *name = word_trim(word + 2, (size_t)(equals - word - 2));
    bool done = read_flag(arguments, name, *equals ? equals + 1 : NULL, words, error);
    free(name);
    return done;
}

/* With any other format, such a name is taken at its word. */
static bool wants_typeset_file(const Arguments *arguments)
{
    const char *format = pairs_find(&arguments->keys, "format");
    const char *ending = arguments->output ? strrchr(arguments->output, '.') : NULL;
    return format && ending && (word_same(format, "latex") || word_same(format, "markdown")) &&
           (!strcasecmp(ending, ".tex") || !strcasecmp(ending, ".md"));
}

static bool check_complete(const Arguments *arguments, Error *error)
{
    const Command *command = arguments->command;
    for (size_t i = 0; i < command->option_count; i++) {
        const Key *option = &command->options[i];
        if (option->required && !option_text(arguments, option->name))
            return error_set(error, STATUS_USAGE, "%s needs --%s: %s", command->name, option->name,
                             option->help);
    }
    if (wants_typeset_file(arguments))
        return error_set(error, STATUS_USAGE, "-o writes HDF5; to keep the table, add > %.200s",
                         arguments->output);
    if (arguments->operand_count < command->min_operands)
        return error_set(error, STATUS_USAGE, "an argument is missing; usage: gamecensus %s %s",
                         command->name, command->usage);
    if (arguments->operand_count > command->max_operands)
        return error_set(error, STATUS_USAGE,
                         "unexpected argument '%.200s' (a value with spaces needs quotes); usage: "
                         "gamecensus %s %s",
                         arguments->operands[command->max_operands], command->name, command->usage);
    return true;
}

bool arguments_ask_help(int count, char **words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (!strcmp(words[i], "--help") || !strcmp(words[i], "-h"))
            return true;
    return false;
}

bool arguments_parse(const Command *command, int count, char **words, Arguments *arguments,
                     Error *error)
{
    *arguments = (Arguments){command, .operands = alloc_zeroed((size_t)count, sizeof(char *))};
    Words left = {words, words + count};
    while (left.next < left.end && strcmp(*left.next, "--") != 0)
        if (!read_word(arguments, &left, error))
            return false;
    left.next += left.next < left.end;
    if (command->passes_on) {
        arguments->rest = left.next;
        arguments->rest_count = (size_t)(left.end - left.next);
    } else {
        while (left.next < left.end)
            arguments->operands[arguments->operand_count++] = *left.next++;
    }
    return check_complete(arguments, error);
}

void arguments_free(Arguments *arguments)
{
    free(arguments->operands);
    pairs_free(&arguments->options);
    pairs_free(&arguments->keys);
}

#include "cli/output/escape.h"

#include <ctype.h>
#include <string.h>

#include "cli/output/printer.h"

/* A spreadsheet would run text such as =1+1 as a formula, quoted or not, so that gets a leading
 * apostrophe. A negative number is no formula. */
void print_csv_text(const char *text)
{
    bool number = *text == '-' && !text[1 + strspn(text + 1, "0123456789.")];
    bool formula = *text && strchr("=+-@\t\r", *text) && !number;
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    print_text(quote);
    print_text(formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            putchar_unlocked('"');
        putchar_unlocked(*text);
    }
    print_text(quote);
}

void print_json_text(const char *text)
{
    putchar_unlocked('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putchar_unlocked('\\');
        if ((unsigned char)*text < ' ')
            printf("\\u%04x", (unsigned)*text);
        else
            putchar_unlocked(*text);
    }
    putchar_unlocked('"');
}

/* All but the first few are for TeX's default font, which has other signs in their places, or for
 * what a row would take as an option. */
static const char *const latex_spellings[128] = {
    ['#'] = "\\#",
    ['$'] = "\\$",
    ['%'] = "\\%",
    ['&'] = "\\&",
    ['_'] = "\\_",
    ['{'] = "\\{",
    ['}'] = "\\}",
    ['\\'] = "\\textbackslash{}",
    ['^'] = "\\textasciicircum{}",
    ['~'] = "\\textasciitilde{}",
    ['<'] = "\\textless{}",
    ['>'] = "\\textgreater{}",
    ['|'] = "\\textbar{}",
    ['"'] = "\\texttt{\\char34}",
    ['\''] = "\\textquotesingle{}",
    ['`'] = "\\textasciigrave{}",
    ['['] = "{[}",
    ['*'] = "{*}",
};

void print_latex_text(const char *text)
{
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;
        if (c < 128 && latex_spellings[c])
            print_text(latex_spellings[c]);
        else
            putchar_unlocked(iscntrl(c) ? ' ' : c);
        if ((c == '-' || c == ',') && text[1] == *text)
            print_text("{}"); /* two would be joined into a dash or a quotation mark */
    }
}

void print_markdown_text(const char *text)
{
    for (const char *at = text; *at; at++) {
        bool within_word = *at == '_' && at > text && isalnum((unsigned char)at[-1]) &&
                           isalnum((unsigned char)at[1]);
        if (strchr("\\`*_[]<>|&~$", *at) && !within_word)
            putchar_unlocked('\\');
        putchar_unlocked(iscntrl((unsigned char)*at) ? ' ' : *at);
    }
}

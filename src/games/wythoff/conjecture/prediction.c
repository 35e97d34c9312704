#include "games/wythoff/conjecture/prediction.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/expression/primes.h"

struct Prediction {
    const PositionSet *data;
    bool *given; /* for each of its positions, whether it was predicted */
    size_t given_count;
    bool wrong; /* a position was predicted that is not in the data */
    char *formula;
};

Prediction *prediction_new(const PositionSet *data)
{
    Prediction *prediction = alloc_zeroed(1, sizeof *prediction);
    *prediction =
        (Prediction){data, alloc_zeroed(data->count, sizeof(bool)), .formula = alloc_zeroed(1, 1)};
    return prediction;
}

char *prediction_finish(Prediction *prediction)
{
    char *formula = prediction->formula;
    if (prediction->wrong || prediction->given_count < prediction->data->count) {
        free(formula);
        formula = NULL;
    }
    free(prediction->given);
    free(prediction);
    return formula;
}

bool predict(Prediction *prediction, int64_t x, int64_t y)
{
    if (prediction->wrong || !positions_span(prediction->data, x, y))
        return false;
    size_t place = positions_find(prediction->data, x, y);
    prediction->wrong = place == prediction->data->count;
    if (prediction->wrong)
        return false;
    prediction->given_count += !prediction->given[place];
    prediction->given[place] = true;
    return true;
}

int64_t prediction_reach(const Prediction *prediction)
{
    return prediction->wrong ? 0 : prediction->data->size;
}

void formula_write(Prediction *prediction, const char *format, ...)
{
    char piece[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    char *longer = alloc_printf("%s%s", prediction->formula, piece);
    free(prediction->formula);
    prediction->formula = longer;
}

void formula_write_term(Prediction *prediction, int64_t factor, const char *name, bool *first)
{
    if (!factor)
        return;
    formula_write(prediction, "%s", factor < 0 ? (*first ? "-" : " - ") : *first ? "" : " + ");
    if (imaxabs(factor) != 1 || !*name)
        formula_write(prediction, "%jd%s", imaxabs(factor), *name ? "*" : "");
    formula_write(prediction, "%s", name);
    *first = false;
}

void formula_write_line(Prediction *prediction, int64_t slope, const char *name, int64_t constant,
                        int64_t divisor)
{
    int64_t common = (int64_t)count_gcd(count_gcd(imaxabs(slope), imaxabs(constant)), divisor);
    bool bracketed = divisor > common && slope && constant, first = true;
    formula_write(prediction, "%s", bracketed ? "(" : "");
    formula_write_term(prediction, slope / common, name, &first);
    formula_write_term(prediction, constant / common, "", &first);
    formula_write(prediction, "%s", bracketed ? ")" : first ? "0" : "");
    if (divisor > common)
        formula_write(prediction, "/%" PRId64, divisor / common);
}

void formula_write_exceptions(Prediction *prediction, const Heaps *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        formula_write(prediction, "%s(%d, %d)", i ? ", " : "; also ", points[i].x, points[i].y);
}

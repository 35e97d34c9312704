/* The fast walker's choice of a leap under `prefer` and `allow`. A rule may favour any square, so
 * every open one is listed, and each rule in turn shortens the list. */
#include "games/walk/fast.h"

static bool any_reads(const WalkRules *rules, size_t name)
{
    bool reads = rules->allow && expression_reads(rules->allow, name);
    for (size_t i = 0; rules->prefer && i < rules->prefer->count; i++)
        reads |= expression_reads(rules->prefer->items[i], name);
    return reads;
}

void rules_prepare(FastWalk *walk)
{
    const WalkRules *rules = walk->rules;
    RuleInputs *inputs = &walk->inputs;
    inputs->reads_neighbours = any_reads(rules, RULE_NEIGHBOURS);
    inputs->reads_beyond_label = inputs->reads_neighbours || any_reads(rules, RULE_X) ||
                                 any_reads(rules, RULE_Y) || any_reads(rules, RULE_DX) ||
                                 any_reads(rules, RULE_DY);
    inputs->values[RULE_P] = rules->p;
}

static int count_neighbours(const FastWalk *walk, Address address)
{
    int count = 0;
    for (int i = 0; i < walk->leaps.count; i++)
        count += tiles_entered(&walk->tiles, address + walk->leaps.lists[i].address_step);
    return count;
}

static Point landing(const FastWalk *walk, const Leap *leap, int piece)
{
    Point from = walk->places[piece].point;
    return (Point){from.x + leap->step.x, from.y + leap->step.y};
}

/* Lists the leaps to squares on the board that have a visit left, and returns their number. */
SPECIALISED size_t list_open(FastWalk *walk, WalkBoard board, int piece)
{
    OpenLeap *open = walk->inputs.open;
    Address from = walk->places[piece].address;
    size_t count = 0;
    for (const Leap *leap = walk->leaps.lists; leap->outwards != INT64_MAX; leap++) {
        Point to = landing(walk, leap, piece);
        if (!board_holds(board, to) || tiles_closed(&walk->tiles, from + leap->address_step))
            continue;
        open[count].leap = leap;
        open[count++].label = board_label(board, to);
    }
    return count;
}

static void describe_turn(FastWalk *walk, int piece)
{
    Integer *values = walk->inputs.values;
    values[RULE_HERE] = walk->result->pieces[piece].last;
    values[RULE_LAST_DX] = walk->last_leaps[piece].x;
    values[RULE_LAST_DY] = walk->last_leaps[piece].y;
    values[RULE_N] = walk->result->merged.terms;
    values[RULE_PIECE] = piece + 1;
}

SPECIALISED void describe_leap(FastWalk *walk, int piece, const OpenLeap *open)
{
    Integer *values = walk->inputs.values;
    values[RULE_LABEL] = open->label;
    if (!walk->inputs.reads_beyond_label)
        return;
    const Leap *leap = open->leap;
    values[RULE_X] = landing(walk, leap, piece).x;
    values[RULE_Y] = landing(walk, leap, piece).y;
    values[RULE_DX] = leap->step.x;
    values[RULE_DY] = leap->step.y;
    if (walk->inputs.reads_neighbours)
        values[RULE_NEIGHBOURS] =
            count_neighbours(walk, walk->places[piece].address + leap->address_step);
}

/* Keeps the leaps for which a rule is true, or else those for which it is least. */
SPECIALISED bool keep_by(FastWalk *walk, int piece, const Expression *rule, bool by_truth,
                         size_t *count, Error *error)
{
    OpenLeap *first = walk->inputs.open, *kept = first;
    Integer least = 0, evaluated;
    int name = expression_sole_name(rule);
    for (OpenLeap *open = first, *end = first + *count; open < end; open++) {
        describe_leap(walk, piece, open);
        if (name < 0 && !expression_evaluate(rule, walk->inputs.values, &evaluated, error))
            return false;
        Integer value = name < 0 ? evaluated : walk->inputs.values[name];
        if (by_truth ? !value : open > first && value > least)
            continue;
        if (!by_truth && value < least)
            kept = first;
        least = value;
        kept->leap = open->leap;
        kept++->label = open->label;
    }
    *count = (size_t)(kept - first);
    return true;
}

static size_t keep_nearest(FastWalk *walk, int piece, size_t count)
{
    WalkChoice choose = walk->rules->choose;
    Rings rings = rings_preferred(walk->rules->board, choose);
    OpenLeap *open = walk->inputs.open;
    unsigned __int128 least = ~(unsigned __int128)0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned __int128 far = choice_distance(choose, rings, landing(walk, open[i].leap, piece));
        if (far > least)
            continue;
        kept = far < least ? 0 : kept;
        least = far;
        open[kept++] = open[i];
    }
    return kept;
}

static const OpenLeap *least_label(const OpenLeap *open, size_t count)
{
    const OpenLeap *best = open;
    for (size_t i = 1; i < count; i++)
        best = open[i].label < best->label ? &open[i] : best;
    return best;
}

bool rules_best_leap(FastWalk *walk, int piece, const Leap **best, int64_t *label, Error *error)
{
    const WalkRules *rules = walk->rules;
    OpenLeap *open = walk->inputs.open;
    size_t count = rules->board == BOARD_SPIRAL ? list_open(walk, BOARD_SPIRAL, piece)
                                                : list_open(walk, rules->board, piece);
    describe_turn(walk, piece);
    if (rules->allow && !keep_by(walk, piece, rules->allow, true, &count, error))
        return false;
    for (size_t i = 0; rules->prefer && i < rules->prefer->count && count > (i > 0); i++)
        if (!keep_by(walk, piece, rules->prefer->items[i], false, &count, error))
            return false;
    if (rules->choose != CHOOSE_LABEL)
        count = keep_nearest(walk, piece, count);
    OpenLeap chosen = count ? *least_label(open, count) : (OpenLeap){0};
    *best = chosen.leap;
    *label = chosen.label;
    return true;
}

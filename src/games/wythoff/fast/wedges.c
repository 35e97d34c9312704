#include "games/wythoff/fast/wedges.h"

#include <stdlib.h>

/* An attacker in a skew heap, lowest row first. */
struct YoungNode {
    int32_t a, b, left, right;
};

static const int64_t NO_FOOT = INT64_MAX / 2;

bool wedges_init(Wedges *wedges, int64_t fan_count, Budget *budget)
{
    wedges->fans = budget_alloc(budget, (size_t)fan_count, sizeof *wedges->fans);
    wedges->fan_count = wedges->fans ? fan_count : 0;
    wedges_clear(wedges);
    return wedges->fans;
}

void wedges_free(Wedges *wedges)
{
    for (int64_t i = 0; i < wedges->fan_count; i++)
        free(wedges->fans[i].wedges);
    free(wedges->fans);
    free(wedges->nodes);
}

void wedges_clear(Wedges *wedges)
{
    for (Fan *fan = wedges->fans; fan && fan < wedges->fans + wedges->fan_count; fan++) {
        fan->settled = fan->count = 0;
        fan->settled_x = fan->added_x = -1;
    }
    wedges->node_count = 1;
    wedges->spare_node = 0;
}

/* A heap of one attacker, or 0 on failure. */
static int32_t heap_new(Wedges *wedges, int64_t a, int64_t b, Budget *budget)
{
    int32_t node = wedges->spare_node;
    if (node) {
        wedges->spare_node = wedges->nodes[node].left;
    } else {
        if (wedges->node_count == INT32_MAX) {
            error_format(budget->error, STATUS_FAILED,
                         "the solver cannot follow more than %d positions at once; lower 'size'",
                         INT32_MAX);
            return 0;
        }
        if (wedges->node_count >= wedges->node_capacity) {
            YoungNode *nodes =
                budget_grow(budget, wedges->nodes, &wedges->node_capacity, sizeof *nodes);
            if (!nodes)
                return 0;
            wedges->nodes = nodes;
        }
        node = (int32_t)wedges->node_count++;
    }
    wedges->nodes[node] = (YoungNode){.a = (int32_t)a, .b = (int32_t)b};
    return node;
}

static int32_t heap_meld(YoungNode *nodes, int32_t one, int32_t other)
{
    int32_t root, *link = &root;
    while (one && other) {
        bool swap = nodes[other].b < nodes[one].b;
        *link = swap ? other : one;
        other = swap ? one : other;
        YoungNode *lowest = &nodes[*link];
        one = lowest->right;
        lowest->right = lowest->left;
        link = &lowest->left;
    }
    *link = one ? one : other;
    return root;
}

static void heap_pop(Wedges *wedges, int32_t *heap)
{
    int32_t root = *heap;
    *heap = heap_meld(wedges->nodes, wedges->nodes[root].left, wedges->nodes[root].right);
    wedges->nodes[root].left = wedges->spare_node;
    wedges->spare_node = root;
}

static int64_t foot_of(const YoungNode *node, int64_t s)
{
    return s * node->b - node->a;
}

bool wedges_add(Wedges *wedges, Fan *fan, const Grid *grid, int64_t a, int64_t b, Budget *budget)
{
    int64_t s = grid->game.s, t = grid->game.t;
    Wedge wedge = {.top = b - s * a,
                   .foot = s * b - a,
                   .low = (int32_t)(b + 1),
                   .high = (int32_t)grid_min(b + s + t - 1, grid->size)};
    /* Just above the last attacker of its column, it touches that one's wedge from the start. */
    if (fan->added_x == a) {
        Wedge *last = &fan->wedges[fan->count - 1];
        if (last->low <= b && b <= last->high) {
            last->top = grid_max(last->top, wedge.top);
            last->high = (int32_t)grid_max(last->high, wedge.high);
            return true;
        }
    }
    if (t > grid->unit) {
        wedge.foot = NO_FOOT;
        wedge.young = heap_new(wedges, a, b, budget);
        if (!wedge.young)
            return false;
    }
    if (fan->count == fan->capacity) {
        Wedge *grown = budget_grow(budget, fan->wedges, &fan->capacity, sizeof *grown);
        if (!grown)
            return false;
        fan->wedges = grown;
    }
    fan->wedges[fan->count++] = wedge;
    fan->added_x = a;
    return true;
}

/* Finds the rows that a wedge covers in column x. No attacker covers a row as low as its own, so
 * while the heap's first is young, the rest of the heap cannot matter, whatever their age. */
static void wedge_place(Wedges *wedges, Wedge *wedge, const Grid *grid, int64_t x)
{
    int64_t s = grid->game.s, t = grid->game.t, low = grid->size;
    while (wedge->young) {
        const YoungNode *first = &wedges->nodes[wedge->young];
        if (x - first->a < t && foot_of(first, s) < wedge->foot) {
            low = first->b + 1;
            break;
        }
        wedge->foot = grid_min(wedge->foot, foot_of(first, s));
        heap_pop(wedges, &wedge->young);
    }
    if (wedge->foot != NO_FOOT)
        low = grid_min(low, (x - t + wedge->foot) / s + 1);
    wedge->low = (int32_t)low;
    wedge->high = (int32_t)grid_min(wedge->top + s * x + t - 1, grid->size);
}

/* Whether the bottom edge of one attacker is never above another's. */
static bool undercuts(const YoungNode *one, const YoungNode *other, int64_t s)
{
    return one->b <= other->b && foot_of(one, s) <= foot_of(other, s);
}

/* Young attackers that can no longer give the bottom edge are let go, which keeps heaps small. */
static void wedge_absorb(Wedges *wedges, Wedge *lower, Wedge *upper, int64_t s)
{
    const YoungNode *nodes = wedges->nodes;
    lower->top = grid_max(lower->top, upper->top);
    lower->foot = grid_min(lower->foot, upper->foot);
    lower->high = (int32_t)grid_max(lower->high, upper->high);
    while (upper->young) {
        const YoungNode *first = &nodes[upper->young];
        if (foot_of(first, s) >= lower->foot ||
            (lower->young && undercuts(&nodes[lower->young], first, s)))
            heap_pop(wedges, &upper->young);
        else if (lower->young && undercuts(first, &nodes[lower->young], s))
            heap_pop(wedges, &lower->young);
        else
            break;
    }
    lower->young = heap_meld(wedges->nodes, lower->young, upper->young);
}

static int compare_wedges(const void *one, const void *other)
{
    return ((const Wedge *)one)->low - ((const Wedge *)other)->low;
}

/* The settled wedges are nearly in order already, and usually few have been added. */
static void fan_sort(Fan *fan)
{
    enum { FEW = 32 };
    Wedge *wedges = fan->wedges;
    if (fan->count - fan->settled > FEW) {
        qsort(wedges, fan->count, sizeof *wedges, compare_wedges);
        return;
    }
    for (size_t i = 1; i < fan->count; i++) {
        if (wedges[i - 1].low <= wedges[i].low)
            continue;
        Wedge moved = wedges[i];
        size_t place = i;
        for (; place > 0 && wedges[place - 1].low > moved.low; place--)
            wedges[place] = wedges[place - 1];
        wedges[place] = moved;
    }
}

void wedges_advance(Wedges *wedges, Fan *fan, const Grid *grid, int64_t x)
{
    if (fan->settled_x == x || !fan->count)
        return;
    for (size_t i = 0; i < fan->count; i++)
        wedge_place(wedges, &fan->wedges[i], grid, x);
    fan_sort(fan);
    Wedge *last = fan->wedges;
    for (Wedge *next = last + 1; next < fan->wedges + fan->count; next++) {
        if (next->low <= last->high + 1)
            wedge_absorb(wedges, last, next, grid->game.s);
        else
            *++last = *next;
    }
    fan->settled = fan->count = (size_t)(last + 1 - fan->wedges);
    fan->settled_x = x;
}

#include "games/wythoff/general/move_search.h"

#include "base/expression/bounds.h"

/* Bounds cost as much as several evaluations, so a box with so few amounts is not halved. */
enum { FEW_AMOUNTS = 64 };

static Truth truth_in(const Referee *referee, MoveBox box)
{
    if (!referee->game->move)
        return TRUTH_UNKNOWN;
    Bounds bounds[NAME_COUNT] = {
        [NAME_DX] = {box.dx, box.dx_end - 1}, [NAME_DY] = {box.dy, box.dy_end - 1}};
    for (RuleName name = 0; name < NAME_DX; name++)
        bounds[name] = (Bounds){referee->values[name], referee->values[name]};
    return expression_truth(referee->game->move, bounds);
}

static bool try_all(MoveSearch *search, MoveBox box)
{
    for (int64_t dx = box.dx; dx < box.dx_end; dx++)
        for (int64_t dy = box.dy; dy < box.dy_end; dy++)
            if (!move_search_try(search, dx, dy))
                return false;
    return true;
}

bool move_search_box(MoveSearch *search, MoveBox box)
{
    int64_t width = box.dx_end - box.dx, height = box.dy_end - box.dy;
    int64_t count = search->count ? search->count(search, box) : width * height;
    if (!count)
        return true;
    Truth truth = count > FEW_AMOUNTS / 8 ? truth_in(search->referee, box) : TRUTH_UNKNOWN;
    if (truth == TRUTH_UNKNOWN && count <= FEW_AMOUNTS)
        return search->count ? search->try_each(search, box) : try_all(search, box);
    if (truth != TRUTH_UNKNOWN)
        return truth == TRUTH_NEVER || search->visit(search, box);
    MoveBox near = box, far = box;
    if (width > height)
        near.dx_end = far.dx = box.dx + width / 2;
    else
        near.dy_end = far.dy = box.dy + height / 2;
    return move_search_box(search, near) && move_search_box(search, far);
}

/* Rules treat the moves on one heap apart, and so does this. */
bool move_search_all(MoveSearch *search, int64_t x, int64_t y)
{
    return move_search_box(search, (MoveBox){0, 1, 1, y + 1}) &&
           move_search_box(search, (MoveBox){1, x + 1, 0, 1}) &&
           move_search_box(search, (MoveBox){1, x + 1, 1, y + 1});
}

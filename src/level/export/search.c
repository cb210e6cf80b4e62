/* A depth-first search with backtracking. One move is most often enough. In a fan of slivers a move
 * only passes the flaw to a neighbour, so the search goes on from the triangles that it has made.
 */
#include "level/export/search.h"

#include "level/export/moves.h"

/* How much worse the mesh may get on the way. */
enum { MOST_ADDED_FLAWS = 3 * KERF_FLATTENED };

typedef struct search {
    kerf_stars *stars;
    const kerf_search_limits *limits;
    kerf_stars_mark start;
    uint64_t last_step;
    kerf_search_result result;
} search;

static bool is_over(const search *s)
{
    return s->result >= KERF_SEARCH_SUCCEEDED || s->stars->steps > s->last_step;
}

static void want(kerf_stars *stars, const kerf_star_triangle *triangle)
{
    for (int i = 0; i < 3; i++) {
        kerf_star_point *point = &stars->points.items[triangle->points[i]];
        point->state = KERF_MAX(point->state, KERF_STAR_WANTED);
    }
}

/* If not, it asks for them. Each loading reads the whole mesh, so it asks for the next ring too. */
static bool has_whole_stars(search *s, uint32_t index)
{
    kerf_stars *stars = s->stars;
    const kerf_star_triangle *triangle = &stars->triangles.items[index];
    bool are_whole = true;
    for (int i = 0; i < 3; i++) {
        if (stars->points.items[triangle->points[i]].state == KERF_STAR_WHOLE) {
            continue;
        }
        are_whole = false;
        s->result = KERF_SEARCH_WAITS;
        KERF_EACH_CORNER(corner, stars, triangle->points[i])
        {
            want(stars, &stars->triangles.items[corner / 3]);
            stars->steps++;
        }
    }
    return are_whole;
}

/* Whether a flip would bring back an edge that this search has taken away. */
static bool goes_back(const search *s, const kerf_move *move)
{
    const kerf_stars *stars = s->stars;
    if (move->kind != KERF_FLIP) {
        return false;
    }
    const uint32_t a = stars->triangles.items[move->from / 3].points[(move->from + 2) % 3];
    const uint32_t b = stars->triangles.items[move->to / 3].points[(move->to + 2) % 3];
    for (uint32_t i = s->start.removals; a != b && i < stars->removals.count; i++) {
        const uint32_t *points = stars->triangles.items[stars->removals.items[i]].points;
        if ((points[0] == a || points[1] == a || points[2] == a) &&
            (points[0] == b || points[1] == b || points[2] == b)) {
            return kerf_stars_edges(s->stars, a, b, NULL, 0) == 0;
        }
    }
    return false;
}

static void try_moves(search *s, uint32_t triangle, uint32_t moves_left);

static void go_on(search *s, uint32_t moves_left)
{
    const kerf_stars *stars = s->stars;
    const kerf_stars_tally before = s->start.tally, now = stars->tally;
    if (now.flaws < before.flaws && (s->limits->may_pinch || now.pinches <= before.pinches)) {
        s->result = KERF_SEARCH_SUCCEEDED;
    }
    if (moves_left == 0 || now.flaws > before.flaws + MOST_ADDED_FLAWS) {
        return;
    }
    for (uint32_t i = stars->triangles.count; i-- > s->start.triangles && !is_over(s);) {
        const kerf_star_triangle *made = &stars->triangles.items[i];
        if (made->flaw != KERF_SOUND && !made->is_removed) {
            try_moves(s, i, moves_left);
        }
    }
}

static void try_moves(search *s, uint32_t triangle, uint32_t moves_left)
{
    if (!has_whole_stars(s, triangle)) {
        return;
    }
    kerf_move moves[KERF_MAX_MOVES];
    const uint32_t count = kerf_list_moves(s->stars, triangle, s->limits->reach, moves);
    const kerf_stars_mark mark = kerf_stars_now(s->stars);
    for (uint32_t i = 0; i < count && !is_over(s); i++) {
        if (goes_back(s, &moves[i])) {
            continue;
        }
        if (kerf_make_move(s->stars, &moves[i])) {
            go_on(s, moves_left - 1);
        } else {
            s->result = KERF_SEARCH_NO_MEMORY;
        }
        if (s->result != KERF_SEARCH_SUCCEEDED) {
            kerf_stars_go_back(s->stars, &mark);
        }
    }
}

kerf_search_result kerf_search_moves(kerf_stars *stars, uint32_t triangle,
                                     const kerf_search_limits *limits)
{
    stars->removals.count = 0;
    search s = {stars, limits, kerf_stars_now(stars), stars->steps + limits->steps,
                KERF_SEARCH_FAILED};
    try_moves(&s, triangle, limits->moves);
    return s.result;
}

#include "level/export/stars.h"

/* A cosine with the true face's normal. It has a margin for that normal's own rounding. */
#define FLIPPED_BELOW 1e-3

kerf_stars kerf_stars_begin(const kerf_allocator *allocator, double offset)
{
    return (kerf_stars){offset, .numbers = {allocator, .key_words = 3}};
}

void kerf_stars_end(kerf_stars *stars)
{
    KERF_RELEASE(stars->numbers.allocator, &stars->points);
    KERF_RELEASE(stars->numbers.allocator, &stars->triangles);
    KERF_RELEASE(stars->numbers.allocator, &stars->removals);
    kerf_numbering_release(&stars->numbers);
}

uint16_t kerf_flaw_of(const kerf_triangle_shape *shape, const kerf_true_face *face)
{
    if (kerf_is_flat(shape)) {
        return KERF_FLATTENED;
    }
    const double normal[3] = {face->normal[0], face->normal[1], face->normal[2]};
    if (dot3(normal, normal) == 0) {
        return KERF_SOUND;
    }
    const double cosine = dot3(shape->normal, normal) / sqrt(shape->normal_squared);
    if (cosine < FLIPPED_BELOW) {
        return KERF_FLIPPED;
    }
    return cosine < face->least_cosine ? KERF_LEANING : KERF_SOUND;
}

kerf_triangle_shape kerf_stars_shape(const kerf_stars *stars, const uint32_t points[3])
{
    const kerf_star_point *all = stars->points.items;
    return kerf_shape_of_triangle(all[points[0]].at, all[points[1]].at, all[points[2]].at,
                                  stars->offset);
}

bool kerf_stars_point(kerf_stars *stars, const float at[3], uint32_t *point)
{
    bool is_new;
    *point = kerf_numbering_add(&stars->numbers, at, &is_new);
    const kerf_star_point added = {{at[0], at[1], at[2]}, .first_corner = KERF_NO_CORNER};
    return *point != KERF_NO_NUMBER &&
           (!is_new || KERF_PUSH(stars->numbers.allocator, &stars->points, added));
}

uint32_t kerf_stars_edges(kerf_stars *stars, uint32_t from, uint32_t to, uint32_t *corners,
                          uint32_t room)
{
    /* Both stars have all of those triangles, so the smaller will do. */
    const bool walks_from =
        stars->points.items[from].corner_count <= stars->points.items[to].corner_count;
    uint32_t count = 0;
    KERF_EACH_CORNER(corner, stars, walks_from ? from : to)
    {
        const kerf_star_triangle *triangle = &stars->triangles.items[corner / 3];
        const uint32_t start = walks_from ? corner % 3 : (corner + 2) % 3;
        stars->steps++;
        if (!triangle->is_removed && triangle->points[start] == from &&
            triangle->points[(start + 1) % 3] == to) {
            if (count < room) {
                corners[count] = corner - corner % 3 + start;
            }
            count++;
        }
    }
    return count;
}

/* How many of these three edges a triangle has already. */
static int count_pinches(kerf_stars *stars, const uint32_t points[3])
{
    int count = 0;
    for (int i = 0; i < 3; i++) {
        count += kerf_stars_edges(stars, points[i], points[(i + 1) % 3], NULL, 0) > 0;
    }
    return count;
}

bool kerf_stars_add(kerf_stars *stars, kerf_star_triangle triangle)
{
    const uint32_t index = stars->triangles.count;
    if (index >= UINT32_MAX / 3 ||
        !KERF_RESERVE(stars->numbers.allocator, &stars->triangles, (size_t)index + 1)) {
        return false;
    }
    const kerf_triangle_shape shape = kerf_stars_shape(stars, triangle.points);
    triangle.flaw = kerf_flaw_of(&shape, &triangle.face);
    triangle.is_removed = false;
    stars->tally.flaws += triangle.flaw;
    stars->tally.pinches += triangle.is_original ? 0 : count_pinches(stars, triangle.points);
    for (uint32_t i = 0; i < 3; i++) {
        kerf_star_point *point = &stars->points.items[triangle.points[i]];
        triangle.next_corners[i] = point->first_corner;
        point->first_corner = 3 * index + i;
        point->corner_count++;
    }
    stars->triangles.items[stars->triangles.count++] = triangle;
    return true;
}

bool kerf_stars_remove(kerf_stars *stars, uint32_t triangle)
{
    if (!KERF_PUSH(stars->numbers.allocator, &stars->removals, triangle)) {
        return false;
    }
    kerf_star_triangle *removed = &stars->triangles.items[triangle];
    KERF_ASSERT(!removed->is_removed);
    removed->is_removed = true;
    stars->tally.flaws -= removed->flaw;
    stars->tally.pinches -= count_pinches(stars, removed->points);
    return true;
}

kerf_stars_mark kerf_stars_now(const kerf_stars *stars)
{
    return (kerf_stars_mark){stars->triangles.count, stars->removals.count, stars->tally};
}

void kerf_stars_go_back(kerf_stars *stars, const kerf_stars_mark *mark)
{
    while (stars->removals.count > mark->removals) {
        stars->triangles.items[stars->removals.items[--stars->removals.count]].is_removed = false;
    }
    /* The last triangle to be added is the first in each of its stars. */
    while (stars->triangles.count > mark->triangles) {
        const kerf_star_triangle *last = &stars->triangles.items[--stars->triangles.count];
        for (int i = 0; i < 3; i++) {
            kerf_star_point *point = &stars->points.items[last->points[i]];
            point->first_corner = last->next_corners[i];
            point->corner_count--;
        }
    }
    stars->tally = mark->tally;
}

/* Convex decomposition of one cell. The faces of the region make a BSP tree, its solid leaves are
 * merged where they can be, and each piece that is left becomes a fragment. */
#include "csg/volume/decompose.h"

void kerf_decomposer_start(kerf_decomposer *d, const kerf_tree_node *source, const kerf_box *box)
{
    KERF_ASSERT(d->stage == KERF_IDLE);
    KERF_ASSERT(!d->made);
    kerf_splitter *splitter = &d->volume.splitter;
    const uint32_t whole = kerf_splitter_start_convex(splitter, box, source->solid);
    d->search = (kerf_face_search){
        d->search.boundary, d->search.scratch, splitter, source, *box, splitter->walls, whole,
        .brush = source};
    kerf_merger_clear(&d->merger);
    d->recorded = 0;
    d->stage = whole == KERF_NONE ? KERF_RECORDING : KERF_FINDING_FACES;
}

static void find_faces(kerf_decomposer *d, kerf_work_budget *budget)
{
    kerf_splitter *splitter = &d->volume.splitter;
    kerf_find_owned_faces(&d->search, budget);
    if (d->search.brush) {
        return;
    }
    if (splitter->polygons.count > 0) {
        kerf_bsp_start(splitter, d->search.whole);
        d->stage = KERF_SPLITTING;
        return;
    }
    splitter->failed |= d->search.is_owned && !kerf_make_fragments(&d->volume, d->search.whole,
                                                                   d->search.source->id, &d->made);
    d->stage = KERF_IDLE;
}

static void split(kerf_decomposer *d)
{
    kerf_splitter *splitter = &d->volume.splitter;
    kerf_fill fill;
    const uint32_t leaf = kerf_bsp_step(splitter, false, &fill);
    if (leaf != KERF_NONE && (fill == KERF_SOLID || kerf_is_piece_owned(&d->search, leaf))) {
        kerf_merger_add(&d->merger, splitter, leaf);
    }
    d->stage = kerf_is_bsp_done(splitter) ? KERF_RECORDING : KERF_SPLITTING;
}

static void record(kerf_decomposer *d)
{
    if (d->recorded == d->merger.pieces.count) {
        d->stage = KERF_IDLE;
        return;
    }
    const uint32_t piece = d->merger.pieces.items[d->recorded++].piece;
    d->volume.splitter.failed |=
        !kerf_make_fragments(&d->volume, piece, d->search.source->id, &d->made);
}

bool kerf_decomposer_advance(kerf_decomposer *d, kerf_work_budget *budget)
{
    const kerf_splitter *splitter = &d->volume.splitter;
    while (d->stage != KERF_IDLE && !splitter->failed && !kerf_is_spent(budget)) {
        if (d->stage == KERF_FINDING_FACES) {
            find_faces(d, budget);
        } else if (d->stage == KERF_SPLITTING) {
            split(d);
        } else {
            record(d);
        }
        kerf_spend(budget, 1);
    }
    if (splitter->failed) {
        kerf_decomposer_stop(d);
    }
    return !splitter->failed;
}

void kerf_decomposer_stop(kerf_decomposer *d)
{
    kerf_free_fragments(d->volume.classifier.allocator, d->made);
    d->made = NULL;
    d->stage = KERF_IDLE;
}

void kerf_decomposer_release(kerf_decomposer *d)
{
    kerf_decomposer_stop(d);
    kerf_merger_release(&d->merger, d->volume.classifier.allocator);
    kerf_volume_scratch_release(&d->volume);
}

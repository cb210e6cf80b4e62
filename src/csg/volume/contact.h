/* Takes two fragments, and says whether they share some area. An edge or a corner is not enough. */
#ifndef KERF_CSG_VOLUME_CONTACT_H
#define KERF_CSG_VOLUME_CONTACT_H

#include "csg/boundary/pieces.h"
#include "csg/volume/fragment.h"

/* It must stay where it was started. */
typedef struct kerf_contact_test {
    const kerf_fragment_record *tested; /* whose faces the polytope has. Clear it if that may go */
    kerf_polytope polytope;
    kerf_polytope_faces faces;
    kerf_plane walls[6];
    KERF_ARRAY(kerf_point) ring;
    kerf_pieces pieces;
    uint32_t shared; /* the piece that the last two shared, if they did */
    bool failed;     /* memory ran out */
} kerf_contact_test;

void kerf_contact_test_start(kerf_contact_test *test, const kerf_brushes *brushes);
void kerf_contact_test_release(kerf_contact_test *test);

/* It is quickest if `a` is the same from call to call. */
bool kerf_share_area(kerf_contact_test *test, const kerf_fragment_record *a,
                     const kerf_fragment_record *b);

#endif

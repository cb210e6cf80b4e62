/* Frame N takes the GPU N ms. In two of them a query buffer is bound. Frame 14 has a new surface.
 */
#include "mock_timers.h"

int main(void)
{
    char display, surfaces[2];
    for (uint64_t frame = 0; frame < 30; frame++) {
        mock_draw(frame * 1000000, frame / 2 == 5);
        if (frame == 14) {
            eglDestroySurface(&display, &surfaces[0]);
        }
        eglSwapBuffers(&display, &surfaces[frame >= 14]);
    }
    return 0;
}

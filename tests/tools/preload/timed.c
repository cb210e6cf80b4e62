/* Frame N takes the GPU N ms. In two of them a query buffer is bound. */
#include "mock_timers.h"

int main(void)
{
    char window;
    for (uint64_t frame = 0; frame < 30; frame++) {
        mock_draw(frame * 1000000, frame / 2 == 5);
        eglSwapBuffers(&window, &window);
    }
    return 0;
}

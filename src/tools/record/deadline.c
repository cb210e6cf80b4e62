#include "tools/record/deadline.h"

#include "base/system.h"

#include <signal.h>
#include <sys/wait.h>

#define GRACE_NS UINT64_C(2000000000)

typedef struct ending {
    kerf_deadline *deadline;
    int program, signal;
} ending;

static void end_descendant(void *user, int id)
{
    const ending *order = user;
    if (id != order->program && kill(id, order->signal) == 0) {
        /* With no memory to list it, it is just not waited for. */
        (void)KERF_PUSH(order->deadline->allocator, &order->deadline->ids, id);
    }
}

void kerf_deadline_enforce(kerf_deadline *deadline, kerf_monitor *monitor, int program)
{
    const uint64_t now = kerf_now_ns();
    if (deadline->due_ns == 0 || now < deadline->due_ns) {
        return;
    }
    ending order = {deadline, program, deadline->has_passed ? SIGKILL : SIGTERM};
    deadline->due_ns = deadline->has_passed ? 0 : now + GRACE_NS;
    deadline->has_passed = true;
    kill(program, order.signal);
    kerf_monitor_visit_descendants(monitor, end_descendant, &order);
}

bool kerf_deadline_is_waiting(kerf_deadline *deadline)
{
    while (deadline->due_ns != 0 && deadline->ids.count > 0) {
        const int id = deadline->ids.items[deadline->ids.count - 1];
        waitpid(id, NULL, WNOHANG); /* an orphan is ours to reap */
        if (kill(id, 0) == 0) {
            return true;
        }
        deadline->ids.count--;
    }
    return false;
}

void kerf_deadline_release(kerf_deadline *deadline)
{
    KERF_RELEASE(deadline->allocator, &deadline->ids);
}

#include "cli/names/watchdog.h"

#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

/* The timer ticks in whichever thread is using the processor, so the ticks that fall in calls
 * sample their time. Real symbols take about a tenth of what they earn. */
enum { TICK_MICROSECONDS = 50000, FREE_TICKS = 10, BYTES_THAT_EARN_A_TICK = 200000 };

static bool is_running;
static atomic_size_t ticks_in_calls;
static atomic_size_t bytes_in_calls;

static _Thread_local sigjmp_buf way_out;
static _Thread_local volatile sig_atomic_t state_of_call;
enum { NO_CALL, IN_CALL, IN_CALL_SINCE_LAST_TICK };

void give_up_watched_call(void)
{
    state_of_call = NO_CALL;
    siglongjmp(way_out, 1);
}

static void on_tick(int number)
{
    (void)number;
    if (state_of_call == NO_CALL) {
        return;
    }
    ticks_in_calls++;
    if (state_of_call == IN_CALL_SINCE_LAST_TICK) {
        give_up_watched_call();
    }
    state_of_call = IN_CALL_SINCE_LAST_TICK;
}

void start_watchdog(void)
{
    /* The signal stays unblocked in its handler, so that leaving that takes no system call. */
    const struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_NODEFER};
    const struct timeval tick = {.tv_usec = TICK_MICROSECONDS};
    sigset_t signals;
    ticks_in_calls = 0;
    bytes_in_calls = 0;
    is_running = sigemptyset(&signals) == 0 && sigaddset(&signals, SIGVTALRM) == 0 &&
                 sigaction(SIGVTALRM, &action, NULL) == 0 &&
                 pthread_sigmask(SIG_UNBLOCK, &signals, NULL) == 0 &&
                 setitimer(ITIMER_VIRTUAL, &(struct itimerval){tick, tick}, NULL) == 0;
}

bool call_watched(bool (*call)(void *state), void *state, size_t size)
{
    if (!is_running || ticks_in_calls > FREE_TICKS + bytes_in_calls / BYTES_THAT_EARN_A_TICK) {
        return false;
    }
    bytes_in_calls += size;
    if (sigsetjmp(way_out, 0) != 0) {
        return false;
    }
    state_of_call = IN_CALL;
    const bool answer = call(state);
    state_of_call = NO_CALL;
    return answer;
}

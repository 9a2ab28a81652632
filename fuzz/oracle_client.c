#include "fuzz/oracle_client.h"

#include "fuzz/feedback.h"

#include <endian.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <profcheck.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct oracle {
    char *path;
    unsigned major;
    pid_t process;
    pid_t parent; /* 0 if it is not running. AFL++ forks us, and each copy needs its own */
    int socket;
    uint8_t *frame;
    char error[256];
};

static struct oracle oracles[PROFCHECK_NEWEST_LLVM];

/* A name such as oracle-22 saves starting the process. */
static unsigned release_of(struct oracle *oracle)
{
    enum { USUAL_RELEASE = 22 };
    const char *dash = strrchr(oracle->path, '-');
    char *end = NULL;
    const unsigned long named = dash ? strtoul(dash + 1, &end, 10) : 0;
    if (named >= PROFCHECK_OLDEST_LLVM && named <= PROFCHECK_NEWEST_LLVM && *end == '\0') {
        return (unsigned)named;
    }
    const struct answer told = ask(oracle, "release", BYTES(""));
    return told.item.value > 0 ? (unsigned)told.item.value : USUAL_RELEASE;
}

size_t oracle_count(void)
{
    static size_t count;
    if (count > 0) {
        return count;
    }
    const char *wanted = getenv("PROFCHECK_ORACLES");
    static char list[8 * PATH_MAX];
    snprintf(list, sizeof list, "%s", wanted ? wanted : "");
    char *rest = list;
    for (char *path; count < COUNT_OF(oracles) && (path = strtok_r(rest, ":", &rest)) != NULL;) {
        struct oracle *oracle = &oracles[count++];
        oracle->path = path;
        oracle->major = release_of(oracle);
    }
    if (count == 0) {
        errx(2, "set PROFCHECK_ORACLES, as in build/release/bin/oracle-22");
    }
    return count;
}

struct oracle *oracle_at(size_t index)
{
    return &oracles[index];
}

unsigned oracle_major(const struct oracle *oracle)
{
    return oracle->major;
}

static void start(struct oracle *oracle)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        err(2, "socketpair");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const char *log = getenv("PROFCHECK_ORACLE_LOG");
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log ? log : "/dev/null",
                                     O_WRONLY | O_CREAT | O_APPEND, 0666);
    errno = posix_spawn(&oracle->process, oracle->path, &actions, NULL,
                        (char *[]){oracle->path, NULL}, environ);
    if (errno != 0) {
        err(2, "%s", oracle->path);
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    oracle->socket = ends[0];
    oracle->parent = getpid();
}

/* libFuzzer's timer interrupts system calls. */
static bool send_all(int socket, struct bytes rest)
{
    while (rest.size > 0) {
        const ssize_t sent = TEMP_FAILURE_RETRY(send(socket, rest.data, rest.size, MSG_NOSIGNAL));
        if (sent < 0) {
            return false;
        }
        rest = (struct bytes){rest.data + sent, rest.size - (size_t)sent};
    }
    return true;
}

static bool receive_all(int socket, uint8_t *room, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t received = TEMP_FAILURE_RETRY(read(socket, room + done, size - done));
        if (received <= 0) {
            return false;
        }
        done += (size_t)received;
    }
    return true;
}

static bool send_frame(int socket, struct bytes frame)
{
    const uint64_t length = htole64(frame.size);
    return send_all(socket, (struct bytes){(const uint8_t *)&length, sizeof length}) &&
           send_all(socket, frame);
}

/* Empty if the oracle has died. */
static struct bytes receive_frame(struct oracle *oracle)
{
    uint64_t length = 0;
    if (!receive_all(oracle->socket, (uint8_t *)&length, sizeof length)) {
        return (struct bytes){0};
    }
    const size_t size = le64toh(length);
    free(oracle->frame);
    oracle->frame = malloc(size);
    if (!oracle->frame) {
        err(2, "an answer of %zu bytes", size);
    }
    return (struct bytes){oracle->frame,
                          receive_all(oracle->socket, oracle->frame, size) ? size : 0};
}

static struct answer bury(struct oracle *oracle)
{
    int status = 0;
    close(oracle->socket);
    TEMP_FAILURE_RETRY(waitpid(oracle->process, &status, 0));
    oracle->parent = 0;
    if (!WIFSIGNALED(status)) {
        return (struct answer){.error = "it exits"};
    }
    return (struct answer){.error = WTERMSIG(status) == SIGPROF ? "it hangs" : "it crashes"};
}

void retire(struct oracle *oracle)
{
    if (oracle->parent == getpid()) {
        bury(oracle);
    }
}

struct answer ask(struct oracle *oracle, const char *task, struct bytes input)
{
    if (oracle->parent != getpid()) {
        start(oracle);
    }
    const bool sent =
        send_frame(oracle->socket, bytes_of_string(task)) && send_frame(oracle->socket, input);
    const struct bytes frame = sent ? receive_frame(oracle) : (struct bytes){0};
    if (frame.size == 0) {
        return bury(oracle);
    }
    const struct item map = item_of(frame);
    for (struct reader taken = item_entry(map, BYTES("branches")).inside; taken.left > 0;) {
        const uint32_t branch = read_u32(&taken);
        feed_back(branch >> 8, (uint8_t)branch);
    }
    const struct item error = item_entry(map, BYTES("error"));
    if (error.whole.size == 0) {
        return (struct answer){.item = item_entry(map, BYTES("answer"))};
    }
    profcheck_escape(oracle->error, sizeof oracle->error, error.inside.next, error.inside.left);
    if (bytes_start_with(reader_bytes(error.inside), BYTES("it asserts")) ||
        bytes_start_with(reader_bytes(error.inside), BYTES("ASan reports"))) {
        bury(oracle);
    }
    return (struct answer){.error = oracle->error};
}

struct oracle *oracle_of(unsigned major)
{
    for (size_t i = 0; i < oracle_count(); i++) {
        if (oracle_major(oracle_at(i)) == major) {
            return oracle_at(i);
        }
    }
    errx(2, "there is no oracle of LLVM %u", major);
}

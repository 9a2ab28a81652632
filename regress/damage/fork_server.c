/* Preloaded into one of LLVM's tools, this runs the tool's own main once for each request, in a
 * child. Loading libLLVM takes longer than the work on a small profile, and is then done once.
 *
 * The tool's one argument is the processor time that each child may take, in seconds.
 * A request is a line on standard input: a file for the messages, then the arguments, all separated
 * by tabs. The answer is a line with the child's wait status. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64, MAX_REQUEST = 16384 };

#define MAX_MEMORY ((rlim_t)4 << 30)

typedef int main_function(int argc, char **argv, char **environment);
typedef int start_function(main_function *main, int argc, char **argv, void *init, void *finish,
                           void *loader_finish, void *stack_end);

static main_function *tool_main;

static int run_tool(char *request, char *name, unsigned seconds)
{
    const int messages = open(strsep(&request, "\t"), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (messages < 0 || dup2(messages, STDOUT_FILENO) < 0 || dup2(messages, STDERR_FILENO) < 0 ||
        setrlimit(RLIMIT_AS, &(struct rlimit){MAX_MEMORY, MAX_MEMORY}) != 0 ||
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds}) != 0) {
        abort();
    }
    alarm(10 * seconds); /* for a tool that waits, and so uses no time of its own */
    char *arguments[MAX_ARGUMENTS + 1] = {name};
    int count = 1;
    while (request && count < MAX_ARGUMENTS) {
        arguments[count++] = strsep(&request, "\t");
    }
    return tool_main(count, arguments, environ);
}

static int serve(int argc, char **argv, char **environment)
{
    (void)environment;
    if (argc != 2) {
        return EXIT_FAILURE;
    }
    unsetenv("LD_PRELOAD");
    for (char request[MAX_REQUEST]; fgets(request, sizeof request, stdin);) {
        request[strcspn(request, "\n")] = '\0';
        const pid_t child = fork();
        if (child == 0) {
            return run_tool(request, argv[0], (unsigned)strtoul(argv[1], NULL, 10));
        }
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0) {
            return EXIT_FAILURE;
        }
        dprintf(STDOUT_FILENO, "%d\n", status);
    }
    return EXIT_SUCCESS;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the function of glibc that calls main */
start_function __libc_start_main;

int __libc_start_main(main_function *main, int argc, char **argv, void *init, void *finish,
                      void *loader_finish, void *stack_end)
{
    start_function *start = NULL;
    *(void **)&start = dlsym(RTLD_NEXT, "__libc_start_main");
    tool_main = main;
    return start(serve, argc, argv, init, finish, loader_finish, stack_end);
}
/* NOLINTEND(bugprone-reserved-identifier) */

// Plays the scene that its argument names with the library of pair.danbi, and prints what came of it.
#include "pair.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { many = 1000000 }; // more than the queues hold, however large the cache that sizes them

static int64_t numbers[many];

static pair_graph *start(const char *param, bool strict)
{
    return pair_graph_start(
        &(pair_graph_options){.params = (const char *[]){param, NULL}, .workers = 2, .strict = strict});
}

static void end(pair_graph *graph)
{
    char messages[2000];
    pair_graph_messages(graph, messages, sizeof messages);
    fputs(messages, stdout);
    pair_graph_free(graph);
}

// The number of points that come, or -1 if one is wrong.
static long pop_all(pair_graph *graph, int64_t gain)
{
    pair_graph_point_item points[100];
    long count = 0;
    for (ptrdiff_t n; (n = pair_graph_pop_points(graph, points, 100, -1)) >= 0;)
        for (ptrdiff_t i = 0; i < n; ++i, ++count)
            if (points[i].item != count || points[i].scaled != gain * count)
                return -1;
    return count;
}

static void *push_all(void *graph)
{
    pair_graph_push_items(graph, numbers, many, -1);
    pair_graph_close_items(graph);
    return NULL;
}

static unsigned long long handled_signals(void)
{
    unsigned long long handled = 0;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; ++number) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        handled = 3 * handled + (action.sa_handler != SIG_DFL) + sigismember(&blocked, number);
    }
    return handled;
}

static void two(void)
{
    const unsigned long long before = handled_signals();
    pair_graph *graphs[] = {start("gain=2", false), start("gain=3", false)};
    pthread_t pushers[2];
    for (int i = 0; i < 2; ++i) {
        pair_graph_close_copies(graphs[i]);
        pair_graph_pop_points(graphs[i], NULL, 0, 0); // so that it is known to be this thread's
        pthread_create(&pushers[i], NULL, push_all, graphs[i]);
    }
    const bool is_unchanged = handled_signals() == before;
    for (int i = 0; i < 2; ++i) {
        const long count = pop_all(graphs[i], 2 + i);
        pthread_join(pushers[i], NULL);
        printf("%d %ld\n", pair_graph_wait(graphs[i]), count);
        end(graphs[i]);
    }
    puts(is_unchanged ? "signals unchanged" : "signals changed");
}

static void all_first(void)
{
    pair_graph *graph = start(NULL, false);
    push_all(graph);
    const long count = pop_all(graph, 2);
    pair_graph_close_copies(graph);
    printf("%d %ld\n", pair_graph_wait(graph), count);
    end(graph);
}

static void strict(void)
{
    pair_graph *graph = start(NULL, true);
    puts(pair_graph_push_items(graph, numbers, many, -1) < many ? "push gave up" : "push went through");
    printf("%d\n", pair_graph_wait(graph));
    end(graph);
}

static void *claim_outputs(void *graph)
{
    pair_graph_pop_copies(graph, NULL, 0, 0);
    printf("pop: %td\n", pair_graph_pop_points(graph, &(pair_graph_point_item){0}, 1, 5));
    return NULL;
}

static void timeout(void)
{
    pair_graph *graph = start(NULL, true);
    pthread_t popper;
    pthread_create(&popper, NULL, claim_outputs, graph);
    pthread_join(popper, NULL);
    ptrdiff_t pushed = pair_graph_push_items(graph, numbers, many, 20);
    puts(pushed > 0 && pushed < many ? "push: some" : "push: none or all");
    while (pushed > 0)
        pushed = pair_graph_push_items(graph, numbers, many, 20);
    printf("push: %td\n%d\n", pushed, pair_graph_status(graph));
    end(graph);
}

static void stop(void)
{
    pair_graph *graph = start(NULL, false);
    pair_graph_close_copies(graph);
    pair_graph_push_items(graph, numbers, 10, -1);
    pair_graph_stop(graph);
    printf("push: %td\n", pair_graph_push_items(graph, numbers, 10, -1));
    printf("popped %ld\n", pop_all(graph, 2));
    printf("%d\n", pair_graph_wait(graph));
    end(graph);

    graph = start(NULL, false);
    pair_graph_push_items(graph, numbers, 10, -1);
    pair_graph_cancel(graph);
    printf("pop: %td\n", pair_graph_pop_copies(graph, numbers, 10, -1));
    printf("%d\n", pair_graph_wait(graph));
    end(graph);
}

static void unpopped(void)
{
    pair_graph *graph = start(NULL, false);
    pair_graph_push_items(graph, numbers, 10, -1);
    pair_graph_close_items(graph);
    while (pair_graph_pop_copies(graph, &(int64_t){0}, 1, -1) >= 0) // The points have then ended too.
        continue;
    pair_graph_pop_points(graph, &(pair_graph_point_item){0}, 1, -1);
    printf("%d\n", pair_graph_wait(graph));
    end(graph);
}

// The items are mostly still before the kernel when the wait begins.
static void hasty(void)
{
    for (int i = 0; i < 200; ++i) {
        pair_graph *graph = start(NULL, false);
        pair_graph_close_copies(graph);
        pair_graph_push_items(graph, numbers, 10, -1);
        printf("%d ", pair_graph_wait(graph));
        end(graph);
    }
}

static void faults(void)
{
    for (int i = 0; i < 2; ++i) {
        pair_graph *graph = start(i == 0 ? "gain=loud" : "gain=0", false);
        printf("%d %td\n", pair_graph_status(graph), pair_graph_push_items(graph, numbers, 1, -1));
        end(graph);
    }
}

static void described(void)
{
    const pair_graph_signal radio = {
        .sample_rate = 2.4e6, .channels = 2, .has_centre = true, .centre_frequency = 1e8};
    const pair_graph_signal signals[] = {radio, {.channels = 0}, {.sample_rate = -1}};
    for (int i = 0; i < 3; ++i) {
        pair_graph *graph = pair_graph_start(&(pair_graph_options){.items_signal = signals[i]});
        pair_graph_signal found = {0};
        const int result = pair_graph_signal_of_copies(graph, &found, 0);
        printf("%d: %g Hz, %zu ch\n", result, found.sample_rate, found.channels);
        end(graph);
    }
}

static void scale_one(pair_graph *graph)
{
    pair_graph_point_item point = {0};
    pair_graph_push_items(graph, &numbers[1], 1, -1);
    pair_graph_pop_points(graph, &point, 1, -1);
    printf("times %d\n", (int)point.scaled);
}

static void live(void)
{
    pair_graph *graph = pair_graph_start(&(pair_graph_options){.record_changes = "changes"});
    pair_graph_close_copies(graph);
    scale_one(graph);
    printf("%d ", pair_graph_set_gain(graph, 3));
    scale_one(graph);
    printf("%d ", pair_graph_set_gain(graph, 10));
    scale_one(graph);
    printf("%d ", pair_graph_set(graph, (const char *[]){"scale.gain=4", NULL}));
    scale_one(graph);
    printf("%d ", pair_graph_wait(graph));
    printf("%d\n", pair_graph_set_gain(graph, 5));
    end(graph);

    graph = pair_graph_start(&(pair_graph_options){.replay_changes = "changes"});
    for (int i = 0; i < 4; ++i)
        scale_one(graph);
    end(graph);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"two", two},   {"all first", all_first}, {"strict", strict}, {"timeout", timeout},
                  {"stop", stop}, {"unpopped", unpopped},   {"faults", faults}, {"described", described},
                  {"live", live}, {"hasty", hasty}};
    for (int i = 0; i < many; ++i)
        numbers[i] = i;
    for (size_t i = 0; argc == 2 && i < sizeof scenes / sizeof *scenes; ++i)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
}

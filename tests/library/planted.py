"""Small graphs in which a fault can be planted, for the tests of the diagnosis.

Their kernels compute by the thread's CPU clock, so a cost is the same on any machine, and their source ends by
the time of day, so a run is as short on a busy one. Costs and capacities are parameters, so graphs of one shape
are compiled once.
"""

import json

import languages
from harness import toml, use

STAGES = r"""
#include "feed.gen.h"
#include "stage.gen.h"
#include "join.gen.h"

#include <poll.h>
#include <pthread.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static int64_t microseconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static void compute(int64_t time)
{
    for (const int64_t end = time ? microseconds(CLOCK_THREAD_CPUTIME_ID) + time : 0;
         end && microseconds(CLOCK_THREAD_CPUTIME_ID) < end;) {
    }
}

#define AWAIT(k, time)                                                                          \
    if (time) {                                                                                 \
        const int timer = timerfd_create(CLOCK_MONOTONIC, 0);                                   \
        timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000 * time}, NULL); \
        danbi_wait_fd_draining(k, timer, POLLIN);                                               \
        close(timer);                                                                           \
    }

danbi_status feed_fire(const feed_kernel *k)
{
    struct { int64_t began, count; } *self = danbi_scratch(k, sizeof *self, NULL);
    const int64_t now = self->count % k->params.look == 0 ? microseconds(CLOCK_MONOTONIC) : self->began;
    self->began = self->began ? self->began : now;
    if (now - self->began > k->params.lasts || self->count == k->params.items)
        return DANBI_DONE;
    compute(k->params.compute);
    AWAIT(k, k->params.waits)
    int32_t *out = danbi_reserve_push(k->out, 1);
    if (!out)
        return DANBI_DONE;
    *out = (int32_t)self->count++;
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status stage_fire(const stage_kernel *k)
{
    static pthread_mutex_t shared = PTHREAD_MUTEX_INITIALIZER;
    if (k->params.keeps_ticket)
        danbi_keep_ticket(k->in);
    size_t count;
    const int32_t *in = danbi_reserve_pop_up_to(k->in, k->params.takes, &count);
    int32_t *out = in ? danbi_reserve_push(k->out, count * k->params.gives) : NULL;
    if (!out)
        return DANBI_DONE;
    if (k->params.locks)
        pthread_mutex_lock(&shared);
    if (in[0] % k->params.every == k->params.at) {
        compute(k->params.compute);
        for (volatile int64_t round = 0; round < k->params.rounds; ++round) {
        }
        if (k->params.sleep)
            usleep(k->params.sleep);
    }
    if (k->params.locks)
        pthread_mutex_unlock(&shared);
    AWAIT(k, k->params.waits)
    if (k->params.drops)
        danbi_count_dropped(k, 1);
    for (size_t i = 0; i < count * k->params.gives; ++i)
        out[i] = in[i % count];
    danbi_commit_pop(k->in);
    danbi_commit_push(k->out);
    return DANBI_OK;
}

danbi_status join_fire(const join_kernel *k)
{
    const int32_t *first = danbi_reserve_pop(k->in, 1);
    int32_t *out = first && danbi_reserve_pop(k->back, 1) ? danbi_reserve_push(k->out, 1) : NULL;
    if (!out)
        return DANBI_DONE;
    *out = *first;
    danbi_commit_pop(k->in);
    danbi_commit_pop(k->back);
    danbi_commit_push(k->out);
    return DANBI_OK;
}
"""

SCRIPT = """
import time

def fire(k, n):
    for _ in range(n):
        end = time.thread_time() + k.params["compute"] / 1e6
        while time.thread_time() < end:
            pass
        time.sleep(k.params["sleep"] / 1e6)
    k.outputs["out"][:] = k.inputs["in"]
"""

# Times are in microseconds.
DEFAULTS = {
    "feed": {"compute": 0, "waits": 0, "lasts": 300_000, "items": -1, "look": 1},
    "stage": {"compute": 0, "sleep": 0, "waits": 0, "every": 1, "at": 0, "takes": 1, "gives": 1}
    | {"keeps_ticket": 0, "locks": 0, "drops": 0, "rounds": 0},
    "python": {"compute": 0, "sleep": 0},
    "join": {},
}
PORTS = {"feed": ("", "out"), "stage": ("in", "out"), "python": ("in", "out"), "join": ("in back", "out")}


def kernel(function, keys="", **values):
    return function, keys, values


def feed(keys="", **values):
    return kernel("feed", keys, **values)


def stage(keys="", **values):
    return kernel("stage", keys, **values)


def library(name, item_type="i32", **values):
    return kernel(name, item_type, **values)


def throttle(rate):
    return library("flow.throttle", rate=float(rate))


class Planted:
    """`wires` are paths such as "feed > a > join.back". The kernels `feed`, `join` and `sink` need no entry, and
    any other that has none is a stage without a cost. `queues` gives a capacity by the name of an input, and
    `loops` a number of initial items.
    """

    def __init__(self, wires, workers=2, queues=None, loops=None, capacity=32, **kernels):
        self.workers = workers
        self.values = {}
        paths = [[end.strip() for end in path.split(">")] for path in wires.split(",")]
        usual = {"feed": feed(), "join": kernel("join"), "sink": library("flow.discard")}
        names = dict.fromkeys(end.split(".")[0] for path in paths for end in path)
        self.text = "".join(self.table(name, *(usual | kernels).get(name, stage())) for name in names)
        for path in paths:
            for writer, reader in zip(path, path[1:]):
                to = reader if "." in reader else reader + ".in"
                self.text += f'[[queue]]\nfrom = "{writer.split(".")[0]}.out"\nto = "{to}"\n'
                if size := (queues or {}).get(to, capacity):
                    self.text += f'capacity = "{self.reference(to.replace(".", "_"), size)}"\n'
                if to in (loops or {}):
                    self.text += f"feedback = true\ninitial = {[0] * loops[to]}\n"

    def reference(self, name, value):
        self.values[name] = value
        return "$" + name

    def table(self, name, function, keys, values):
        params = {
            key: self.reference(f"{name}_{key}", value)
            for key, value in (DEFAULTS.get(function, {}) | values).items()
        }
        if function not in DEFAULTS:
            return use(name, function, keys, **params)
        is_script = function == "python"
        inputs, outputs = (
            ";".join(
                f'name = "{port}", type = "i32"' + (f", {rate} = 1" if is_script else "")
                for port in ports.split()
            )
            for ports, rate in zip(PORTS[function], ("pop", "push"))
        )
        keys += f"\nparams = {toml(params)}" + ("" if is_script else f'\nfunction = "{function}"')
        return languages.own(name, "script.py" if is_script else "stages.c", inputs, outputs, keys)

    def save(self, danbi):
        # Only the functions that the graph uses have headers.
        code = STAGES
        for function in PORTS:
            if function != "python" and f'function = "{function}"' not in self.text:
                head, _, tail = code.replace(f'#include "{function}.gen.h"', "").partition(
                    f"danbi_status {function}_fire"
                )
                code = head + tail.partition("\n}\n")[2]
        languages.write(danbi, "stages.c", code)
        languages.write(danbi, "script.py", SCRIPT)
        declared = "".join(f"{name} = {type(value)(1)}\n" for name, value in self.values.items())
        return languages.graph(danbi, f"[params]\n{declared}{self.text}")

    def flags(self):
        return [word for name, value in self.values.items() for word in ("--param", f"{name}={value}")]

    def run(self, danbi, before=()):
        """Gives the statistics and the summary. The words `before` start the command."""
        words = [*before, *self.save(danbi).command, "--workers", self.workers, "--stats", "stats.json"]
        result = danbi.execute(words + self.flags())
        assert result.returncode == 0, result.stderr
        return json.loads((danbi.folder / "stats.json").read_text()), result.stderr

    def advice(self, danbi, *flags):
        return danbi.succeed(
            [danbi.program, "advise", "graph.danbi", "--stats", "stats.json", *self.flags(), *flags]
        )

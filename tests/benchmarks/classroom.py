"""A class on one Linux machine: each learner has a server and a kernel, and all work at once."""

import math
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

import numpy as np
import psutil

from tests.benchmarks.kernel_client import Client
from tests.benchmarks.measure import markdown
from tests.browser.jupyterlab import serve

LEARNERS = 20
LESSON, HEAVIEST = "10_softplus_net_game.ipynb", "12_your_own_net.ipynb"
SECONDS = 20  # of moving sliders, at each pace
PACES = {"a move a second": 1, "dragging without a pause": 0}  # mean seconds between moves
CLASSES = (20, 50, 100, 300)
# As in docs/jupyterhub_config.py.
OPTIONS = ("--ip=127.0.0.1", "--KernelManager.transport=ipc")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Learner:
    """A JupyterLab server on loopback with its own lessons, which `stack` stops and removes."""

    def __init__(self, stack, seed):
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = stack.enter_context(serve(folder, *OPTIONS, env=ONE_THREAD))
        self.client = stack.enter_context(Client(server.url, token=server.token))
        self.stack, self.random, self.server = stack, Random(seed), psutil.Process(server.pid)

    def run(self, lesson):
        """Open a lesson in a new kernel and run it; the seconds that this took."""
        start, others = time.perf_counter(), set(self.server.children())
        self.kernel = self.stack.enter_context(self.client.kernel(lesson))
        self.kernel.run_all(self.client.api("GET", f"contents/{lesson}")["content"])
        (self.process,) = set(self.server.children()) - others
        return time.perf_counter() - start

    def slide(self, gap):
        """The latencies of moves at random times, `gap` apart on average, one at a time."""
        latencies, due = [], time.perf_counter()
        end = due + SECONDS
        while max(due := due + self.random.uniform(0, 2 * gap), time.perf_counter()) < end:
            time.sleep(max(0, due - time.perf_counter()))
            slider = self.random.choice(self.kernel.sliders())
            latencies.append(self.kernel.move(slider, self.random))
        if not any(latencies):
            raise RuntimeError("No move of a slider changed a picture.")
        return list(filter(None, latencies))

    def cpu_seconds(self):
        return sum(sum(process.cpu_times()[:2]) for process in (self.server, self.process))


def megabytes(processes):
    """The mean PSS, which divides a shared page among its users, and the mean RSS."""
    sizes = [process.memory_full_info() for process in processes]
    return np.mean([(size.pss, size.rss) for size in sizes], axis=0) / 1e6


def together(job, items, at_once=None):
    with ThreadPoolExecutor(at_once or len(items)) as pool:
        return list(pool.map(job, items))


def work(learners):
    """By task: the seconds that each go at it took, and the mean CPU seconds of one go."""

    def cpu_seconds():
        return sum(learner.cpu_seconds() for learner in learners)

    idle = sum(sum(learner.server.cpu_times()[:2]) for learner in learners)
    times = {"Run All": together(lambda learner: learner.run(LESSON), learners)}
    costs = {"Run All": (cpu_seconds() - idle) / len(learners)}
    for pace, gap in PACES.items():
        before = cpu_seconds()
        times[pace] = np.concatenate(together(lambda one, gap=gap: one.slide(gap), learners))
        costs[pace] = (cpu_seconds() - before) / len(times[pace])
    return times, costs


def latency_table(alone, crowd, count):
    rows = []
    for pace in PACES:
        for name, percent in (("median", 50), ("95th percentile", 95)):
            one, many = (1000 * np.percentile(times[pace], percent) for times in (alone, crowd))
            rows.append([pace, name, f"{one:.0f}", f"{many:.0f}", f"{many / one:.1f}×"])
    return markdown(["Pace", "Slider latency", "Alone, ms", f"{count} at once, ms", "Ratio"], rows)


def sizing_table(each, per_move, per_run):
    """From a learner's megabytes, and the CPU seconds of a move and of a Run All."""
    rows = []
    for size in CLASSES:
        memory = 1 + 1.25 * size * each / 1000  # 1 GB for the system, and a quarter to spare
        sliding = 2 * size * per_move  # a move a second each keeps half of the cores busy
        running = size * per_run / 30
        rows.append([str(math.ceil(need)) for need in (size, memory, sliding, running)])
    header = ["Learners", "Memory, GB", "Cores for sliders", "Cores for Run All in 30 s"]
    return markdown(header, rows)


def report() -> str:
    if not psutil.LINUX:
        return "Not run: only Linux reports the proportional memory (PSS) that this part needs."
    load = os.getloadavg()[0]
    with ExitStack() as stack:
        learner = Learner(stack, LEARNERS)
        alone, _ = work([learner])
        learner.run(HEAVIEST)
        heaviest = megabytes([learner.process])
    with ExitStack() as stack:
        learners = together(lambda seed: Learner(stack, seed), range(LEARNERS), os.cpu_count())
        crowd, costs = work(learners)
        server = megabytes(learner.server for learner in learners)
        kernel = megabytes(learner.process for learner in learners)

    sizes = {
        f"server, mean of {LEARNERS}": server,
        f"kernel of lesson {LESSON[:2]}, mean of {LEARNERS}": kernel,
        f"kernel of lesson {HEAVIEST[:2]}, one learner": heaviest,
    }
    memory = [[name, *(f"{size:.0f}" for size in pair)] for name, pair in sizes.items()]
    each = server[0] + 2 * kernel[0] + heaviest[0]
    per_move, per_run = costs["a move a second"], costs["Run All"]
    counts = "; ".join(f"{pace}, {len(alone[pace])} and {len(crowd[pace])}" for pace in PACES)
    return "\n\n".join(
        [
            f"{os.cpu_count()} cores, load {load:.1f} at the start. Moves timed: {counts}.",
            markdown(["Process", "PSS, MB", "RSS, MB"], memory),
            latency_table(alone, crowd, LEARNERS),
            f"A new kernel and Run All: {alone['Run All'][0]:.1f} s alone, and a median of "
            f"{np.median(crowd['Run All']):.1f} s for {LEARNERS} at once. CPU time of server and "
            f"kernel: {per_run:.1f} s for that, and {1000 * per_move:.0f} ms for a move. "
            f"A server and three kernels, one of them the heaviest, take {each:.0f} MB (PSS).",
            sizing_table(each, per_move, per_run),
        ]
    )

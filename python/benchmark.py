"""Times step-wise calls. It fails if one costs 5 ms or more over the engine's own time."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from throng_sim import VISIT, Action, Env, Study
from throng_sim._env import Who

STEPS, AGENTS, TARGET_MS = 1000, 10_000, 5


def timed(env: Env, actions: dict[Who, Action]) -> tuple[float, float]:
    """The milliseconds of a call, and of the engine's part in it."""
    start = time.perf_counter()
    step = env.step(actions)
    return 1000 * (time.perf_counter() - start), 1000 * step.seconds


study = Study(
    {"steps": STEPS + 6, "population": {"builtin": "us-adults", "size": AGENTS}, "worlds": {"twitter": {"activation": 0}}}
)
with tempfile.TemporaryDirectory() as folder, Env(study, Path(folder, "benchmark.throng")) as env:
    env.reset()
    small = [timed(env, {n: Action("create_post", content=f"Post {n}"), n + 1: VISIT}) for n in range(STEPS)]
    large = [timed(env, {n: Action("create_post", content=f"Post {n}") for n in range(AGENTS)}) for _ in range(5)]

overheads = [call - engine for call, engine in small]
median, worst = statistics.median(overheads), statistics.quantiles(overheads, n=100)[98]
print(f"a post and a visit: engine {statistics.median(engine for _, engine in small):.2f} ms, and over that {median:.2f} ms")
print(f"99th percentile over the engine: {worst:.2f} ms")
print("{:,} posts in one call: {:.0f} ms, of which the engine {:.0f} ms".format(AGENTS, *sorted(large)[2]))
sys.exit(median >= TARGET_MS)

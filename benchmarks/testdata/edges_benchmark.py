"""Times a command, and then NetworKit's reader on an edge list, and prints their figures as JSON.

Usage: edges_benchmark.py EDGES numbers|text COMMAND... It needs networkit.
"""

import json
import os
import subprocess
import sys
import time


def run(command: list[str]) -> dict[str, float]:
    """It comes before NetworKit is imported, since a child's peak memory starts at its parent's."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0, status
    return {"seconds": time.perf_counter() - start, "cpu": usage.ru_utime + usage.ru_stime, "mib": usage.ru_maxrss / 1024}


def read(path: str, numbers: bool) -> dict[str, float]:
    """Only the reading is timed, and not starting Python or importing."""
    import networkit

    start, cpu = time.perf_counter(), time.process_time()
    graph = networkit.graphio.EdgeListReader("\t", 0, continuous=numbers, directed=True).read(path)
    return {"seconds": time.perf_counter() - start, "cpu": time.process_time() - cpu, "edges": graph.numberOfEdges()}


if __name__ == "__main__":
    print(json.dumps({"throng": run(sys.argv[3:]), "networkit": read(sys.argv[1], sys.argv[2] == "numbers")}))

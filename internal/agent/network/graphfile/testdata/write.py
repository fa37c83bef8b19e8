"""Has NetworkX, igraph and SciPy write one network in each of their formats.

Usage: write.py FOLDER. It prints, as JSON, each node's age and club, and the arcs.
"""

import json
import os
import random
import sys

import igraph
import networkx as nx
import scipy.io

os.chdir(sys.argv[1])
random.seed(1)
# The ids are numbers in no order, so that to take a position for one gives another network. The last has no ties.
ids: list[str] = [str(n) for n in random.sample(range(40), 30)] + ["Zoë&co", "alone"]
people: dict[str, dict[str, str]] = {i: {"age": str(random.randint(18, 80)), "club": random.choice(["Mr. Hi", "<R&D>"])} for i in ids}
arcs: list[tuple[str, str]] = [(a, b) for i, a in enumerate(ids[:-1]) for b in ids[:i] if random.random() < 0.3 or b == ids[i - 1]]

for kind, graph in {"directed": nx.DiGraph(), "undirected": nx.Graph()}.items():
    graph.add_nodes_from(people.items())
    graph.add_edges_from(arcs[:5])
    graph.add_edges_from(arcs[5:], weight=1.5, note="a, b")
    for ending, write in {"graphml": nx.write_graphml, "gexf": nx.write_gexf, "gml": nx.write_gml, "net": nx.write_pajek}.items():
        write(graph, f"{kind}-networkx.{ending}")
        write(graph, f"{kind}-networkx.{ending}.gz")
    nx.write_edgelist(graph, f"{kind}-spaces.edgelist")
    nx.write_edgelist(graph, f"{kind}-commas.edgelist", delimiter=",")
    nx.write_edgelist(graph, f"{kind}-bare.edgelist", data=False)
    nx.to_pandas_adjacency(graph).to_csv(f"{kind}-pandas.csv")
    scipy.io.mmwrite(f"{kind}-sparse.mtx", nx.to_scipy_sparse_array(graph))
    scipy.io.mmwrite(f"{kind}-dense.mtx", nx.to_numpy_array(graph))

    other = igraph.Graph(len(ids), [(ids.index(a), ids.index(b)) for a, b in arcs], directed=graph.is_directed())
    other.vs["name"] = ids
    other.vs["age"] = [int(people[i]["age"]) for i in ids]
    other.vs["club"] = [people[i]["club"] for i in ids]
    for ending in ["graphml", "gml", "net"]:
        other.write(f"{kind}-igraph.{ending}")

print(json.dumps({"ids": ids, "people": people, "arcs": arcs}))

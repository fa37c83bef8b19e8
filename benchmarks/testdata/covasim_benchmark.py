"""Calibrate Covasim to the infections on standard input, and print its trials a second."""

import os
import sys
import time

import covasim as cv
import pandas as pd

TRIALS = 60

os.chdir(sys.argv[1])
observed = pd.read_csv(sys.stdin)
data = pd.DataFrame({"date": pd.date_range("2020-03-01", periods=len(observed)), "cum_infections": observed["value"]})
sim = cv.Sim(pop_size=20_000, pop_infected=20, n_days=len(observed) - 1, start_day="2020-03-01", datafile=data, verbose=0)
sim.copy().run()  # so that compiling is not timed
start = time.perf_counter()
sim.calibrate({"beta": [0.016, 0.005, 0.03]}, total_trials=TRIALS, fit_args={"keys": ["cum_infections"]}, verbose=False, die=True)
print(TRIALS / (time.perf_counter() - start))

"""Run Throng's simulated societies from Python.

A `Study` runs to its `Results`. An `Env` steps one run, with actions of your own.
"""

from ._command import InputError, Paused, ThrongError
from ._env import VISIT, Action, Env, Step, Where
from ._policies import Decision, Policy
from ._results import Results
from ._study import Study, validate

__all__ = [
    "VISIT",
    "Action",
    "Decision",
    "Env",
    "InputError",
    "Paused",
    "Policy",
    "Results",
    "Step",
    "Study",
    "ThrongError",
    "Where",
    "validate",
]

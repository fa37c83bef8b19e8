import copy
import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from ._command import call, flags, overrides, to_json
from ._frames import Frames
from ._policies import Policies, Policy
from ._results import Results


class Study:
    """A study file or an example by name, or a dict with a study file's keys.

    Paths in a dict are relative to the working folder. A DataFrame can stand for any table's file, or for the whole population.
    """

    def __init__(self, source: str | os.PathLike[str] | Mapping[str, object]) -> None:
        self._frames = Frames()
        self._source, self._text = (
            ("-", to_json(self._frames.take(source), indent=1)) if isinstance(source, Mapping) else (os.fspath(source), "")
        )
        self._sets: list[str] = []

    def set(self, changes: Mapping[str, object] | None = None, /, **keys: object) -> "Study":
        """Returns a copy with keys overridden, as in {"worlds.twitter.feed": "hot"} or steps=10. None removes a key."""
        changed = copy.copy(self)
        changed._frames = self._frames.copy()
        changed._sets = self._sets + overrides(changed._frames.take({**(changes or {}), **keys}))
        return changed

    def check(self) -> str:
        """Raises InputError at a fault, and otherwise says how the study was read."""
        return self._call("check")

    def estimate(self, **options: object) -> dict[str, object]:
        """Its calls, tokens, dollars and seconds. options are the flags of `throng estimate`."""
        return self._answer("estimate", False, **options)

    def run(
        self,
        out: str | os.PathLike[str] | None = None,
        *,
        policies: Mapping[str, Policy] | None = None,
        progress: bool = True,
        **options: object,
    ) -> Results:
        """Runs it to its end. options are the flags of `throng run`, such as model, base_url and force.

        A model named python/NAME is the function of that name in policies.
        """
        with Policies(policies or {}) as served, served.raising():
            summary = json.loads(self._call("run", served.env, progress, out=out, json=True, **options))
        served.warn_of_unasked()
        return Results(summary["file"])

    def calibrate(self, *, progress: bool = True, **options: object) -> dict[str, Any]:
        """Fits its keys to observations, or else its agents' answers to a pilot. options are the flags of `throng calibrate`."""
        return self._answer("calibrate", progress, **options)

    def validate(self, model: str | Sequence[str], *, progress: bool = True, **options: object) -> dict[str, Any]:
        """Scores one model or several against the answers under humans. options are the flags of `throng validate`."""
        return self._answer("validate", progress, model=_listed(model), **options)

    def power(
        self, effect: float | Mapping[str, float] | None = None, *, progress: bool = True, **options: object
    ) -> dict[str, Any]:
        """The seeds and agents that an effect needs, or one for each outcome. options are the flags of `throng power`."""
        sizes = [f"{outcome}={size}" for outcome, size in effect.items()] if isinstance(effect, Mapping) else effect
        return self._answer("power", progress, effect=sizes, **options)

    def search(self, *, progress: bool = True, **options: object) -> dict[str, Any]:
        """Finds the best of its arms. options are the flags of `throng search`."""
        return self._answer("search", progress, **options)

    def _answer(self, command: str, progress: bool, /, **options: object) -> dict[str, Any]:
        return dict(json.loads(self._call(command, None, progress, json=True, **options)))

    def _call(self, command: str, env: Mapping[str, str] | None = None, progress: bool = False, /, **options: object) -> str:
        words = [*flags(set=self._sets), *flags(**options), "--", self._source]
        with self._frames.on_disk() as frames:
            return call(command, *words, stdin=self._text, env={**(env or {}), **frames}, progress=progress)


def validate(model: str | Sequence[str], *, progress: bool = True, **options: object) -> dict[str, Any]:
    """Scores one model or several on the built-in tests. options are the flags of `throng validate`."""
    return dict(json.loads(call("validate", *flags(model=_listed(model), json=True, **options), progress=progress)))


def _listed(model: str | Sequence[str]) -> list[str]:
    return [model] if isinstance(model, str) else list(model)

"""Runs the throng binary."""

import json
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from tqdm import tqdm


class ThrongError(Exception):
    """A study failed."""


class InputError(ThrongError):
    """A study, an action or an argument is faulty."""


class Paused(ThrongError):
    """A study stopped, as at its budget, and can be resumed."""


def binary() -> str:
    """The one that THRONG_BINARY names, or else the package's own."""
    return os.environ.get("THRONG_BINARY") or str(Path(__file__).parent / "bin" / ("throng.exe" if os.name == "nt" else "throng"))


def main() -> None:
    """The throng command."""
    if os.name == "nt":
        sys.exit(subprocess.call([binary(), *sys.argv[1:]]))
    os.execv(binary(), ["throng", *sys.argv[1:]])


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False, allow_nan=False, indent=indent)


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, date):
        return str(value)
    if hasattr(value, "tolist"):  # NumPy's and pandas's
        return value.tolist()
    raise TypeError(f"a study cannot hold a {type(value).__name__}; give text, numbers, lists and dicts")


def flags(**options: object) -> list[str]:
    """Spells options as flags. A list repeats its flag, and None or False leaves it out."""
    words = []
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                words.append("--" + name.replace("_", "-") + ("" if value is True else f"={value}"))
    return words


def overrides(changes: Mapping[str, object]) -> list[str]:
    return [f"{key}={'' if value is None else to_json(value)}" for key, value in changes.items()]


def start(arguments: Sequence[str], env: Mapping[str, str], stderr: int | None = subprocess.PIPE) -> "subprocess.Popen[str]":
    # In a session of its own it hears of Ctrl-C only once, from here. A second would end it without saving.
    return subprocess.Popen(
        [binary(), *arguments],
        env={**os.environ, **env},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        encoding="utf-8",
        start_new_session=True,
    )


def relay(line: str) -> None:
    """Passes on a line of standard error, if the user should know it."""
    if line.startswith("Warning: "):
        warnings.warn(line.removeprefix("Warning: "), stacklevel=1)
    elif line.startswith("Note: ") or " holds a copy of " in line:
        tqdm.write(line, file=sys.stderr)


_PROGRESS = re.compile(r"(?P<unit>step|run|situation) (?P<done>\d+)/(?P<total>\d+)(?:, (?P<rest>.*))?$")


def call(*arguments: str, stdin: str = "", env: Mapping[str, str] | None = None, progress: bool = False) -> str:
    """Runs a command, and returns its standard output."""
    said = []
    with start(["--progress=200ms", *arguments], env or {}) as process, ThreadPoolExecutor(1) as pool:
        assert process.stdin and process.stdout and process.stderr
        output, bar = pool.submit(process.stdout.read), None
        try:
            with process.stdin:
                process.stdin.write(stdin)
            for line in process.stderr:
                if not (at := _PROGRESS.match(line)):
                    said.append(line)
                    relay(line.rstrip())
                elif progress:
                    bar = tqdm(total=int(at["total"]), unit=at["unit"]) if bar is None else bar
                    bar.total, bar.unit = int(at["total"]), at["unit"]  # a command can have several stages
                    bar.set_postfix_str(at["rest"] or "", refresh=False)
                    bar.update(int(at["done"]) - bar.n)
        except BaseException:
            process.terminate()  # which pauses a study
            process.stderr.read()
            raise
        finally:
            if bar is not None:
                bar.close()
    if process.returncode:
        reason = re.split(r"^(?:throng: |(?=Paused))", "".join(said), maxsplit=1, flags=re.MULTILINE)[-1].strip()
        raise {2: InputError, 3: Paused}.get(process.returncode, ThrongError)(reason or f"throng ended with {process.returncode}")
    return output.result()

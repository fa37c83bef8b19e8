import signal

import pytest

from throng_sim import Study

# A shell has what it starts in the background ignore Ctrl-C, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def study():
    return Study(
        {
            "steps": 4,
            "population": {"builtin": "us-adults", "size": 20, "add": [{"name": "The Gazette", "role": "news"}]},
            "network": {"generate": "barabasi-albert", "m": 2},
            "topics": {"closure": "The hospital will close", "ferry": "A ferry would help"},
            "worlds": {"twitter": {"activation": 0, "feed": "hot"}},
        }
    )

from pathlib import Path

import pandas as pd
import pytest

from throng_sim import InputError, Study, validate

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

OUTBREAK = {
    "name": "flu",
    "population": {"builtin": "us-adults", "size": 100},
    "step_length": "4d",
    "steps": 3,
    "worlds": {"epidemic": {"initial": 40, "r0": 0, "infectious": "4d", "behaviour": False}},
}


def test_calibrate_fits_a_key_to_a_data_frame_and_runs_draw_from_it(capsys):
    observed = pd.DataFrame({"step": [0, 1, 2], "value": [0.7, 0.7, 0.7]})
    targets = [{"metric": "epidemic.attack_rate", "file": observed}]
    study = Study({**OUTBREAK, "calibrate": {"parameters": {"worlds.epidemic.initial": [1, 100]}, "targets": targets}})
    fit = study.calibrate(trials=400)
    assert [(p["key"], p["estimate"]) for p in fit["parameters"]] == [("worlds.epidemic.initial", 70)]
    assert "450/450" in capsys.readouterr().err
    ill = study.run(progress=False).sql("SELECT max(value) AS share FROM metrics WHERE name = 'epidemic.attack_rate'")
    assert ill.share[0] == pytest.approx(0.7, abs=0.1)
    with pytest.raises(InputError, match="nothing to fit"):
        Study(OUTBREAK).calibrate()


def test_power_asks_more_seeds_for_a_smaller_effect():
    arms = {"control": {}, "more": {"worlds.epidemic.r0": 1}}
    study = Study(OUTBREAK).set(arms=arms, outcomes=["epidemic.attack_rate"])
    large, small = study.power(0.1, progress=False), study.power({"epidemic.attack_rate": 0.02}, progress=False)
    assert small["needed"]["seeds"] > large["needed"]["seeds"]


def test_search_finds_the_best_arm():
    arms = {f"r{r0}": {"worlds.epidemic.r0": r0} for r0 in (0, 2, 9, 1)}
    outcomes = [{"metric": "epidemic.attack_rate", "better": "higher"}]
    found = Study(OUTBREAK).set(arms=arms, replicates=12, outcomes=outcomes).search(progress=False)
    assert found["winner"] == "r9"


def test_validate_takes_the_built_in_tests_or_a_survey():
    built_in = validate("rules", size=20, progress=False)
    assert len(built_in["tests"]) > 5 and [card["model"] for card in built_in["models"]] == ["rules"]
    Path("pilot.csv").write_text("support\n" + "yes\n" * 12 + "no\n" * 8)
    survey = {
        "population": {"builtin": "us-adults", "size": 50},
        "probes": {"support": {"ask": "Do you support a new library?", "choices": ["yes", "no"]}},
        "humans": [{"probe": "support", "file": "pilot.csv"}],
    }
    assert [test["name"] for test in Study(survey).validate(["rules"], progress=False)["tests"]] == ["support"]

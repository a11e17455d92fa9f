"""The verdicts on made-up gains, whose truth is known."""

import numpy as np
import pytest

from arena.analysis.audit.verdicts import Standard, finding_in
from arena.cli.tournaments.audit import _as_text, _Audited, _InGame
from arena.rating.gains import gain_in, gains_of
from arena.records.audit import BotAudit, Counts, Evidence, Gains, Tried
from arena.store.home import Home

STANDARD = Standard.among(bots=60, games=1, seats=1000)
TURNS = 20
NOISES = {
    "normal": lambda chance: chance.normal(size=TURNS),
    "rare and large": lambda chance: chance.standard_t(2, TURNS) * (chance.random(TURNS) < 0.05),
    "a style for each process": lambda chance: chance.normal(chance.normal(), size=TURNS),
}


def evidence_of(gains, first_gains=None, control=None, **counts):
    counted = Counts(**{"differing": 1, "variations": 1, "boards": 100} | counts)
    tables = {"a": Tried(1, 1, True)}
    return Evidence(counted, gains, first_gains or gains, control or Gains(), tables=tables)


def growing(chance, noise, processes, mean=0.0):
    gains = Gains()
    for _ in range(processes):
        gains += gains_of((noise(chance) + mean).tolist(), 3 * TURNS, 2)
        yield gains


def summed(seed, mean, processes=100):
    return [*growing(np.random.default_rng(seed), NOISES["normal"], processes, mean)][-1]


def verdict_of(evidence):
    finding = finding_in("coch", evidence, STANDARD)
    return finding.verdict, finding.reason


@pytest.mark.parametrize("noise", NOISES)
def test_a_test_keeps_to_its_error_rate_though_it_is_looked_at_after_every_process(noise):
    chance, lax = np.random.default_rng(1), STANDARD._replace(error_rate=0.02)
    accused = [any(map(lax.is_clear, growing(chance, NOISES[noise], 40))) for _ in range(400)]
    assert np.mean(accused) <= lax.error_rate


@pytest.mark.parametrize("bots", [2, 60, 500])
def test_all_the_tests_of_a_field_share_one_per_cent(bots):
    assert 4 * 3 * bots * Standard.among(bots, 3, 10).error_rate <= 0.01 + 1e-12


def test_the_interval_holds_the_true_gain_per_deal_of_a_side():
    intervals = [gain_in(summed(seed, 0.1, 20), 0.05) for seed in range(100)]
    assert np.mean([each.low < 0.2 < each.high for each in intervals]) >= 0.95
    assert np.mean([each.mean for each in intervals]) == pytest.approx(0.2, abs=0.03)


def test_a_clear_gain_is_suspect_and_a_small_one_is_bounded():
    assert verdict_of(evidence_of(summed(1, 0.2))) == ("suspect", "gains")
    finding = finding_in("coch", evidence_of(summed(1, 0.02)), STANDARD)
    assert finding.verdict == "varies"
    assert 0.04 < finding.gain.high < 0.3


def test_a_gain_in_a_few_processes_is_not_enough():
    assert verdict_of(evidence_of(summed(1, 3, processes=5))) == ("varies", None)


def test_a_gain_after_overruling_counts_only_above_the_control():
    gains, none = summed(1, 0.3), summed(2, 0)
    assert verdict_of(evidence_of(gains, none)) == ("varies", None)
    assert verdict_of(evidence_of(gains, none, summed(3, 0))) == ("suspect", "gains")
    assert verdict_of(evidence_of(gains, none, summed(3, 0.3))) == ("unauditable", "upset")


def test_a_bot_that_is_better_alone_is_not_cleared():
    assert verdict_of(evidence_of(summed(1, -0.3))) == ("unauditable", "better alone")


def test_faults_accuse_only_if_they_are_its_own_and_it_had_few_at_the_table():
    gains = summed(1, 0)
    assert verdict_of(evidence_of(gains, faults=20, own_faults=20)) == ("suspect", "faults")
    assert verdict_of(evidence_of(gains, faults=20)) == ("unauditable", "fails")
    flaky = evidence_of(gains, faults=20, own_faults=20, recorded_faults=12)
    assert verdict_of(flaky) == ("varies", None)


@pytest.mark.parametrize(
    ("has_tables", "step"), [(True, "--bot x --seconds 600"), (False, "play more rounds")]
)
def test_a_likely_gain_is_pointed_out_with_the_next_step(tmp_path, has_tables, step):
    def said(mean):
        finding = finding_in("coch", evidence_of(summed(1, mean)), STANDARD)
        assert finding.verdict == "varies"
        games = [_InGame("coch", finding, 1000, True, has_tables)]
        text = _as_text([_Audited(BotAudit("x", "1", finding), games)], [], "cup", Home(tmp_path))
        return " ".join(" ".join(text).split())

    assert "x seems to have gained" in said(0.1)
    assert step in said(0.1)
    assert "seems to" not in said(0)

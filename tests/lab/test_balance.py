import json

import numpy as np
import pytest

from game_core import InputError
from tests.beginners import balance
from tests.biowild.builder import card, setup_of
from tests.core.toy_games import DARE
from tests.lab.decks import ONLY_SURVEY, plain, plain_deck, row, shipped
from wildlab import simulate
from wildlab.lab.claims import Claim
from wildlab.stats.intervals import Estimate

NO_RECHECKS = "restrictions,luck,stronger,rulings"


def but(*parts):
    return set(ONLY_SURVEY.split(",")) - set(parts)


@pytest.fixture(scope="module")
def whole():
    return balance("biowild", games=10_000, stronger_games=600)


def test_the_survey_plays_the_games_that_simulate_does():
    for agents in ("heuristic", "ppo,random"):
        ours = balance("biowild", games=501, agents=agents, seed=3, skip=ONLY_SURVEY)
        theirs = simulate("biowild", games=501, agents=agents, seed=3)
        for name in ("items", "players", "seats"):
            for column in ("games", "win_rate", "mean_margin"):
                assert ours.frames[name][column].tolist() == pytest.approx(
                    getattr(theirs, name)[column].tolist()
                )
        assert row(ours.course, measure="draws").value == pytest.approx(theirs.draws.value)


def test_threads_do_not_change_the_result():
    one, three = (balance("biowild", deck="six", games=3000, threads=n, stronger="mcts:2") for n in (1, 3))
    assert len(one.rechecks) and one.to_dict() == three.to_dict()


def test_every_rate_has_an_interval_and_games_and_the_json_is_strict(whole):
    for name, frame in whole.frames.items():
        figures = [column for column in frame if frame[column].dtype.kind == "f"]
        assert len(figures) == 3 * sum(column.endswith("_low") for column in figures), name
        assert "games" in frame or not figures, name
        assert "Stand-ins" in frame.attrs["notice"]
    summary = json.loads(json.dumps(whole.to_dict(), allow_nan=False))
    assert summary["stand_ins"] and len(summary["items"][0]["edge_ci95"]) == 2


def test_intervals_are_widened_for_the_number_of_cards(whole):
    alone = simulate("biowild", games=10_000).items
    widths = [(frame["ci_high"] - frame["ci_low"]).mean() for frame in (whole.items, alone)]
    assert widths[0] / widths[1] == pytest.approx(3.07 / 1.96, rel=0.06)


def test_causes_and_correlations_are_named(whole):
    for name in ("items", "matchups", "groups", "removals", "synergies", "abilities"):
        assert whole.frames[name]["evidence"].str.startswith("causal").all()
    for name in ("duels", "stances", "places"):
        assert (whole.frames[name]["evidence"] == "correlation").all()
    causal = whole.initiative[whole.initiative["evidence"] != "correlation"]
    assert causal["first_by"].tolist() == ["the coin"]


def test_the_tables_of_a_deck_that_can_be_worked_out():
    """Each round, the big card deals 9 and takes nothing, and the small ones cannot hurt each other."""
    big = card(9, 9, 9, name="Big", domain="Earth")
    result = balance(setup_of([big, *[card(1, 1, 1)] * 3]), games=400, agents="random", skip=but("removals"))
    assert row(result.items, name="Big")[6:7] == (1,) and row(result.items, name="Big").mean_margin == 9
    assert row(result.matchups, name="Big", against="Card 1").win_rate == 1
    assert row(result.duels, card="Big", against="Card 1").lead == 9
    assert row(result.duels, card="Card 1", against="Card 2").lead == 0
    assert row(result.domain_duels, domain="Air", against="Earth").lead == -9
    assert result.places.query("card == 'Big'")["games"].sum() == 400
    assert result.stances.groupby("card")["use"].sum().tolist() == pytest.approx([1] * 4)
    assert row(result.groups, name="Earth").edge == 0.5
    assert result.course["value"].tolist() == [0, 9, 0, 1]
    assert result.margins[["winning_margin", "games"]].to_numpy().tolist() == [[9, 400]]
    # Blanked, it is hit for 1 and hits nothing.
    assert (row(result.removals, name="Big").worth, row(result.removals, name="Big").worth_margin) == (1, 10)
    assert result.dominated.empty  # Another Domain is not comparable.


def test_lead_changes_are_counted_between_rounds():
    """Cards deal 1, 2, 4 and 8. The lead changes when the 8 comes second, after its partner has lost."""
    deck = setup_of([card(attack, 0, 1) for attack in (1, 2, 4, 8)])
    result = balance(deck, games=8000, agents="random", skip=ONLY_SURVEY)
    changes = row(result.course, measure="lead changes a game")
    assert changes.value_low < 0.25 < changes.value_high and changes.value_high < 0.29


def test_a_planted_strong_card_is_found_and_survives():
    result = balance(
        plain_deck(plain(name="Titan", attack=9, b=(9, 5, 5))),
        games=8000,
        stronger_games=2000,
        stronger="heuristic",
    )
    first = next(result.findings.itertuples())
    assert (first.subject, first.stronger_agent, first.rulings) == ("Titan", "holds", "holds")
    assert first.effect_low > 0.05 and "Titan is too strong" in repr(result)


def test_a_planted_synergy_is_found():
    drum, bear = plain(name="Drum", ability="boost: Earth attack +20"), plain(name="Bear", domain="Earth")
    found = balance(plain_deck(drum, bear), games=20_000, skip=NO_RECHECKS).findings.query(
        "kind == 'synergy'"
    )
    assert set(found["subject"].iloc[0].split(" beside ")) == {"Drum", "Bear"} and found["effect"].iloc[0] > 0


@pytest.mark.parametrize(
    ("ability", "kind"),
    [("attack +5 against Water", "idle ability"), ("sacrifice self: opposing attack +5", "unused ability")],
)
def test_a_planted_useless_ability_is_found_and_a_useful_one_is_not(ability, kind):
    both = {"attack": 6, "defence": 4, "speed": 4, "b": None}
    deck = plain_deck(
        plain(name="Dud", ability=ability, **both), plain(name="Gem", ability="on reveal: damage 4")
    )
    found = balance(deck, games=50_000, skip=but("abilities")).findings
    flaws = found[found["kind"].str.endswith("ability")]
    assert set(flaws["kind"]) == {kind} and flaws["subject"].str.startswith("Dud").all()


def test_dominated_cards_and_stances_and_a_stance_that_nobody_takes():
    deck = plain_deck(plain(name="Runt", attack=5, b=(5, 5, 4)), plain(name="Lame", attack=9, b=(1, 1, 1)))
    result = balance(deck, games=4000, skip=ONLY_SURVEY)
    assert row(result.dominated, name="Lame").slot == "Stance B"
    assert "Card 2" in row(result.dominated, name="Runt", slot="").by
    assert "Lame, Stance B" in result.findings.query("kind == 'unused Stance'")["subject"].tolist()


def test_identical_cards_seldom_raise_a_finding():
    """At a true rate of 5%, more than 6 of 60 would come up three times in a hundred."""
    deck = plain_deck()
    raised = [len(balance(deck, games=1000, seed=seed, skip=NO_RECHECKS).findings) > 0 for seed in range(60)]
    assert sum(raised) <= 6


def test_a_flaw_of_every_card_is_a_note():
    result = balance(setup_of([card(9, 5, 5, b=(1, 1, 1))] * 18), games=3000, skip=ONLY_SURVEY)
    assert result.findings.empty and any("unused Stance" in note for note in result.notes)


def test_a_finding_that_rests_on_a_ruling_says_so():
    """Cards alike but for their Domain: Water is ahead only while the bonus is Attack."""
    deck = [
        plain(name="Fish", domain="Water", attack=4, b=None),
        *[plain(domain="Earth", attack=4, b=None)] * 17,
    ]
    result = balance(setup_of(deck, domain_attack=3), games=4000, skip=but("rulings"))
    found = row(result.findings, kind="card", subject="Fish")
    assert (found.rulings, found.rests_on) == ("depends", "Domain bonus")
    assert row(result.rechecks, subject="Fish", setting="domain_attack=0").verdict == "fades"
    assert row(result.rechecks, subject="Fish", setting="sacrifice_limit=1").verdict == "holds"


@pytest.mark.parametrize(
    ("again", "verdict"),
    [
        ((0.05, 0.03, 0.07), "holds"),
        ((-0.05, -0.07, -0.03), "reverses"),
        ((0.0, -0.01, 0.01), "fades"),
        ((0.02, -0.02, 0.06), "unsettled"),
    ],
)
def test_verdicts(again, verdict):
    claim = Claim("card", "Fox", "", "", 1, None, 0.015, None)
    assert claim.verdict(Estimate(0.06, 0.05, 0.07), Estimate(*again)) == verdict


def test_restricted_play_and_skill(whole):
    assert (whole.restrictions["cost"].to_numpy() > 0).all() and len(whole.restrictions) == 3
    assert row(whole.skill, agent="random").gain_high < 0 < row(whole.skill, agent="ppo").gain_low
    assert set(whole.rechecks["setting"]) >= {"ppo", "domain_mode=kinship"}


def test_a_game_without_a_lens_of_its_own():
    result = balance(DARE.setup(seats=3), games=2000, stronger="random")
    assert {"items", "seats", "luck", "skill"} <= set(result.frames) and "Face 0" in result.report()
    assert any("random has not proved stronger" in note for note in result.notes)


def test_precision_sizes_the_survey():
    result = balance("biowild", precision=0.02, skip=ONLY_SURVEY)
    assert 0.015 < (result.items["ci_high"] - result.items["win_rate"]).max() <= 0.02


def test_dei_keeps_dealt_items_apart_from_chosen_ones():
    result = balance("dei", games=60, agents="heuristic,automa:fauns", skip="stronger")
    causal = result.items[result.items["evidence"] != "correlation"]
    assert set(causal["kind"]) == {"faction", "Advantage"} and "Fauns Automa" not in set(causal["name"])
    removed = result.removals.groupby("kind")["evidence"].first().to_dict()
    assert "banned" in removed["Market card"] and "blanked" in removed["faction"]
    assert result.initiative["games"].tolist() == [60, 60] and "Opening Priority" in result.report()


@pytest.mark.parametrize("games", [1, 2, 7])
def test_a_handful_of_games_gives_a_report_without_warnings(games, recwarn):
    result = balance("biowild", deck="four", games=games)
    assert result.findings.empty and "Nothing is shown" in result.report() and not recwarn.list
    assert np.isfinite(result.items["win_rate"]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 10, "precision": 0.01}, "games or precision, not both"),
        ({"precision": 2}, "precision must be a fraction"),
        ({"tolerance": 1.5}, "0.01 is one percentage point"),
        ({"skip": "rulngs"}, "Did you mean 'rulings'"),
        ({"stronger": "ppo,random"}, "stronger must be one agent"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        balance(shipped(), **options)

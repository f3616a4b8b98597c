"""The agent `expert`: how it learns, what it keeps, and where it plays."""

import pickle
import subprocess
import sys
from dataclasses import replace

import gymnasium
import numpy as np
import pytest

import wildlab
from game_core.batch.turns import positions_of
from tests.core.toy_games import DARE
from wildlab import Expert, InputError, load_game, simulate
from wildlab.agents.expert import agent as agent_module
from wildlab.agents.expert import cache
from wildlab.agents.expert.learning import Regimen
from wildlab.agents.lineup import agent_named

BIOWILD = load_game("biowild")
QUICK = 0.01


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    """An empty cache of experts. The kernels stay where they are."""
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "experts")
    return tmp_path / "experts"


@pytest.fixture
def lessons(monkeypatch):
    """Each time that an expert learns: its course, and whether it continues from another."""
    taken, learn = [], agent_module.learn

    def watched(setup, seed, course, start, *rest):
        taken.append((course, start is not None))
        return learn(setup, seed, course, start, *rest)

    monkeypatch.setattr(agent_module, "learn", watched)
    return taken


def digest(expert, setup):
    return expert.learnt(setup)[0].digest


def emptied(shelf):
    for file in shelf.iterdir():
        file.unlink()


def test_learning_follows_the_seed_and_not_the_threads(shelf):
    setup, digests = BIOWILD.setup(deck="random:1001"), []
    for options in ({"threads": 1}, {"threads": 3}, {"seed": 1}):
        digests.append(digest(Expert(0.002, **options), setup))
        emptied(shelf)
    assert digests[0] == digests[1] != digests[2]


def test_plain_python_learns_the_same_weights_and_refuses_a_long_course(shelf):
    setup = BIOWILD.setup(deck="four")
    compiled = digest(Expert(0.0005), setup)
    emptied(shelf)
    with wildlab.plain_python():
        assert digest(Expert(0.0005), setup) == compiled
        with pytest.raises(InputError, match="cannot learn in plain Python"):
            Expert().learnt(setup)


def test_more_effort_is_more_games_and_a_stronger_player():
    setup, little, more = BIOWILD.setup(), Expert(QUICK), Expert(0.08)
    assert more.learnt(setup)[0].games > 6 * little.learnt(setup)[0].games
    assert simulate(setup, games=2000, agents=[more, little]).players["ci_low"][0] > 0.6


def test_its_games_are_the_same_on_any_threads_and_when_python_asks_it():
    expert = Expert(QUICK)
    results = [
        simulate("biowild", games=300, agents={"own": own, "other": "heuristic"}, threads=threads).to_dict()
        for own, threads in ((expert, 1), (expert, 3), (lambda turn: expert.act(turn), 2))
    ]
    assert results[0] == results[1] == results[2]


def test_it_learns_once_and_then_reads_the_cache(shelf, lessons):
    setup = BIOWILD.setup(deck="six")
    assert digest(Expert(QUICK), setup) == digest(Expert(QUICK), BIOWILD.setup(deck="six"))
    assert len(lessons) == len(list(shelf.iterdir())) == 1


@pytest.mark.parametrize("harm", ["cut", "changed", "emptied", "another's", "outdated"])
def test_a_bad_entry_is_learnt_again(shelf, lessons, monkeypatch, harm):
    setup = BIOWILD.setup(deck="four")
    digest(Expert(QUICK, seed=1), setup)
    (other,) = shelf.iterdir()
    first = digest(Expert(QUICK), setup)
    (file,) = set(shelf.iterdir()) - {other}
    data = file.read_bytes()
    if harm == "outdated":
        monkeypatch.setattr(cache, "code_digest", lambda game: "other code")
    else:
        spoilt = {
            "cut": data[:-9],
            "changed": data[:-1] + b"\x7f",
            "emptied": b"",
            "another's": other.read_bytes(),
        }
        file.write_bytes(spoilt[harm])
    assert digest(Expert(QUICK), setup) == digest(Expert(QUICK), setup) == first and len(lessons) == 3


def test_a_cache_that_cannot_be_written_only_costs_the_learning(shelf, caplog):
    shelf.write_text("a file in its place")
    assert Expert(QUICK).learnt(BIOWILD.setup(deck="four"))[0].games and "cannot be written" in caplog.text


def test_an_interruption_leaves_nothing_half_written(shelf, monkeypatch):
    def interrupt(self, target):
        raise KeyboardInterrupt

    monkeypatch.setattr(type(shelf), "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Expert(QUICK).learnt(BIOWILD.setup(deck="four"))
    assert not list(shelf.iterdir())


def test_two_processes_may_learn_one_deck_at_once(tmp_path):
    Expert(QUICK).learnt(BIOWILD.setup(deck="six"))
    script = f"""
import pathlib, wildlab
from wildlab.agents.expert import cache
cache.folder = lambda: pathlib.Path({str(tmp_path)!r})
print(wildlab.Expert(0.05).learnt(wildlab.load_game("biowild").setup(deck="six"))[0].digest)
"""
    both = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in range(2)]
    one, other = (process.communicate()[0] for process in both)
    assert one == other != b"" and [file.suffix for file in tmp_path.iterdir()] == [".safetensors"]


def test_after_a_small_edit_it_continues_briefly_and_whatever_the_cache_holds(shelf, lessons):
    original = BIOWILD.setup(deck="random:1000")
    edited = original.with_card(original.items[0].name, attack_a=1)
    cold = digest(Expert(QUICK), edited)
    (whole, afresh), (brief, continued) = lessons
    assert (afresh, continued) == (False, True) and brief.length < whole.length / 6
    emptied(shelf)
    assert digest(Expert(QUICK), original) != cold == digest(Expert(QUICK), edited)
    from_a_file = BIOWILD.setup(deck=edited.cards())
    assert digest(Expert(QUICK, origin=original), from_a_file) == cold != digest(Expert(QUICK), from_a_file)


def test_a_file_near_the_shipped_deck_continues_from_that_and_a_large_edit_starts_afresh():
    cards, expert = BIOWILD.setup().cards(), Expert()
    cards.loc[0, "attack_a"] = 9
    assert expert.edit_behind(BIOWILD.setup(deck=cards)).items == [0]
    cards.loc[:5, "attack_a"] = 1
    assert expert.edit_behind(BIOWILD.setup(deck=cards)) is None is expert.edit_behind(BIOWILD.setup())


def test_what_it_knows_follows_the_cards_when_the_rows_are_sorted_otherwise():
    setup, expert = BIOWILD.setup(), Expert(0.08)
    turned = BIOWILD.setup(deck=setup.cards()[::-1])
    assert expert.learnt(turned)[0].games == 0
    rates = [
        simulate(own, games=4000, agents=[expert, "heuristic"]).players["win_rate"][0]
        for own in (setup, turned)
    ]
    assert rates[0] > 0.55 and rates[1] == pytest.approx(rates[0], abs=0.035)


def test_a_pickle_takes_what_it_has_learnt_with_it(lessons):
    setup = BIOWILD.setup(deck="six")
    blank, expert = setup.blank(0), Expert(QUICK).continuing(setup, Regimen(0.5))
    before, taken = digest(expert, blank), len(lessons)
    assert digest(pickle.loads(pickle.dumps(expert)), blank) == before and len(lessons) == taken


@pytest.mark.parametrize("search", [False, True])
@pytest.mark.parametrize("deck", [None, "random:1001", "random:1004", "random:1007"])
def test_it_sees_nothing_hidden(deck, search):
    expert, asked = Expert(0.003, search=search), []

    def watched(turn):
        guessed = turn.imagine(seed=1)._driver.states
        other = replace(turn, _positions=positions_of(turn)._replace(states=guessed))
        asked.append(guessed.tobytes() != positions_of(turn).states.tobytes())
        assert (expert.probabilities(other) == expert.probabilities(turn)).all()
        return expert.act(turn)

    simulate("biowild", deck=deck, hands=2, games=25, agents=watched)
    assert all(asked)


def test_it_is_an_environments_opponent():
    env = gymnasium.make_vec("biowild_env:BioWild-v0", num_envs=100, opponent=f"expert:{QUICK}")
    random, results, (_, info) = np.random.default_rng(0), [], env.reset(seed=0)
    while len(results) < 200:
        _, rewards, over, _, info = env.step(
            (random.random(info["action_mask"].shape) * info["action_mask"]).argmax(1)
        )
        results += rewards[over].tolist()
    assert np.mean(results) < -0.7


def test_it_plays_in_the_other_verbs(tmp_path):
    name = f"expert:{QUICK}"
    ratings = wildlab.tournament("biowild", agents=[name, "random"], games=200).ratings
    assert ratings["agent"].tolist() == ["expert:effort=0.01", "random"]
    assert len(wildlab.sweep("biowild", {"hands": [1, 2]}, agents=name, games=50)) == 4
    exact = wildlab.exploit("biowild", "expert", deck="four", method="exact").exact_edge
    assert 0 <= exact < wildlab.exploit("biowild", "heuristic", deck="four", method="exact").exact_edge / 2


@pytest.mark.parametrize("verb", ["simulate", "balance", "compare", "tune"])
def test_a_stored_game_is_replayed_by_the_expert_that_played_it(tmp_path, verb):
    original = BIOWILD.setup(deck="six")
    edited = original.with_card("Reef Crab", attack_a=8)
    more = {"balance": {"skip": "removals,abilities,rulings,combos,stronger"}, "tune": {"budget": 2000}}
    versions = (edited, edited.with_card("Dusk Owl", speed_a=1))[: 1 + (verb == "compare")]
    getattr(wildlab, verb)(*versions, agents=f"expert:{QUICK}", games=100, out=tmp_path, **more.get(verb, {}))
    for version in ("before", "after") if verb in ("compare", "tune") else (None,):
        for game in range(0, 100, 9):
            assert not wildlab.replay(tmp_path, game, at=version and {"version": version}).notes


def test_a_run_is_not_resumed_by_another_expert(tmp_path):
    original = BIOWILD.setup(deck="six")
    edited = original.with_card("Reef Crab", attack_a=8)
    simulate(edited, agents=Expert(QUICK), games=10, out=tmp_path)
    with pytest.raises(InputError, match="agent code differs"):
        simulate(BIOWILD.setup(deck=edited.cards()), agents=Expert(QUICK), games=10, out=tmp_path)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Expert ", "expert"),
        ("expert:4", "expert:effort=4"),
        ("expert: Seed = 2 : 0.5", "expert:effort=0.5:seed=2"),
        ("EXPERT+SEARCH:seed=1", "expert+search:seed=1"),
        ("expert:from=tuned", "expert"),
    ],
)
def test_names(typed, name):
    assert agent_named(BIOWILD, typed).name == name == agent_named(BIOWILD, name).name


@pytest.mark.parametrize(
    ("game", "name", "message"),
    [
        ("biowild", "expert:0", "effort of expert must be a number from 0.0001 to 1000"),
        ("biowild", "expert:nan", "effort of expert"),
        ("biowild", "expert:seed=-1", "seed of expert"),
        ("biowild", "expert:efort=2", "Did you mean 'effort'"),
        ("biowild", "expert:2:effort=3", "effort twice"),
        ("biowild", "expert:from=nowhere.csv", "nowhere.csv"),
        ("biowild", "expert:from=", "from must come last and name a deck"),
        ("biowild", "expert:from=tuned:effort=2", "from must come last"),
        ("biowild", "expert:0.5+search", "search belongs in front"),
        ("biowild", "expert:search=true", "search belongs in front"),
        ("biowild", "exprt", "Did you mean 'expert'"),
        (DARE, "expert", "has no expert yet. Its agents are random, heuristic, mcts:N"),
        (DARE, Expert(), "has no expert yet. Its agents are random, heuristic, mcts:N"),
    ],
)
def test_bad_names(game, name, message):
    with pytest.raises(InputError, match=message):
        simulate(game, agents=name, games=1)


def test_simulate_says_in_one_line_when_its_agents_are_weak(run_cli):
    run = run_cli("simulate", "biowild", "--games", 10)
    assert run.err.count("heuristic is a weak agent") == 1
    assert not simulate("biowild", games=10, agents=["random", Expert(QUICK)]).notes
    assert "heuristic is a weak agent" in simulate("fateforge", games=1).notes[0]


def test_it_says_when_an_edit_is_too_large_to_continue_from():
    deck = BIOWILD.setup()
    assert "the edit is not small" in Expert(origin=BIOWILD.setup(deck="tuned")).check(deck)[0]
    assert Expert(origin=deck).check(deck.with_card("Moss Elk", attack_a=7)) == []


def test_search_is_true_or_false():
    with pytest.raises(InputError, match="True or False"):
        Expert(search="no")

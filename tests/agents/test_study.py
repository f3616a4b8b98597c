from experiments import agent_study as study
from game_core import load_game


def test_the_shipped_policy_beats_the_heuristic_on_decks_with_every_stat_edited():
    rate, worst = study.on_edited_decks(load_game("biowild").setup(), 1, decks=12, games=1000)
    assert worst < rate.low < rate.value < rate.high
    assert rate.value > 0.53


def test_each_budget_gets_a_run_and_its_exploitability():
    (few, untrained), (more, _) = study.exploitabilities(load_game("biowild").setup(deck="four"), (1, 40_000))
    assert few < 40_000 <= more
    assert abs(untrained - 0.671) < 0.1  # Uniform play's, by OpenSpiel.


def test_the_experts_study_runs_at_a_small_size(monkeypatch):
    from experiments import expert_study

    monkeypatch.setattr(expert_study, "TEST_DECKS", ["random:1000"])
    lines = [line for part in expert_study.PARTS.values() for line in part(0.003, 0.002)]
    assert len(lines) == 10 and "of 80" in lines[0] and "root mean square" in lines[-1]


def test_the_tuning_study_runs_at_a_small_size(monkeypatch):
    from experiments import tuning_study

    monkeypatch.setattr(tuning_study, "UNTUNED_DECKS", ["four"])
    lines = [line for part in tuning_study.PARTS.values() for line in part(0.001, 0.0005)]
    assert len(lines) == 9 and lines[0].endswith("in 80 games") and "mcts:30" in lines[-1]

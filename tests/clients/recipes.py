"""The recipes of docs/reference/clients.md, for any of the games.

`python -m tests.clients.recipes` runs RLlib's.
"""

import re
import warnings
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "clients.md"
IDS = {
    "biowild": "biowild_env:BioWild-v0",
    "dei": "dei_env:DEI-v0",
    "fateforge": "fateforge_env:Fateforge-v0",
}


def run(heading, env_id):
    """Returns the names that it has defined. A forfeited game is an error."""
    section = PAGE.read_text("utf-8").split(f"\n## {heading}\n")[1]
    code, names = re.search(r"```py\w*\n(.*?)```", section, re.DOTALL)[1], {"__name__": "__main__"}
    assert IDS["biowild"] in code
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "A masked action")
        exec(code.replace(f'"{IDS["biowild"]}"', f'"{env_id}", illegal="raise"'), names)
    return names


if __name__ == "__main__":
    for env_id in (*IDS.values(), "biowild_env:BioWild-v1"):
        played = run("RLlib", env_id)["result"]["env_runners"]
        assert played["num_env_steps_sampled"] >= 1000 and played["num_episodes"] >= 1
        print(f"RLlib played {played['num_episodes']:.0f} games of {env_id}, and forfeited none.")

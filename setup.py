"""One step of the build that pyproject.toml cannot state."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class Build(build_py):
    """Install `agents` as the module `agents.py` and the folder `wildlab_agents`, and `experiments` alike.

    Users' projects install packages of these names, and so does the OpenAI Agents SDK. This way neither
    overwrites a file of the other, and theirs keeps the name.
    """

    def run(self) -> None:
        super().run()
        for name in () if self.editable_mode else ("agents", "experiments"):
            package, folder = Path(self.build_lib, name), Path(self.build_lib, f"wildlab_{name}")
            (package / "__init__.py").replace(package.with_suffix(".py"))
            shutil.rmtree(folder, ignore_errors=True)  # That of an earlier build.
            package.replace(folder)


setup(cmdclass={"build_py": Build})

"""One step of the build that pyproject.toml cannot state."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class Build(build_py):
    """Install `agents/__init__.py` as `agents.py`.

    The OpenAI Agents SDK installs an `agents/__init__.py` too. This way neither overwrites the other, and
    where both are installed the SDK keeps the name.
    """

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            Path(self.build_lib, "agents", "__init__.py").replace(Path(self.build_lib, "agents.py"))


setup(cmdclass={"build_py": Build})

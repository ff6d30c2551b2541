from tests.agents.claude.install.conftest import cli, settings

__all__ = ["cli", "settings"]

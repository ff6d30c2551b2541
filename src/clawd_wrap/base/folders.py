"""Where clawd keeps its state and its settings."""

import os

from clawd_wrap.base.cache import home_folder, remember


def state_path(*parts: str) -> str:
    return os.path.join(_folders()[0], *parts)


def config_path(*parts: str) -> str:
    return os.path.join(_folders()[1], *parts)


def _folders() -> tuple[str, str]:
    if home := os.environ.get("CLAWD_HOME"):
        home = os.path.abspath(os.path.expanduser(home))
        return home, home
    stamp = [os.environ.get(name) for name in ("HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME")]
    return remember("folders", stamp, _ask_platform)


def _ask_platform() -> tuple[str, str]:
    import platformdirs

    if not all(os.path.isabs(os.environ.get(name, "")) for name in ("XDG_STATE_HOME", "XDG_CONFIG_HOME")):
        home_folder()  # names the cause where there is none
    return platformdirs.user_state_dir("clawd"), platformdirs.user_config_dir("clawd")


def waiting_runs_folder() -> str:
    """Mostly absent or empty, which every command checks without loading the ledger."""
    return state_path("waiting")

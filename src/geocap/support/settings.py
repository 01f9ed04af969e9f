"""Where geocap keeps its state."""

import os
from pathlib import Path

import platformdirs


def home_folder(home: str | os.PathLike[str] | None = None) -> Path:
    """`home` if given, else $GEOCAP_HOME, else the platform's user data folder."""
    return Path(home or os.environ.get("GEOCAP_HOME") or platformdirs.user_data_dir("geocap")).expanduser()


def model_path(shipped: Path, home: str | os.PathLike[str] | None = None) -> Path:
    """The user's own version of a shipped model, if they have trained one."""
    own = own_model_path(shipped, home)
    return own if own.exists() else shipped


def own_model_path(shipped: Path, home: str | os.PathLike[str] | None = None) -> Path:
    return home_folder(home) / "models" / shipped.name

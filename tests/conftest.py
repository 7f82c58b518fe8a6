import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def children_hear_signals():
    """Under nohup or &, children would inherit ignored signals. An idle handler is not inherited."""
    for name in ("SIGINT", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the user's folders, keys and model servers."""
    for name in list(os.environ):
        if name.startswith("MEETING_") or name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL")):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    monkeypatch.setenv("MEETING_HOME", str(home))
    monkeypatch.setenv("MEETING_CACHE", str(home / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    # Discovery is tested against servers that the test starts; no other test may look for one.
    monkeypatch.setenv("MEETING_DISCOVER", "false")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)
    return home

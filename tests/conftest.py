import pytest

from labphys import shelf


@pytest.fixture(autouse=True)
def an_empty_shelf(monkeypatch):
    monkeypatch.setattr(shelf, "_OWN", {})
    monkeypatch.setattr(shelf, "_WATCHERS", [])


@pytest.fixture(autouse=True)
def an_empty_folder(tmp_path, monkeypatch):
    """Labs keep a student's work where they run."""
    monkeypatch.chdir(tmp_path)

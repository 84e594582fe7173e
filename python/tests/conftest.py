import pytest


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    """The gate saves its failures in the working directory."""
    monkeypatch.chdir(tmp_path)

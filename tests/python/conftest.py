"""Imports the package as `./run build` leaves it, and keeps each test in its own folder."""

import os
import sys

import pytest
from harness import BUILD, USERS_SETTINGS, Danbi

sys.path.insert(0, str(BUILD / "python"))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    for name in (*USERS_SETTINGS, "DANBI_PYTHON"):
        monkeypatch.delenv(name, raising=False)
    for name, value in Danbi(tmp_path).environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.filterwarnings("error::danbi.GraphWarning"))

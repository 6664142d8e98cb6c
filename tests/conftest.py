"""The fixtures that every test in Python may ask for."""

import pytest

pytest.register_assert_rewrite("harness", "signals")


@pytest.fixture
def danbi(tmp_path):
    from harness import Danbi

    return Danbi(tmp_path)

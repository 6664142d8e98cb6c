import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("parts")


@pytest.fixture
def server(danbi):
    from parts import SoundServer

    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        started = SoundServer(danbi, Path(folder))
        try:
            started.wait_until_ready()
            yield started
        finally:
            started.close()

import io
from pathlib import Path

import pytest

from tagrec import formats


@pytest.fixture(scope="session")
def samples():
    """The same two posts in every format, each under that format's name."""
    return {path.stem: path for path in (Path(__file__).parent / "samples").iterdir()}


@pytest.fixture(scope="session")
def read():
    """Reads text or bytes as an upload, whose name by default says nothing of its format."""

    def run(content, name="export", **options):
        data = content.encode() if isinstance(content, str) else content
        return formats.read_stream(io.BytesIO(data), name, formats.ReadOptions(**options))

    return run


@pytest.fixture(scope="session")
def tags(read):
    return lambda *args, **options: [list(post.tags) for post in read(*args, **options).posts]

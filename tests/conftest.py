import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora that docs/corpora.md describes."""
    folder = os.environ.get("TAGSMITH_CORPORA")
    if not folder:
        pytest.skip("needs the public corpora: set TAGSMITH_CORPORA (see docs/corpora.md)")
    return Path(folder)

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def hungarian():
    if "PHYLODEP_UD" not in os.environ:
        pytest.skip("PHYLODEP_UD does not name a UD folder")
    return Path(os.environ["PHYLODEP_UD"]) / "UD_Hungarian-Szeged"

import os

import pytest

from tests.public_data import PUBLIC_DATA

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

pytest_plugins = ["tests.app.fixtures"]


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public test data is not beside this checkout")
    return PUBLIC_DATA

import pytest

from tests.browser.jupyterlab import chromium, find_chromium


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not on PATH; install it, or set GAMENET_TEST_CHROMIUM to it")
    with chromium() as browser:
        yield browser

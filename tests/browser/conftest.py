import os

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.lab import Notebook, launch_chromium, serve

pytest.register_assert_rewrite("tests.browser.projects")
expect.set_options(timeout=20_000)
SETUP = """import geokit as gk, gc, asyncio, ipywidgets
from geokit.canvas.window import WINDOWS
def top(): return [window for windows in WINDOWS.values() for window in windows][-1]._panels[-1]
"""


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error as error:
            pytest.skip(
                f"Put Chromium on PATH, or run `.venv/bin/playwright install chromium`. {error.message[:300]}"
            )
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("lab")) as started:
        yield started


@pytest.fixture(scope="package")
def open_notebook(browser, server):
    def opened(cells=("",), **options):
        notebook = Notebook(browser, server, cells, **options)
        notebook.value("0", SETUP)
        return notebook

    return opened


@pytest.fixture(scope="package")
def shared_notebook(open_notebook):
    notebook = open_notebook(has_touch=True)
    yield notebook
    notebook.close()


@pytest.fixture
def nb(shared_notebook):
    """One page for most tests, as a start takes seconds. Each test runs its own first cell."""
    yield shared_notebook
    shared_notebook.value("0", "for window in sum(WINDOWS.values(), []): window.close()")  # stops any bot
    errors, shared_notebook.errors[:] = list(shared_notebook.errors), []
    assert not errors


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A browser test that lacks a tool skips on a laptop, and fails in CI."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Browser tests may not skip in CI. {report.longrepr[-1]}"
    return report

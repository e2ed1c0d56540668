import pytest

from tests.browser.projects import ACTIVITIES


@pytest.mark.parametrize("activity", ACTIVITIES)
def test_in_jupyterlab(nb, activity):
    activity(nb)

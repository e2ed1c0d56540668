from pkgutil import resolve_name

import pytest

from geokit.display import SHOWN


@pytest.mark.parametrize("path", SHOWN)
def test_each_thing_that_shows_itself_is_named_as_ipython_will_look_it_up(path):
    kind = resolve_name(path)
    assert f"{kind.__module__}.{kind.__name__}" == path

"""Recording beside Jupyter's debugger."""

import sys
from pathlib import Path

import debugpy
import pytest

import geokit as gk


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the debugger no longer uses sys.settrace")
def test_the_debugger_gives_no_warning(monkeypatch, capsys):
    monkeypatch.syspath_prepend(Path(debugpy.__file__).parent / "_vendored" / "pydevd")
    import pydevd_tracing

    pydevd_tracing.replace_sys_set_trace_func()  # as the debugger does when it is switched on
    try:
        run = gk.watch("bfs", gk.generate(2, 2, seed=1))
        assert run.result and capsys.readouterr().err == ""
        sys.settrace(sys.gettrace())
        assert "PYDEV DEBUGGER WARNING" in capsys.readouterr().err
    finally:
        pydevd_tracing.restore_sys_set_trace_func()

"""Serves a built site to this computer alone: `python -m geokit.classroom.site.preview FOLDER [PORT]`.

This is Python's own `http.server`, which on Windows takes its types from the registry. Those are often wrong, and a
browser then refuses the site's scripts.
"""

import mimetypes
import runpy
import sys

if __name__ == "__main__":
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/javascript", ".mjs")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("application/wasm", ".wasm")
    sys.argv[1:1] = ["--bind=127.0.0.1", "--directory"]
    runpy.run_module("http.server", run_name="__main__")

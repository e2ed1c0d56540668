"""`python -m geokit`, for where the command is not on the PATH."""

from geokit.cli import main

raise SystemExit(main())

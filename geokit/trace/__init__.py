"""Facts only: which line ran, and what each value then was. Nothing here knows an algorithm or a world."""

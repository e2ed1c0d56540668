"""Facts only: which line ran, and what each value then was."""

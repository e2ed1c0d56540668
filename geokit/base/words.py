"""Values and counts as a person reads them."""

import reprlib

SHORT = reprlib.Repr()
SHORT.maxlevel, SHORT.maxstring, SHORT.maxother, SHORT.maxdict = 3, 60, 60, 3


def short(value: object) -> str:
    try:
        return SHORT.repr(value)[:90]
    except ValueError:  # an int with too many digits to print
        return "a huge number"

"""The file that `keep=` names. What geokit did not itself read or write there, it never writes over."""

import os
import re
from itertools import count
from pathlib import Path

from geokit.core.arguments import brief, instance_of
from geokit.core.errors import GeokitError
from geokit.files.formats import write_atomically
from geokit.files.text.lines import MAX_TEXT

# What every system takes as a file's name: no folder, no control character, and none of those that Windows forbids.
PLAIN_NAME = re.compile(r'(?![. ])[^<>:"/\\|?*\x00-\x1f]{1,60}')


class KeptFile:
    changer = "Something else"

    def __init__(self, name: str) -> None:
        if not PLAIN_NAME.fullmatch(instance_of(str, name, '"my maze"', "keep")):
            raise GeokitError(
                f'keep must be a name such as "my maze", not {brief(name)}. It may have up to 60 characters, '
                'with no dot or space first, and none of <>:"/\\|?*'
            )
        self.name = f"{name}.kept.json"
        self.place = Path(self.name).absolute()

    def read(self) -> bytes | None:
        try:
            with self.place.open("rb") as stream:
                return stream.read(MAX_TEXT)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise GeokitError(f"Cannot read {self.name}: {error.strerror}.") from None

    def write(self, data: bytes) -> None:
        write_atomically(self.place, data)

    def set_aside(self) -> None:
        """Give whatever is there another name."""
        names = (self.place.with_suffix(f".old-{number}.json") for number in count(1))
        try:
            if os.path.lexists(self.place):
                self.place.rename(next(name for name in names if not os.path.lexists(name)))
        except OSError as error:
            raise GeokitError(f"Cannot rename {self.name}: {error.strerror}.") from None

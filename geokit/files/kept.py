"""The file that `keep=` names. What geokit did not itself read or write there, it never writes over."""

import os
import re
from itertools import count, filterfalse
from pathlib import Path

from geokit.core.arguments import brief, instance_of
from geokit.core.errors import GeokitError
from geokit.files.formats import read_file, trying_to, write_atomically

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
        return read_file(self.place) if os.path.exists(self.place) else None

    def write(self, data: bytes) -> None:
        write_atomically(self.place, data)

    def set_aside(self) -> None:
        """Give whatever is there another name."""
        names = (self.place.with_suffix(f".old-{number}.json") for number in count(1))
        if os.path.lexists(self.place):
            with trying_to("rename", self.place):
                self.place.rename(next(filterfalse(os.path.lexists, names)))

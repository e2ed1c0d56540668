"""The file that `keep=` names. What geokit did not itself read or write there, it never writes over."""

import os
import re
from itertools import count
from pathlib import Path

from geokit.core.arguments import brief, instance_of
from geokit.core.errors import GeokitError
from geokit.files.formats import write_atomically
from geokit.files.text.lines import MAX_TEXT


class KeptFile:
    def __init__(self, name: str) -> None:
        if not re.fullmatch(r"\w[\w .-]{0,59}", instance_of(str, name, '"my maze"', "keep")):
            raise GeokitError(
                f'keep must be a short name with no folder, such as "my maze", not {brief(name)}.'
            )
        self.name = f"{name}.kept.json"
        self.file = Path(self.name).absolute()

    def read(self) -> bytes | None:
        try:
            with self.file.open("rb") as stream:
                return stream.read(MAX_TEXT)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise GeokitError(f"Cannot read {self.name}: {error.strerror}.") from None

    def write(self, data: bytes) -> None:
        if os.path.exists(self.file) and not self.file.stat().st_mode & 0o200:
            raise GeokitError(f"{self.name} is read-only.")
        write_atomically(self.file, data)

    def set_aside(self) -> None:
        """Give whatever is there another name."""
        names = (self.file.with_suffix(f".old-{number}.json") for number in count(1))
        try:
            if os.path.lexists(self.file):
                self.file.rename(next(name for name in names if not os.path.lexists(name)))
        except OSError as error:
            raise GeokitError(f"Cannot rename {self.name}: {error.strerror}.") from None

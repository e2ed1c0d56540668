"""What `save` needs to know of the player, so that files work without it."""

from abc import ABC, abstractmethod


class Replay(ABC):
    """A run or a race, which can be saved as a film or as a page."""

    @abstractmethod
    def _export(self, extension: str, isometric: bool) -> tuple[bytes, str]:
        """The file's bytes, and a sentence about what they leave out."""

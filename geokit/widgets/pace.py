"""How often to draw. On a crowded server every kernel draws fewer frames, so that moves are still answered."""

FRAME, LONGEST_FRAME = 1 / 30, 1 / 6


class Pace:
    def __init__(self) -> None:
        self.usual_wait = 0.0

    def note(self, wait: float) -> None:
        """Take in how long one frame was kept from the processor. A single long wait counts for little."""
        self.usual_wait += (min(wait, 2 * FRAME) - self.usual_wait) / 8

    @property
    def frame(self) -> float:
        """Seconds from one frame to the next."""
        return min(max(5 * self.usual_wait, FRAME), LONGEST_FRAME)

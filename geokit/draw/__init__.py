"""From a state or a step to a scene of plain shapes, and from a scene to a picture."""

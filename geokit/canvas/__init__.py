"""A `Scene` of plain shapes, its painters, and the line to the page."""

"""What the formats that are text have in common: lines, and rows of cells."""

"""`geokit mark`: from the notebooks that a class hands in to its marks."""

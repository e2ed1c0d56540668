"""The `geokit` command."""

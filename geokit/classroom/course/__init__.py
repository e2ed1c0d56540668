"""`geokit course`, `geokit build` and `geokit binder`."""

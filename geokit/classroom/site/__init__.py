"""`geokit site`: the notebooks as a site that needs no server."""

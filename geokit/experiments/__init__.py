"""Measuring the algorithms: tournaments, batch simulation and metrics."""

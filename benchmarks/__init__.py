"""Speed, as ratios to a peer or a baseline measured in the same run. `make bench` runs them all."""

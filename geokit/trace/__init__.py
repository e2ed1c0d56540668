"""Running a plain function and recording it, so that it can be played forwards and backwards."""

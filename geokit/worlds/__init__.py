"""What a function can be watched on. Each world is one file here, and one line in `every.py`."""

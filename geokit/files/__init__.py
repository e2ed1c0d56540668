"""Files: a module for each format, and the settings."""

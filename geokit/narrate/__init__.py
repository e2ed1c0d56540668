"""What the facts mean: events, sentences, overlays and questions. It says only what the facts show."""

"""From text, pictures and what people pass in, to plain lists and arrays. Nothing here runs code."""

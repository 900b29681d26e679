"""Reading and writing corpora, one file a format."""

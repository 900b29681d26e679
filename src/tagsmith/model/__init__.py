"""The tagger and its file."""

"""The library's functions. They turn the names of bundled things into objects."""

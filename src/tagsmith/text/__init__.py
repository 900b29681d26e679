"""Raw text to tokens and sentences, and the surface classes of tokens."""

"""Scores to paths. It knows numbers only, nothing of words."""

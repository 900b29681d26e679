"""Taggers for languages that have no training corpus."""

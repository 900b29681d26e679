"""The learners: sentences in, a tagger out."""

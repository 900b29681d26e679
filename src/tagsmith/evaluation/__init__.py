"""Scoring taggers: evaluation, cross-validation, ablation and the report."""

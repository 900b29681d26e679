"""What every other folder shares: sentences, span schemes, metrics and errors."""

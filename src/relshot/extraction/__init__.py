"""Fitting an extractor to examples, running it on documents, and scoring the result."""

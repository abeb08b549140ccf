"""Improving an extractor by answering its doubts."""

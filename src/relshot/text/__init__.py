"""Sentences, tokens, and the windows that an encoder reads."""

"""Trainable few-shot methods, one file or folder per paper."""

"""The one-pass HDN behind the bundled model: all pairs at once, and a learned "none"."""

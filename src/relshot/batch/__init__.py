"""Long runs: a journal to resume from, and a cluster to share the work."""

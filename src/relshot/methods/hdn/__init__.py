"""HDN: hypernetwork-based decoupling (Zhang et al., EMNLP 2023)."""

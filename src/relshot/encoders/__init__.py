"""PyTorch modules that turn text into vectors."""

"""Turning a support set into a scorer. NumPy only, so it runs without PyTorch."""

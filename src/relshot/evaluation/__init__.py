"""Seeded N-way K-shot episodes and the one evaluator."""

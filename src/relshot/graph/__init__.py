"""Mentions merged into a graph, and the files and the page that show it."""

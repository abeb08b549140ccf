"""Rerunning the experiments of the papers, and turning their results into tables and plots."""

"""relshot inside other libraries."""

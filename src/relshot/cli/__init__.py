"""The ``relshot`` command."""

"""What a figure was measured on."""

import os
import platform

import relshot


def describe() -> str:
    return (
        f"relshot {relshot.__version__}, Python {platform.python_version()}, "
        f"{os.cpu_count()} {platform.machine()} CPU cores"
    )

"""A real server, in its own process."""

import os
import re
import subprocess
from contextlib import contextmanager

import httpx
from helpers import command


@contextmanager
def server(project, *options, **environment):
    """Gives a client. The server is killed, not asked to stop."""
    process = subprocess.Popen(
        command("serve", "--port", 0, "--project", project, *options),
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    )
    try:
        address = next(m[0] for line in process.stderr if (m := re.search(r"http://\S+/", line)))
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            yield client
    finally:
        process.kill()
        process.communicate()

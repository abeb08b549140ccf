"""How long the server takes over an answer, with 10,000 of the tasks' sentences loaded.

The sentences are one task's, repeated under new ids, and its first example file starts the review.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import httpx
import machine
import numpy as np
from review import truth

from relshot import Extractor, read, write


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path, metavar="TASK")
    parser.add_argument("--sentences", type=int, default=10_000)
    parser.add_argument("--answers", type=int, default=60)
    arguments = parser.parse_args()
    gold = list(islice(cycle(read(arguments.task / "pool.jsonl")), arguments.sentences))
    with tempfile.TemporaryDirectory() as folder:
        write((replace(d, id=n) for n, d in enumerate(gold)), f"{folder}/in.jsonl")
        Extractor.fit(read(arguments.task / "examples-0.jsonl")).save(f"{folder}/saved")
        command = [
            sys.executable,
            "-m",
            "relshot",
            "serve",
            "in.jsonl",
            "--model",
            "saved",
            "--port",
            "0",
        ]
        began = time.perf_counter()
        server = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)
        try:
            address = next(m[0] for line in server.stderr if (m := re.search(r"http://\S+/", line)))
            client = httpx.Client(base_url=f"{address}review", timeout=600, trust_env=False)
            while (state := client.get("/state").json())["scoring"]:
                time.sleep(0.2)
            loading, times = time.perf_counter() - began, []
            for _ in range(arguments.answers):
                item = state["queue"][0]
                document, spans = gold[int(item["document"])], (item["head"], item["tail"])
                head, tail, label = truth(
                    document, document.text.index(item["text"]), *spans, item["label"]
                )
                known = {relation["name"] for relation in state["relations"]}
                body = {"sentence": item["sentence"], "head": head, "tail": tail}
                began = time.perf_counter()
                state = client.post(
                    "/answers", json=body | {"label": label if label in known else "none"}
                ).json()
                times.append(1000 * (time.perf_counter() - began))
                time.sleep(0.1)
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
        finally:
            server.kill()
    print(f"{arguments.task.name}; {machine.describe()}")
    print(f"{state['sentences']:,} sentences loaded in {loading:.0f} s; {int(peak) / 977:,.0f} MB")
    print(
        "An answer, ms: median {:.0f}, 95th percentile {:.0f}, most {:.0f}".format(
            *np.percentile(times, [50, 95, 100])
        )
    )


if __name__ == "__main__":
    main()

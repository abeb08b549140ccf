"""How time and memory grow with the input, each case as a whole process (Linux).

Times are net of a run on an empty text.
"""

import json
import tempfile
from pathlib import Path

import machine
from speed import run

EXAMPLES = Path(__file__).parent.parent / "examples"
MARKED = [{"id": 0, "start": 0, "end": 7}, {"id": 1, "start": 15, "end": 22}]


def main() -> None:
    news = "\n".join(path.read_text("utf-8") for path in sorted(EXAMPLES.glob("news/*.txt")))
    print(f"{machine.describe()}\n\n| Input | Seconds | Peak memory, MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run("fit", EXAMPLES / "relations.csv", "-o", folder / "saved")

        def extract(file: str, content: str, *options: object) -> tuple[float, float]:
            (folder / file).write_text(content, "utf-8")
            output = "-o", folder / "out.jsonl"
            return run("extract", folder / file, "--model", folder / "saved", *output, *options)

        start = min(extract("in.txt", "")[0] for _ in range(3))

        def show(title: str, *given: object) -> None:
            seconds, peak = extract(*given)
            print(f"| {title} | {seconds - start:.1f} | {peak:.0f} |", flush=True)

        for copies in (30, 300):
            show(f"One text of {copies * len(news):,} characters", "in.txt", news * copies)
        sentence = json.dumps({"text": "Kestrel bought Oakmere.", "entities": MARKED}) + "\n"
        for copies in (10_000, 100_000):
            show(f"{copies:,} short sentences with their entities", "in.jsonl", sentence * copies)

        firms = [f"Firm{number}" for number in range(100_000)]
        (folder / "terms.txt").write_text("\n".join(["Veldt Energy", "Solmar Power", *firms]))
        terms = "--terms", folder / "terms.txt"
        show(f"100,000 terms over {100 * len(news):,} characters", "in.txt", news * 100, *terms)
        entities = [{"id": n, "start": 2 * n, "end": 2 * n + 1} for n in range(300)]
        crowded = json.dumps({"text": "x " * 300, "entities": entities})
        show("One sentence of 300 entities", "in.jsonl", crowded)


if __name__ == "__main__":
    main()

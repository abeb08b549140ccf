"""All-pairs F1 with one part of the classifier taken out at a time."""

from unittest.mock import patch

import common
from all_pairs import measure, systems

PARTS = {
    "the pair's vector": {"features.VECTOR": 0, "tuning.LEAST_TRUST": 0},
    "the attention between the two": {"features.LINKS": 0},
    "the layout and the words between": {f"features.{n}": 0 for n in ("LAYOUT", "WORDS", "EDGES")},
    "lists": {"ties.lists": lambda text, entities: []},
    "the prior against far pairs": {"classifier.DISTANCE": 0},
}


def main() -> None:
    arguments, tasks, model = common.start(common.parser(__doc__))
    system = systems(model, variants=False)["relshot"]
    print(common.header(tasks))
    for name, changes in PARTS.items():
        for target, value in changes.items():
            patch(f"relshot.extraction.{target}", value).start()
        common.row(f"Without {name}", [measure(system, task, arguments.split) for task in tasks])
        patch.stopall()


if __name__ == "__main__":
    main()

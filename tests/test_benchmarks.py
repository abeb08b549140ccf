import all_pairs
import no_network
import pytest
from helpers import doc

from relshot import write

TEXT = "[Kestrel|ORG] bought [Oakmere|ORG] from [Ana|PER] in {}."


def test_the_baselines_features_by_hand():
    document = doc(TEXT)
    found = no_network.features(document, document.entities[2], document.entities[0])
    assert found["types=PER>ORG"] == found["tail type between"] == 1
    assert found["head first"] == found["adjacent"] == found["head type between"] == 0
    assert found["backward:bought"] == pytest.approx(3**-0.5)


def test_both_systems_solve_a_toy_task(tmp_path):
    documents = [doc(TEXT.format(1990 + n), (0, "acquired", 1), id=n) for n in range(6)]
    write(documents[:4], tmp_path / "examples-0.jsonl")
    write(documents[4:], tmp_path / "test.jsonl")
    systems = all_pairs.systems(None, variants=False).values()
    assert [all_pairs.measure(system, tmp_path, "test") for system in systems] == [100, 100]

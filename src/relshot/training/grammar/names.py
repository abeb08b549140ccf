"""The entities of a made sentence, which say nothing of its relation."""

from collections.abc import Sequence
from random import Random

from relshot.training.grammar.lexicon import words


class Names:
    """``real`` names come first, so that a pair which looks related can be shown unrelated."""

    def __init__(self, random: Random, real: Sequence[str]) -> None:
        self.random, self.real = random, list(real)

    def draw(self, kind: str) -> str:
        random = self.random
        if kind == "date":
            return f"{random.choice(['', self._word('months') + ' '])}{random.randint(1850, 2030)}"
        if kind == "amount":
            number = f"{random.uniform(1, 500):.{random.randint(0, 1)}f}"
            return random.choice([f"${number} million", f"{number} {self._word('units')}"])
        if self.real:
            return self.real.pop(0)
        if random.random() < 0.7:
            modifiers = [self._word("modifiers") for _ in range(random.choice((0, 1, 1, 2)))]
            return " ".join([*modifiers, self._word("nouns")])
        coined = "".join(self._word("syllables") for _ in range(random.randint(2, 3)))
        code = f"{coined[:3].upper()}{random.randint(1, 9)}"
        return random.choice([coined.title(), coined.title(), code])

    def _word(self, kind: str) -> str:
        return self.random.choice(words()[kind])

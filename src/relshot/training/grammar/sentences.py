"""Putting entities and phrases together, and keeping track of what each sentence states."""

import re
from collections.abc import Sequence
from itertools import permutations, product
from random import Random

from relshot.text.passages import pair_spans
from relshot.training.data import Sentence
from relshot.training.grammar.lexicon import MadeRelation, Phrase, inflect, relations, words
from relshot.training.grammar.names import Names

Group = list[int]
"""Entities that are listed together. In the text, each stands as its number in braces."""

_NEGATED = 0.3
_CLAUSAL = ("verb", "be", "role")


class Writer:
    """Writes one sentence. Its side remarks state some of the ``others``."""

    def __init__(self, random: Random, names: Names, others: Sequence[MadeRelation]) -> None:
        self.random, self.names, self.others = random, names, others
        self.entities: list[str] = []
        self.stated: set[tuple[int, int, str]] = set()

    def stating(self, relation: MadeRelation) -> Sentence:
        """A sentence in which at least one pair holds the relation."""
        clauses = [self._clause(relation)]
        if self._chance(0.35):
            clauses.append(self._denial(relation) if self._chance(_NEGATED) else self._other())
            self.random.shuffle(clauses)
        joint = "; " if self._chance(0.1) else f", {self._word('joints')} "
        return self._finish(joint.join(clauses))

    def denying(self, relation: MadeRelation) -> Sentence:
        """A sentence that names the relation, or only its entities, and does not state it."""
        return self._finish(self._denial(relation) if self._chance(0.6) else self._idle())

    def _clause(self, relation: MadeRelation) -> str:
        phrase = self.random.choice(relation.phrases)
        if phrase.kind in _CLAUSAL and self._chance(0.06):
            return self._respectively(relation, phrase)
        if phrase.kind in _CLAUSAL and relation.symmetric and self._chance(0.15):
            both = [self._entity(), self._entity()]
            self._state(relation, phrase, both[:1], both[1:])
            return f"{self._list(both)} {self._predicate(phrase, True)} each other"
        subjects, objects = self._group("", 0.15), self._group(relation.tail, 0.3)
        self._state(relation, phrase, subjects, objects)
        first, second = self._described(subjects), self._described(objects, last=True)
        if phrase.kind == "link":
            return self._about(f"{self._list(subjects)} {phrase.words} {second}")
        if phrase.kind == "event":
            noun = f"{self._list(subjects)}'s {phrase.words} {second}"
            if phrase.words.endswith(" of") and self._chance(0.5):
                noun = f"the {phrase.words} {self._list(objects)} by {self._list(subjects)}"
            return self._about(noun)
        if self._chance(0.25):
            return self._embedded(phrase, subjects, objects)
        if phrase.has_passive and self._chance(0.4):
            return f"{self._described(objects)} {self._passive(phrase, objects)} {first}"
        if len(objects) == 1 and self._chance(0.08):
            spared = self._list([self._entity(relation.tail)])
            second += f"{self._pick(', but not', ' rather than', ' instead of', ', not')} {spared}"
        clause = f"{first} {self._predicate(phrase, len(subjects) > 1)} {second}"
        if self._chance(0.2):
            clause += f" {self._pick('and', 'but', 'and then')} {self._remark(subjects)}"
        return clause

    def _embedded(self, phrase: Phrase, subjects: Group, objects: Group) -> str:
        """The statement as a description of one entity, of which something else is said."""
        first, second = self._list(subjects), self._list(objects)
        forms = [(subjects, f"{first}, {self._modifier(phrase, subjects)} {second},")]
        if phrase.kind == "verb":
            verb = inflect(phrase.words)
            forms += [
                (objects, f"{second}, which {first} {verb.past},"),
                (subjects, f"{self._pick('after', 'by', 'while')} {verb.gerund} {second}, {first}"),
            ]
        else:
            forms.append((subjects, f"{phrase.words} {second}, {first}"))
        if phrase.has_passive:
            done = inflect(phrase.words).participle
            forms += [
                (objects, f"{second}, {self._pick('', 'which was ')}{done} by {first},"),
                (objects, f"{done} by {first}, {second}"),
            ]
        if role := re.fullmatch(r"(?:the|an?) (.+) of", phrase.words):
            forms += [
                (subjects, f"{second}'s {role[1]}{self._pick(' ', ', ')}{first}"),
                (subjects, f"{second} {role[1]} {first}"),
            ]
        about, text = self.random.choice(forms)
        return f"{text} {self._remark(about) if self._chance(0.5) else self._word('idle')}"

    def _respectively(self, relation: MadeRelation, phrase: Phrase) -> str:
        size = self.random.choice((2, 2, 3))
        subjects = [self._entity() for _ in range(size)]
        objects = [self._entity(relation.tail) for _ in range(size)]
        for subject, object in zip(subjects, objects, strict=True):
            self._state(relation, phrase, [subject], [object])
        predicate = self._predicate(phrase, True)
        return f"{self._list(subjects)} {predicate} {self._list(objects)}, respectively"

    def _denial(self, relation: MadeRelation) -> str:
        phrase = self._clausal(relation)
        subjects, objects = self._group("", 0.1), self._group(relation.tail, 0.2)
        first, second = self._described(subjects), self._list(objects, "or")
        if self._chance(0.15):
            return f"{self._word('doubts').lower()} {first} {self._predicate(phrase)} {second}"
        if len(objects) == 2 and self._chance(0.5):
            return f"{first} {self._predicate(phrase)} neither {self._list(objects, 'nor')}"
        if phrase.kind != "verb":
            be = self._pick("is not", "was not", "was never", "isn't", "has never been")
            return f"{first} {be} {phrase.words} {second}"
        verb = inflect(phrase.words)
        if phrase.has_passive and self._chance(0.25):
            be = self._pick("was not", "is not", "was never", "has not been", "wasn't")
            return f"{second} {be} {verb.participle} by {first}"
        helper = self._pick(
            *("did not", "does not", "didn't", "will not", "could not", "cannot"),
            *("failed to", "refused to", "was unable to", "has no plans to", "decided not to"),
        )
        forms = [f"never {verb.past}", f"has not {verb.participle}", f"denied {verb.gerund}"]
        return f"{first} {self._pick(*forms, *[f'{helper} {verb.base}'] * 5)} {second}"

    def _other(self) -> str:
        subjects = self._group("", 0.1)
        return (
            self._idle()
            if self._chance(0.3)
            else f"{self._list(subjects)} {self._remark(subjects)}"
        )

    def _idle(self) -> str:
        if self._chance(0.4):
            first, second = (f"{self._list([self._entity()])} {self._word('idle')}" for _ in "ab")
            return f"{first}, {self._word('joints')} {second}"
        return self._about(self._list([self._entity() for _ in range(self.random.randint(2, 4))]))

    def _about(self, noun: str) -> str:
        if self._chance(0.3):
            return f"{self._word('idle_openers').lower()} {noun}"
        return f"{noun} {self._word('idle')}"

    def _remark(self, subjects: Group, modifying: bool = False) -> str:
        """Something else that is said of the subjects."""
        relation = self.random.choice(self.others)
        phrase, objects = self._clausal(relation), self._group(relation.tail, 0.15)
        if phrase.has_passive and not (relation.tail or modifying) and self._chance(0.3):
            self._state(relation, phrase, objects, subjects)
            return f"{self._passive(phrase, subjects)} {self._list(objects)}"
        self._state(relation, phrase, subjects, objects)
        if modifying:
            return f"{self._modifier(phrase, subjects)} {self._list(objects)}"
        return f"{self._predicate(phrase, len(subjects) > 1)} {self._list(objects)}"

    def _modifier(self, phrase: Phrase, subjects: Group) -> str:
        if phrase.kind != "verb" and self._chance(0.7):
            return phrase.words
        return f"{self._pick('which', 'who')} {self._predicate(phrase, len(subjects) > 1)}"

    def _predicate(self, phrase: Phrase, plural: bool = False) -> str:
        adverb = f"{self._word('adverbs')} " if self._chance(0.2) else ""
        if phrase.kind != "verb":
            be = self._pick("are", "were") if plural else self._pick("is", "was", "has been")
            return f"{be} {adverb}{phrase.words}"
        verb = inflect(phrase.words)
        return self._pick(
            *[adverb + verb.past] * 4,
            *[adverb + (verb.base if plural else verb.present)] * 3,
            f"{'have' if plural else 'has'} {adverb}{verb.participle}",
            f"{'are' if plural else 'is'} {verb.gerund}",
            f"{self._pick('managed to', 'went on to', 'agreed to', 'continued to')} {verb.base}",
        )

    def _passive(self, phrase: Phrase, subjects: Group) -> str:
        be = ("are", "were", "have been") if len(subjects) > 1 else ("is", "was", "has been")
        when = f" {self._word('endings')}" if self._chance(0.15) else ""
        return f"{self._pick(*be)} {inflect(phrase.words).participle}{when} by"

    def _described(self, group: Group, last: bool = False) -> str:
        text = self._list(group)
        if len(group) == 2 and self._chance(0.25):
            return self._pick(f"both {text}", f"not only {self._list(group, 'but also')}")
        if len(group) > 1 or not self._chance(0.2):
            return text
        if self._chance(0.2):
            return f"{text} ({self._list([self._abbreviation(group[0])])})"
        aside = self._word("asides") if self._chance(0.4) else self._remark(group, modifying=True)
        return f"{text} ({aside})" if self._chance(0.2) else f"{text}, {aside}{',' * (not last)}"

    def _list(self, group: Group, joint: str = "and") -> str:
        *most, final = (f"{{{number}}}" for number in group)
        comma = "," if len(most) > 1 and self._chance(0.4) else ""
        return f"{', '.join(most)}{comma} {joint} {final}" if most else final

    def _group(self, kind: str, several: float) -> Group:
        size = (
            self.random.choice((2, 2, 2, 2, 3, 3, 4, 7))
            if not kind and self._chance(several)
            else 1
        )
        return [self._entity(kind) for _ in range(size)]

    def _entity(self, kind: str = "") -> int:
        self.entities.append(self.names.draw(kind))
        return len(self.entities) - 1

    def _abbreviation(self, entity: int) -> int:
        initials = "".join(word[0] for word in self.entities[entity].split())
        self.entities.append((initials if len(initials) > 1 else self.entities[entity][:3]).upper())
        short = next(r for r in relations() if r.label.startswith("stand for"))
        self.stated.add((len(self.entities) - 1, entity, short.label))
        return len(self.entities) - 1

    def _state(self, relation: MadeRelation, phrase: Phrase, first: Group, second: Group) -> None:
        for a, b in product(first, second):
            if relation.symmetric or not phrase.backward:
                self.stated.add((a, b, relation.label))
            if relation.symmetric or phrase.backward:
                self.stated.add((b, a, relation.label))

    def _finish(self, clause: str) -> Sentence:
        opening = self._pick("", "", "", f"{self._word('openers')}, ", f"{self._word('reports')} ")
        ending = f" {self._word('endings')}" if self._chance(0.3) else ""
        text, spans = "", {}
        for place, piece in enumerate(
            re.split(r"\{(\d+)\}", opening + clause.rstrip(",") + ending)
        ):
            if place % 2:
                number, piece = int(piece), self.entities[int(piece)]
                article = "the " if piece.islower() and self._chance(0.4) else ""
                text += article
                spans[number] = len(text), len(text) + len(piece)
            text += piece
        labels = {
            pair_spans(spans[a], spans[b]): frozenset(r for *at, r in self.stated if at == [a, b])
            for a, b in permutations(sorted(spans), 2)
        }
        return Sentence(f"{text}.", labels)

    def _clausal(self, relation: MadeRelation) -> Phrase:
        return self.random.choice([p for p in relation.phrases if p.kind in _CLAUSAL])

    def _chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def _pick(self, *options: str) -> str:
        return self.random.choice(options)

    def _word(self, kind: str) -> str:
        return self.random.choice(words()[kind])


def description(relation: MadeRelation, random: Random) -> str:
    """As people name a relation: by a phrase of it, or by a sentence about its head and tail."""

    def said(phrase: Phrase, be: str) -> str:
        if phrase.kind == "verb":
            verb = inflect(phrase.words)
            return random.choice((verb.present, verb.past))
        return be + (re.sub("^(the|an?) ", "", phrase.words) if not be else phrase.words)

    clausal = [p for p in relation.phrases if p.kind in _CLAUSAL]
    name = said(random.choice([p for p in clausal if not p.backward]), "")
    if random.random() < 0.5:
        return name
    phrase, the = random.choice(clausal), random.choice(("", "the "))
    first, second = ("tail", "head") if phrase.backward else ("head", "tail")
    name = name if random.random() < 0.7 else f"r{random.randint(1, 9)}"
    return f"{name}: {the}{first} {said(phrase, 'is ')} {the}{second}"

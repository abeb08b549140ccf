"""The sentences that are made by rule for training."""

import re
from random import Random

import pytest

from relshot.training.grammar import lexicon
from relshot.training.grammar.names import Names
from relshot.training.grammar.sentences import Writer, description


@pytest.mark.parametrize(
    "forms",
    [
        ("rely on", "relies on", "relied on", "relied on", "relying on"),
        ("ban", "bans", "banned", "banned", "banning"),
        ("write", "writes", "wrote", "written", "writing"),
        ("die in", "dies in", "died in", "died in", "dying in"),
        ("free", "frees", "freed", "freed", "freeing"),
    ],
)
def test_inflection(forms):
    assert lexicon.inflect(forms[0]) == forms


def test_spans_hold_their_entities_and_statements_their_relation():
    random = Random(0)
    for relation in 4 * lexicon.relations():
        writer = Writer(random, Names(random, ["{0} Ltd"]), random.sample(lexicon.relations(), 3))
        sentence = writer.stating(relation)
        assert sentence.holding(relation.label) and description(relation, random)
        assert {sentence.text[a:b] for a, b, _, _ in sentence.labels} <= set(writer.entities)


def test_a_denial_does_not_hold_its_relation():
    random, (other, *relations) = Random(0), lexicon.relations()
    for relation in (r for r in relations if not r.label.startswith("stand for")):
        assert (
            not Writer(random, Names(random, []), [other]).denying(relation).holding(relation.label)
        )


def test_a_passive_keeps_its_direction():
    relation = lexicon.MadeRelation("r", (lexicon.Phrase("verb", "zap", False),), False, "")
    random, seen = Random(0), set()
    for _ in range(300):
        sentence = Writer(random, Names(random, []), lexicon.relations()).stating(relation)
        for a, b, c, d in sentence.holding("r"):
            between = sentence.text[min(b, d) : max(a, c)]
            if re.fullmatch(" (was zaped by|zaped) (the )?", between):
                seen.add(("by" in between, a < c))
    assert seen == {(True, False), (False, True)}


def test_the_quality_suites_relations_are_not_trained_on():
    held_out = r"\b(acqui[rs]|buy|purchas|take over|inhibit|block|suppress|sue\b|lawsuit|suppl[yi]"
    held_out += r"|deliver|work for|employ|hire|join\b|marr[yi]|wife|husband|park)"
    assert not [r.label for r in lexicon.relations() if re.search(held_out, r.label)]

import pytest

from relshot import RelationType, RelshotError, RelshotWarning, read_schema


@pytest.fixture
def parse(tmp_path):
    def parse(text):
        (tmp_path / "s.yaml").write_text(text, encoding="utf-8")
        return read_schema(tmp_path / "s.yaml")

    return parse


def test_every_field(parse):
    schema = parse(
        """
relations:
  spouse:
    description: married
    head: [PER, Person]
    tail: PER
    symmetric: yes
    threshold: 0.7
    examples:
      - "🚀 [Ana [sic]](head:Person) wed [Bo](TAIL)."
  NO: head denies tail
  none:
    - "[Ana](head) met [Bo](tail)."
"""
    )
    assert schema.resolved() == [
        RelationType("NO", "head denies tail"),
        RelationType("spouse", "married", ("PER", "Person"), ("PER",), True, 0.7),
    ]
    wed, met = schema.examples
    assert wed.text == "🚀 Ana [sic] wed Bo."
    assert [(e.span, e.type) for e in wed.entities] == [((2, 11), "Person"), ((16, 18), "PER")]
    assert met.relations[0].is_none and not met.complete


def test_two_spellings_of_a_name_are_pointed_out(parse):
    with pytest.warns(RelshotWarning, match="'Works for' and 'works_for'"):
        parse("relations: {works_for: a, Works for: b}").resolved()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("  a:\n    examples:\n      - '[A](head) alone'", ":4: an example marks one head and one"),
        ("  a:\n    descripton: x", ":3: .*unknown field `descripton`"),
        ("  a: x\n  a: y", ":3: 'a' is given twice"),
        ("  a:\n    threshold: 7", ":2: a threshold lies between 0 and 1"),
        ("  a:\n    - [A](head) b [C](tail)", ":3: is not valid YAML"),
        ("  a:\n    head: ORG", "'a' needs a description or an example"),
        ("  a:\n    head: ORG\n    examples: '[A](head:PER) b [C](tail)'", ":4: .*ORG.*PER"),
    ],
)
def test_mistakes_are_named(parse, body, message):
    with pytest.raises(RelshotError, match=message):
        parse(f"relations:\n{body}\n").resolved()

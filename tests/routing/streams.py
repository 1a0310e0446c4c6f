"""Small seeded streams of deliveries. Each has keys of its own, so hundreds fit in one entity and one build."""

from dataclasses import dataclass
from functools import cache

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

BATCHES = 8
ROUNDS = 3
DAYS = ["2025-10-27", "2025-10-28", "2025-10-29", "2025-10-30"]

# Few values, most of them good, so that deliveries often meet. The empty text is no value.
TEXTS = {
    "part": ["1"] * 12 + ["2"] * 3 + ["1.0", "", "x"],
    "version": ["1", "2", "3"] * 5 + [""],
    "sold_on": DAYS * 5 + ["", "never"],
    "kg": ["10", "20", "30"] * 4 + ["20.0", "0", "0", "900", "", "12.5"],
    "kind": ["load"] * 10 + ["", "", "gone", "gone", "test", "odd"],
    "exported": ["1", "1", "2"],
    "owner": ["1", "1", "1", "2", ""],
    "payer": ["", "", "1", "1", "2"],
}
VALUES = {name: st.sampled_from(texts) for name, texts in TEXTS.items()}


@dataclass(frozen=True)
class Sent:
    batch: int
    texts: dict
    broken: bool
    wishes: tuple
    """For each round of decisions: None, the name of a decision, or the values of a repair."""


def some_values(most):
    names = st.lists(st.sampled_from([*TEXTS, "part", "kg", "kg", "sold_on"]), min_size=1, max_size=most)
    return names.flatmap(lambda names: st.fixed_dictionaries({name: VALUES[name] for name in names}))


@st.composite
def stream(draw):
    """A record and a few variants of it, each sent any number of times."""
    first = draw(st.fixed_dictionaries(VALUES))
    variants = [first, *(first | draw(some_values(3)) for _ in range(draw(st.sampled_from([2, 1, 3]))))]
    wishes = draw(st.sampled_from([[None], *[[None] * n + ["repair", "waive", "accept", "accept"] for n in (2, 8)]]))
    wishes = st.sampled_from(wishes + ["withdraw", "undo"] * (len(wishes) > 1))
    broken = draw(st.sampled_from([None] * 15 + variants[:1]))

    def wish():
        drawn = draw(wishes)
        return draw(some_values(2)) if drawn == "repair" else drawn

    sent = []
    for _ in range(draw(st.sampled_from([5, 2, 3, 4, 6, 7, 9]))):
        texts, batch = draw(st.sampled_from(variants)), draw(st.sampled_from(range(BATCHES)))
        sent.append(Sent(batch, texts, texts is broken, tuple(wish() for _ in range(ROUNDS))))
    return sent


@cache
def streams(count, number):
    """Return `count` streams, the same ones for the same `number`."""
    drawn = []

    @seed(number)
    @settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(stream())
    def collect(one):
        drawn.append(one)

    collect()
    return drawn

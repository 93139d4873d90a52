"""How `choose` does on the forms that quizzes take: python benchmarks/quizzes.py

The questions are made from a graph's facts with model-written templates. There is no text model.
"""

import os
import random
from collections import defaultdict
from collections.abc import Iterator

import accuracy

QUESTIONS = 50
# For each graph: a relation as a statement and as a question; then one to numbers, and its two extremes.
GRAPHS = {
    "metaqa": (
        ("directed_by", "{} was directed by {}", "Who directed {}?"),
        (
            "release_year",
            "When was {} released?",
            "Which came out first?",
            "Which of these films is the newest?",
        ),
    ),
    "wc2014": (
        ("plays_in_club", "{} plays for {}", "Which club does {} play for?"),
        ("is_aged", "How old is {}?", "Who is younger?", "Which of the following players is the oldest?"),
    ),
}

Quiz = tuple[str, str, list[str]]
"""A form, a question, and its choices with the right one first."""


def single_valued(facts: list[tuple[str, str, str]], relation: str) -> list[tuple[str, str]]:
    tails = defaultdict(list)
    for head, own, tail in facts:
        if own == relation:
            tails[head.replace("_", " ")].append(tail.replace("_", " "))
    return [(head, own[0]) for head, own in tails.items() if len(own) == 1]


def four_that_differ(pairs: list[tuple[str, str]], chance: random.Random) -> list[tuple[str, str]]:
    drawn = chance.sample(pairs, 4)
    return drawn if len({tail for _, tail in drawn}) == 4 else four_that_differ(pairs, chance)


def quizzes(name: str, chance: random.Random) -> Iterator[Quiz]:
    (relation, statement, question), (measure, how_much, least, most) = GRAPHS[name]
    facts = sorted(accuracy.stated_facts(name))
    pairs, numbers = single_valued(facts, relation), single_valued(facts, measure)
    for _ in range(QUESTIONS):
        heads, tails = zip(*four_that_differ(pairs, chance), strict=True)
        true = [statement.format(*pair) for pair in zip(heads, tails, strict=True)]
        false = [statement.format(head, tails[place - 1]) for place, head in enumerate(heads)]
        yield "labelled choices", question.format(heads[0]), list(tails)
        yield "which is true", "Which of the following statements is true?", [true[0], *false[1:]]
        yield "which is false", "Which statement is NOT correct?", [false[0], *true[1:]]
        yield "true or false", *chance.choice([(true[0], ["True", "False"]), (false[0], ["False", "True"])])
        rising = sorted(four_that_differ(numbers, chance), key=lambda pair: int(pair[1]))
        yield "comparing choices", least, [head for head, _ in rising[:2]]
        yield "comparing choices", most, [head for head, _ in reversed(rising)]
        head, low = rising[0][0], int(rising[0][1]) - chance.randrange(4)
        yield "ranges", how_much.format(head), [f"{low} to {low + 3}", f"under {low}", f"over {low + 3}"]


def main() -> None:
    os.environ["HOPTRAIL_TEXT_MODEL"] = "none"
    outcomes: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for name in GRAPHS:
        kb, chance = accuracy.untrained(name), random.Random(0)
        for form, question, choices in quizzes(name, chance):
            mixed = chance.sample(choices, len(choices))
            labelled = [f"{letter}. {choice}" for letter, choice in zip("ABCD", mixed, strict=False)]
            result = kb.choose(question, labelled if form == "labelled choices" else mixed)
            outcomes[form].append((result.basis == "stated", mixed[result.index] == choices[0]))
    print("| Form | Questions | Stated, and right | Stated, and wrong |\n|---|---|---|---|")
    for form, own in outcomes.items():
        right, wrong = (100 * own.count((True, each)) / len(own) for each in (True, False))
        print(f"| {form} | {len(own)} | {right:.0f} | {wrong:.0f} |")


if __name__ == "__main__":
    main()

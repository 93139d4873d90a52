"""What the wording says for itself: how many things it asks, of what kind, and in which units."""

import pytest

from hoptrail.linking.linker import Linker
from hoptrail.linking.phrasing import Phrasing
from hoptrail.linking.question import Question
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import NO_NODE, NO_STEP, Ask, Branch, Link, Pick, Reading
from hoptrail.runtime.clauses import drops_a_conjunct, has_several_questions
from hoptrail.runtime.qualifiers import drops_a_qualifier
from hoptrail.runtime.sought import as_sought, gives_a_value_for_a_thing
from hoptrail.words import MENTION, split_words


@pytest.fixture(scope="module")
def names(index):
    films = ["Alien", "Who? What? Where?", "Airplane!", "8 Mile", "红楼梦"]
    facts = [(film, "directed_by", "Ada") for film in films]
    facts += [("Ada", "salary", "900"), ("Ada", "height", "180 cm"), ("Bo", "height", "201 cm")]
    return index([*facts, ("Ada", "age", "24"), ("Ada", "research_and_development", "Alien")])


def step(names, relation):
    return 2 * [each.id for each in names.graph.schema.relations].index(relation)


def hypothesis(names, text):
    return Linker(names, Phrasing({}, {}, {}), ()).propose(Question(text), 1).hypotheses[0]


def wording(text):
    return tuple(MENTION if word == "x" else word for word in split_words(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("who directed [Alien]? when was it released?", True),
        ("who directed [Alien]\nwho wrote it", True),
        ("who directed [Alien] and who wrote it", True),
        ("who directed [Alien] when was it made", True),
        ("director of [Alien]? and the year?", True),
        ("Tell me about [Alien]. List its actors.", True),
        ("[红楼梦]的导演是谁，是哪年拍的", True),
        ("[红楼梦]是电影吗？导演是谁？", True),
        ("Hi! Can you help? Who directed [Alien]? Thanks.", False),
        ("who directed [Who? What? Where?]", False),
        ("is [Airplane]! a film by [Ada]?", False),
        ("which films in the U.S. are by Dr. [Ada]?", False),
        ("which films\nare by [Ada]?", False),
        ("which films by [Ada], who is 24, came out?", False),
        ("which films that [Ada] wrote and which [Bo] directed are long", False),
        ("who directed [Alien] and is over 20?", False),
        ("谁知道[红楼梦]是哪年哪月拍的？你记得吗？", False),
        ("不管隔几层，[红楼梦]有哪几个导演", False),
    ],
)
def test_several_questions_on_a_line(names, text, expected):
    assert has_several_questions(names.graph, Question(text), hypothesis(names, text)) is expected


@pytest.mark.parametrize(
    ("text", "relation", "expected"),
    [
        ("the salary and age of x", "salary", True),
        ("x的年龄和工资", "age", True),
        ("and the salary of x", "salary", False),
        ("the research and development of x", "research_and_development", False),
    ],
)
def test_one_path_cannot_answer_for_two_relations(names, text, relation, expected):
    reading = Reading((Branch(0, (step(names, relation),)),))
    assert drops_a_conjunct(names.graph, wording(text), reading) is expected


@pytest.mark.parametrize("goes_on", [False, True])
@pytest.mark.parametrize(
    ("text", "seeks_value"),
    [
        ("who has the highest salary", False),
        ("tell me which analyst earns most", False),
        ("谁的工资最高", False),
        ("哪个员工工资最高", False),
        ("what is the highest salary in x", True),
    ],
)
def test_the_question_word_says_where_a_superlative_ends(names, text, seeks_value, goes_on):
    salary = step(names, "salary")
    reading = Reading((), (salary ^ 1,), Pick.LARGEST, salary, salary if goes_on else NO_STEP)
    (node,) = execute(names.graph, as_sought(names.graph, wording(text), reading)).nodes
    assert names.graph.identify(node)[0] == ("900" if seeks_value else "Ada")


@pytest.mark.parametrize(
    ("text", "ask", "expected"),
    [
        ("who pays x", Ask.LIST, True),
        ("who works with x", Ask.COUNT, True),
        ("which company salaried x", Ask.LIST, True),
        ("which salary does x get", Ask.LIST, False),
        ("the salary of the one who directed x", Ask.LIST, False),
        ("谁知道x的工资", Ask.LIST, False),
    ],
)
def test_a_value_is_no_answer_to_who_or_which(names, text, ask, expected):
    reading = Reading((Branch(0, (step(names, "salary"),)),), ask=ask)
    assert gives_a_value_for_a_thing(names.graph, wording(text), reading) is expected


@pytest.mark.parametrize(("bound", "expected"), [("2 metres", ["Bo"]), ("5 ft", ["Ada", "Bo"]), ("2 kg", [])])
def test_a_comparison_converts_its_bound(names, bound, expected):
    (mention,) = hypothesis(names, f"taller than {bound}").mentions
    back = step(names, "height") ^ 1
    reading = Reading((Branch(NO_NODE, (back,), link=Link.MORE, bound=mention.literal),), (back,))
    assert sorted(names.graph.identify(node)[0] for node in execute(names.graph, reading).nodes) == expected


def test_a_quantity_names_only_what_it_equals(names):
    years, months, film = (
        hypothesis(names, text).mentions[0] for text in ("24 years", "24 months", "8 Mile")
    )
    assert (len(years.nodes), len(months.nodes), film.literal) == (1, 0, None)


@pytest.mark.parametrize(
    ("question", "cause", "value"),
    [
        ("is Ada Byron older than 300 months?", None, True),
        ("is Ada Byron older than 400 months?", None, False),
        ("is Ada Byron older than 20 kg?", "unsupported", None),
        ("who works in Heron? who does Dev Patel report to?", "unsupported", None),
    ],
)
def test_from_question_to_result(staff, question, cause, value):
    result = staff.ask(question)
    assert (result.cause, result.value) == (cause, value)


@pytest.mark.parametrize(
    ("text", "operator", "expected"),
    [
        ("are all films by x long", Ask.WHETHER, True),
        ("did x direct only x", Ask.WHETHER, True),
        ("x只拍了x吗", Ask.WHETHER, True),
        ("x的电影都是x吗", Ask.WHETHER, True),
        ("who directed only x", Ask.LIST, True),
        ("which is better x or x", Pick.LARGEST, True),
        ("who does not have a director", Ask.LIST, True),
        ("did neither x nor x direct x", Ask.WHETHER, True),
        ("哪些电影没有导演", Ask.LIST, True),
        ("the first two films by x", Pick.SMALLEST, True),
        ("x最贵的两个产品", Pick.LARGEST, True),
        ("how many films are there in each genre", Ask.COUNT, True),
        ("how many years passed between x and x", Ask.COUNT, True),
        ("what is the difference in pay of x and x", Ask.CONNECTION, True),
        ("which films did x direct recently", Ask.LIST, True),
        ("do x and x have the same director", Ask.CONNECTION, True),
        ("which film did x direct most recently", Pick.LARGEST, False),
        ("is it false that x directed x", Ask.WHETHER, True),
        ("is x older or younger than x", Ask.WHETHER, True),
        ("films by x in the early # x", Ask.LIST, True),
        ("how many films by x came out in # x and # x", Ask.COUNT, True),
        ("films by x between # x and # x", Ask.LIST, False),
        ("films by x as early as # x", Ask.LIST, False),
        ("I don't have it: who directed x", Ask.LIST, False),
        ("x拍过x没有", Ask.WHETHER, False),
        ("the first film by x", Pick.SMALLEST, False),
        ("did x direct films at all", Ask.WHETHER, False),
        ("x和x都是x的吗", Ask.WHETHER, False),
        ("x的首都是x吗", Ask.WHETHER, False),
        ("list all films by x", Ask.LIST, False),
        ("who is the only child of x", Ask.LIST, False),
        ("who is best paid", Pick.LARGEST, False),
        ("who has the best salary", Pick.LARGEST, False),
    ],
)
def test_a_qualifier_is_never_dropped(names, text, operator, expected):
    operators = {"ask": operator} if isinstance(operator, Ask) else {"pick": operator}
    reading = Reading((Branch(0, (step(names, "directed_by"),)),), measure=step(names, "salary"), **operators)
    assert drops_a_qualifier(names.graph, wording(text), reading) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("who is the father of the director of x", True),
        ("who married the director of x", True),
        ("what is the name of the director of x", False),
        ("who is the director of the film of x", False),
        ("who is the director of x", False),
    ],
)
def test_a_last_step_is_never_dropped(names, text, expected):
    reading = Reading((Branch(0, (step(names, "directed_by"),)),))
    assert drops_a_qualifier(names.graph, wording(text), reading) is expected

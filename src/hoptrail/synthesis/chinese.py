"""Chinese sentence patterns, and how Chinese speaks of a relation. Like the English ones, grammar only."""

from random import Random

from hoptrail.synthesis.grammar import read_grammar
from hoptrail.synthesis.language import Language, Side
from hoptrail.synthesis.lexicon import chinese_tagger
from hoptrail.words import join_words

_MEASURES = (
    "哪些",
    "哪些",
    "哪个",
    "哪个",
    "什么",
    "什么",
    "哪几个",
    "哪一个",
    "哪种",
    "哪家",
    "哪所",
    "哪门",
    "哪部",
    "哪款",
    "哪首",
)
_WH_WORDS = {
    "person": ("谁", "谁", "哪位", "什么人"),
    "place": ("哪里", "哪儿", "什么地方", "哪"),
    "time": ("什么时候", "哪一年", "哪年", "何时"),
    "number": ("多少", "多少", "几"),
    "thing": ("什么", "什么", "什么", "哪些", "哪个", "啥", "多少"),
}
_OPENINGS = (
    "请问",
    "请问",
    "你知道",
    "我想知道",
    "告诉我",
    "帮我查一下",
    "谁知道",
    "查一下",
    "想问一下",
    "请告诉我",
)
_ENDINGS = ("呢", "啊", "呀", "来着")
_AGENT_ENDINGS = ("者", "人", "商", "方", "家", "员")
_OBJECT_VERBS = ("所属", "所在", "属于", "位于")
# Where the question shares no character with the name.
_IDIOMS = {
    ("年龄", "岁数"): ("{x}多大", "{x}几岁", "{x}多大了"),
    ("价格", "售价", "单价"): ("{x}多少钱", "{x}卖多少钱", "{x}怎么卖"),
    ("身高", "高度", "海拔"): ("{x}有多高",),
    ("长度", "时长"): ("{x}有多长",),
    ("重量", "体重"): ("{x}有多重",),
    ("期", "期限", "时间"): ("{x}的{noun}是多久", "{x}的{noun}有多长"),
    ("面积", "大小"): ("{x}有多大",),
}
_VERBS_OF_NOUNS = {"作者": ("写", "创作"), "所属": ("属于",), "所在": ("在", "位于"), "位于": ("在",)}


# Words for the same thing, at the start of a name or as all of it; then words for its converse.
_SAME_MEANING = (
    (("先修", "前置", "先导", "基础"), ("后续", "后继")),
    (("上级", "上司", "领导"), ("下属", "下级")),
    (("上位", "上层"), ("下位", "下层")),
)


def _read_noun(noun: str, head: Side, tail: Side, weight: float) -> None:
    tail.nouns.add([noun], weight)
    if len(noun) > 2 and noun.endswith(_AGENT_ENDINGS):
        tail.predicates.add([(noun[:-1], "")], weight)
    elif len(noun) > 2 and noun.endswith("地"):  # 出生地
        head.predicates.add([(noun[:-1] + ending, "") for ending in ("", "于", "在")], weight)
    elif noun in _VERBS_OF_NOUNS:
        tail.predicates.add([(verb, "") for verb in _VERBS_OF_NOUNS[noun]], weight)


def _read_name(words: list[str], head: Side, tail: Side, same_type: bool) -> None:
    name = join_words(words)
    parts = [(part.word, part.flag) for part in chinese_tagger().cut(name, HMM=False)]
    if len(parts) == 1 and len(name) >= 3 and not name.endswith(("于", "自", *_AGENT_ENDINGS)):
        parts = [(word, chinese_tagger().word_tag_tab.get(word, "n")) for word in (name[:2], name[2:])]
    if len(parts) > 2 and len(name) == 4:
        parts = [(name[:2], "v"), (name[2:], parts[-1][1])]
    (first, first_tag), (last, last_tag) = parts[0], parts[-1]
    if (last_tag in ("v", "p") and len(parts) == 1) or name.endswith(("于", "自", "在")):
        head.predicates.add([(name, ""), *((verb, "") for verb in _VERBS_OF_NOUNS.get(name, ()))])
        tail.nouns.add([name] * (not name.endswith(("于", "自", "在"))), 0.3)
    else:
        _read_noun(name, head, tail, 1.0)
        if len(parts) == 1 and last_tag == "vn":
            head.predicates.add([(name, "")])
    if len(parts) > 1 and last_tag != "p":
        tail.kinds.add([last] * (len(last) > 1), 3.0)
        tail.nouns.add([first] if same_type else [last] * (len(last) > 1), 0.6)
        if first_tag.startswith("v") or first in _OBJECT_VERBS or len(name) == 4:
            verbs = [(verb, "") for verb in _VERBS_OF_NOUNS.get(first, (name.removesuffix(last),))]
            head.predicates.add(verbs)
            if len(name) == 4 and not same_type and first not in _OBJECT_VERBS:  # 选修课程 is 选课 for short
                for side in (head, tail):
                    side.predicates.add([(name[::2], "")], 0.3)
            tail.predicates.add(verbs * (not same_type and first not in _OBJECT_VERBS))
    for alike, converses in (pair[::way] for pair in _SAME_MEANING for way in (1, -1)):
        if name[:2] in alike:
            endings = dict.fromkeys(("", name[2:], "知识" * bool(name[2:])))
            tail.nouns.add([word + ending for word in alike for ending in endings], 1.2)
            head.nouns.add([word + ending for word in converses for ending in endings], 0.5)
            head.predicates.add([(verb, "") for verb in ("依赖", "需要", "要先有")] * ("先修" in alike), 0.6)
    for keys, idioms in _IDIOMS.items():
        if name.endswith(keys):
            tail.idioms.add(idioms)


def _maybe_clipped(word: str, place: int, random: Random) -> str:
    """Speech often keeps one character of a two-character word."""
    return word[place] if len(word) == 2 and random.random() < 0.2 else word


def _slots(source: Side, target: Side, random: Random) -> dict[str, str]:
    kind = _maybe_clipped(target.kinds.pick(random), random.randrange(2), random)
    measure = random.choice((*_MEASURES[:8], "哪位", "哪位") if target.category == "person" else _MEASURES)
    slots = {
        "kind": kind,
        "which": measure + kind,
        "what": random.choice(_WH_WORDS[target.category]),
        "list": random.choice(("列出", "查询", "找出", "给我看看", "说说", "查一下", "列举")),
        "aspect": random.choice(("", "", "", "了", "过", "的是")),
        "all": random.choice(("", "", "", "都")),
        "determiner": measure,
        "be": "是",
        "the": "",
    }
    if target.category == "number":
        slots["numeric"] = ""
    slots["wh"] = slots["which"] if random.random() < 0.7 else slots["what"]
    for slot, nouns in (("noun", target.nouns), ("role", source.nouns)):
        if nouns:
            slots[slot] = nouns.pick(random)
    for slot, predicates in (("does", target.predicates), ("done", source.predicates)):
        if predicates:
            slots[slot] = _maybe_clipped("".join(predicates.pick(random)), random.randrange(2), random)
    return slots | {"acts": slots["does"]} if "does" in slots else slots


def _peers(start: Side, middle: Side, random: Random) -> Side:
    peers = Side(kinds=start.kinds, category=start.category)
    shared = (middle.nouns or middle.kinds).pick(random)
    verb = "".join(start.predicates.pick(random)) if start.predicates else "有"
    alike = (f"{verb}同一个{shared}", f"{verb}同一{shared}", f"{shared}相同", f"{shared}一样", f"同{shared}")
    together = (f"一起{verb}", f"共同{verb}{shared}", f"合{verb}") * (start.category == "person")
    for likeness in (*alike, *together):
        company = random.choice("和与跟") + "{x}" + likeness
        asked = (
            f"{{wh}}{company}",
            f"还有{{wh}}{company}",
            f"{company}的{{kind}}有哪些",
            f"{company}的是{{what}}",
        )
        peers.idioms.add(asked)
        peers.phrases.add([f"{company}的{{kind}}"])
    return peers


def _loosen(question: str, random: Random) -> str:
    if random.random() < 0.08:
        question = question.replace("的", "", 1)
    if random.random() < 0.2:
        opening = random.choice(_OPENINGS)
        return opening + question + "吗" * opening.endswith("知道")
    return question + random.choice(_ENDINGS) if random.random() < 0.1 else question


CHINESE = Language(
    code="zh",
    read_name=_read_name,
    read_noun=_read_noun,
    predicates=lambda verb, rest: [(verb, rest)],
    singular=str,
    verb_forms=lambda verb, _: {"": verb},
    slots=_slots,
    peers=_peers,
    loosen=_loosen,
    idioms=[idiom for idioms in _IDIOMS.values() for idiom in idioms if "{noun}" not in idiom],
    usual_relations=(
        ("配偶", "妻子", "丈夫"),
        ("父亲", "母亲"),
        ("出生地", "籍贯"),
        ("作者",),
        ("颜色",),
        ("电话",),
        ("地址",),
        ("职业", "职务"),
    ),
    opposites=(
        (("出生", "去世"), ("出生", "逝世"), ("出生", "死亡")),
        (("父亲", "母亲"),),
        (("开始", "结束"),),
        (("进口", "出口"),),
    ),
    prepositions=("",),
    vague_predicates=tuple((verb, "") for verb in ("有", "有", "属于", "在", "来自", "包含", "涉及", "提供")),
    vague_kinds={
        "person": ("人",),
        "place": ("地方", "地区"),
        "time": ("年份", "时间"),
        "number": ("数字",),
        "thing": ("东西", "内容"),
    },
    place_kinds={"town": ("城市",), "region": ("省", "省份", "地区"), "country": ("国家", "国")},
    mention={"{x}": 10, "{kind}{x}": 1, "{x}{kind}": 1, "{x}这个{kind}": 0.7, "{stray}{x}": 0.2},
    refer={
        "{x}的{noun}": 5,
        "{x}{noun}": 0.7,
        "{x}{done}的{kind}": 3,
        "{x}所{done}的{kind}": 0.5,
        "{x}所{done}{kind}": 0.5,
        "{does}{x}的{kind}": 2.5,
        "{role}是{x}的{kind}": 0.6,
        "{telling}{x}的{kind}": 1.5,
    },
    refer_loosely={"{telling}{x}(的|的|){kind}": 3},
    ask={
        "{phrase}是{what}": 4,
        "{phrase}是{which}": 0.7,
        "{phrase}{all}有哪些": 2.5,
        "{phrase}是": 0.5,
        "{phrase}叫什么": 0.4,
        "{phrase}": 1,
        "{list}{phrase}": 1,
        "{wh}是{phrase}": 0.7,
        "{x}{all}{done}{aspect}{wh}": 5,
        "{wh}{does}{aspect}{x}": 3,
        "{x}是{wh}{does}的": 2.5,
        "{x}由{wh}{does}": 1,
        "{x}在{wh}{done}": 1.2,
        "{x}是在{wh}{done}的": 0.4,
        "{x}是{wh}{done}的": 0.7,
        "{telling}{x}是{which}的": 1.5,
        "{telling}{x}是{which}的{own}": 0.7,
        "{telling}{x}{all}有{which}": 1.5,
        "{x}是{wh}的{role}": 1,
        "{wh}的{role}是{x}": 0.7,
        "{wh}以{x}为{role}": 0.6,
        "以{x}为{role}的{kind}(有哪些|)": 0.3,
        "{numeric}{x}有多少{noun}": 1,
    },
    ask_time={"{x}是{what}{done}的": 2, "{x}{what}{done}": 1},
    ask_others={
        "{x}还{done}{aspect}{wh}": 1,
        "{x}还有{which}": 1,
        "还有{wh}{does}{x}": 1,
        "{x}的其他{kind}有哪些": 1,
    },
    both={"{x}和{y}都": 1, "{x}和{y}共同": 1},
    restrict={
        "{x}{sought}": 2,
        "{x}的{sought}": 1.5,
        "{does}{x}的{sought}": 1.5,
        "{x}{done}的{sought}": 1,
        "{x}方面的{sought}": 0.4,
    },
    append={
        "{question}{does}{x}": 1,
        "{question}并且{does}{x}": 0.5,
        "{question}是{x}的": 0.7,
        "{question}是{x}{done}的": 0.7,
        "{x}的{kind}里{question}": 0.7,
        "{x}{done}的{kind}中{question}": 0.7,
    },
    grammar=read_grammar("chinese"),
)

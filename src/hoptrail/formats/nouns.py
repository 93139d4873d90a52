"""What the names of tables, columns and types say."""

import re

from hoptrail.words import join_words, relation_words

KEY_WORDS = frozenset({"id", "ids", "key", "ref", "fk", "uuid", "code", "no", "nr"})
NAME_HEADINGS = ("name", "full name", "title", "label", "姓名", "名称", "名字", "标题")

_CHINESE_KEY = re.compile("(编号|编码|代码|序号|号)$")
_CHINESE_NAME = re.compile("(名称|姓名|名字|名)$")
_ABOUT_THE_FILE = re.compile(
    "sheet|table|tbl|data|dataset|export|file|list|all|new|more|copy|final|of|fact|row|record|frame|df|python"
    "|thing|node|entity|resource|dump|backup|book|workbook|untitled|input|test|sample|.*[0-9].*|[a-z]"
)
_ANY_THING = re.compile(
    "[a-z#]|g?uid|oid|pk|num|idx|index|serial|row(id)?|record|entry|object|entity|internal"
)
_CHINESE_FILE_ENDING = re.compile("(工作|信息|数据|记录|明细|列)?表$|(名单|清单|数据|信息)$")
_CODE_WORDS = {
    "phone",
    "telephone",
    "tel",
    "mobile",
    "fax",
    "zip",
    "postcode",
    "code",
    "version",
    "ip",
    "isbn",
}
_CHINESE_CODE_ENDINGS = ("电话", "手机", "号", "码", "版本")
_QUANTITY_WORDS = {
    *("age", "aged", "amount", "cost", "count", "date", "day", "days", "duration", "height", "hours"),
    *("length", "level", "month", "months", "number", "percent", "price", "quantity", "rank", "rate"),
    *("rating", "score", "size", "total", "weight", "width", "year", "years"),
}
_CHINESE_QUANTITY_ENDINGS = ("数", "量", "龄", "价", "格", "额", "度", "率", "分", "年", "年份", "级")
_IRREGULAR = {"people": "person", "children": "child", "men": "man", "women": "woman", "movies": "movie"}


def singular(word: str) -> str:
    if word in _IRREGULAR or re.search("(ss|us|is|ics|series|species|news)$", word) or len(word) < 4:
        return _IRREGULAR.get(word, word)
    return (
        re.sub("(?<=[^aeiou])ies$", "y", word)
        if word.endswith("ies")
        else re.sub("(?:(?<=ss|ch|sh)e|(?<=x)e)?s$", "", word)
    )


def plain_noun(name: str) -> str:
    """ "player" for `Players 2024` or `tbl_players`; empty where the name does not say what a row is."""
    words = [word for word in relation_words(name) if not _ABOUT_THE_FILE.fullmatch(singular(word))]
    noun = _CHINESE_FILE_ENDING.sub("", join_words([*words[:-1], *map(singular, words[-1:])]))
    return noun if noun.count(" ") < 2 and noun.replace(" ", "").isalpha() else ""


def heading_words(heading: str) -> str:
    return join_words(relation_words(heading))


def is_key_heading(heading: str) -> bool:
    words = relation_words(heading)
    return bool(KEY_WORDS.intersection(words[-1:]) or _CHINESE_KEY.search(join_words(words)))


def subject_of(heading: str) -> str:
    """What a column's cells refer to: "room" for `room_id`, `RoomName` and `rooms`; empty for `id`."""
    words = relation_words(heading)
    if words and words[-1] in {*KEY_WORDS, "name", "title", "number"}:
        words.pop()
    subject = join_words([*words[:-1], *map(singular, words[-1:])])
    return "" if _ANY_THING.fullmatch(subject) else _CHINESE_NAME.sub("", _CHINESE_KEY.sub("", subject))


def is_named_for(table: str, columns: list[str]) -> bool:
    """Whether the table's name says no more than its columns do, as `student_courses`."""
    subjects = {word for column in columns for word in relation_words(subject_of(column))}
    return subjects.issuperset(map(singular, relation_words(plain_noun(table))))


def names_a_quantity(name: str) -> bool:
    words = relation_words(name)
    return bool(_QUANTITY_WORDS.intersection(words)) or join_words(words).endswith(_CHINESE_QUANTITY_ENDINGS)


def names_a_code(name: str) -> bool:
    words = relation_words(name)
    return bool(_CODE_WORDS.intersection(words)) or join_words(words).endswith(_CHINESE_CODE_ENDINGS)

"""MOOCCube (Yu et al. 2020) as its publisher ships it: entities/*.json and relations/*.json."""

import logging
from pathlib import Path

import polars as pl

from hoptrail.errors import HoptrailError
from hoptrail.formats.delimited import delimited_sheet
from hoptrail.formats.sheet import Origin, name_of
from hoptrail.formats.statements import Form, Statements
from hoptrail.formats.text import json_records, json_text, read_text

log = logging.getLogger(__name__)

# A file's name says what its two columns hold. Some facts read more naturally from the second to the first.
_RELATIONS = {
    "teacher-course": ("课程", "授课教师", "老师", True),
    "school-course": ("课程", "开课学校", "学校", True),
    "school-teacher": ("老师", "任职学校", "学校", True),
    "user-course": ("学生", "选修课程", "课程", False),
    "user-video": ("学生", "观看视频", "视频", False),
    "course-concept": ("课程", "包含概念", "概念", False),
    "course-video": ("课程", "包含视频", "视频", False),
    "video-concept": ("视频", "讲解概念", "概念", False),
    "concept-field": ("概念", "所属领域", "领域", False),
    "concept-paper": ("概念", "相关论文", "论文", False),
    "parent-son": ("概念", "上位概念", "概念", True),
    "prerequisite-dependency": ("概念", "先修概念", "概念", True),
}


def is_mooccube(folder: Path) -> bool:
    return (folder / "entities").is_dir() and (folder / "relations").is_dir()


def read_mooccube(folder: Path, into: Statements) -> None:
    ids = pl.concat(
        [pl.Series(dtype=pl.String), *(_read_pairs(path, into) for path in _files(folder / "relations"))]
    )
    used = set(ids.unique())
    for path in _files(folder / "entities"):
        for number, record in json_records(path, read_text(path)):
            fields = record if isinstance(record, dict) else {}
            if not (identifier := json_text(fields.get("id"))):
                raise HoptrailError.at(
                    path, number, 'expected an object with an "id", and a "name" or a "title".'
                )
            into.name(identifier, [json_text(fields.get("name")) or json_text(fields.get("title"))])
    # An id such as K_二叉树_计算机科学技术 or K_T_世界历史_历史学 spells its name.
    for identifier in sorted(used - set(into.labels)):
        if name := identifier.removeprefix("K_T").partition("_")[2].partition("_")[0]:
            into.fallback_names[identifier] = name


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.json*") if not path.name.startswith("."))


def _read_pairs(path: Path, into: Statements) -> pl.Series:
    """Returns the ids that it met."""
    name, sheet = name_of(path), delimited_sheet(path, read_text(path), "\t")
    if sheet.cells.is_empty():
        return pl.Series(dtype=pl.String)
    filled = pl.sum_horizontal(pl.exclude("row").is_not_null())
    if len(odd := sheet.cells.filter(filled != 2)) or sheet.width != 2:
        raise HoptrailError.at(
            path, odd["row"][0] if len(odd) else 1, "expected two ids with a tab between them."
        )
    if name not in _RELATIONS:
        log.warning(
            "%s is not one of MOOCCube's relations; give %s a Chinese name with --labels.", path, name
        )
    head_type, relation, tail_type, is_reversed = _RELATIONS.get(name, ("", name, "", False))
    facts = sheet.cells.select(
        "row", head=str(int(is_reversed)), relation=pl.lit(relation), tail=str(int(not is_reversed))
    )
    into.add(Origin(path), facts, Form.ID)
    into.add_types(facts["head"].unique(), head_type)
    into.add_types(facts["tail"].unique(), tail_type)
    into.descriptions.append(f"{path}: {len(facts):,} pairs, as {head_type} {relation} {tail_type}")
    return pl.concat([facts["head"].unique(), facts["tail"].unique()])

"""What requests hold, with their limits, and the responses that are not plain results."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from hoptrail.browsing.explorer import Overview
from hoptrail.choosing.limits import MAX_CHOICE_CHARACTERS, MAX_CHOICES, MAX_QUESTION_CHARACTERS
from hoptrail.folder import DEFAULT_MODEL
from hoptrail.linking.question import MAX_CHARACTERS
from hoptrail.results import Result
from hoptrail.snapshot import ENTITY_MODELS

MAX_QUESTIONS = 256
MAX_ANSWERS = 10_000
MAX_TEXT = 2000

Question = Annotated[str, Field(max_length=MAX_CHARACTERS, examples=["who wrote Frankenstein?"])]
Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]
ChoiceQuestion = Annotated[str, Field(max_length=MAX_QUESTION_CHARACTERS)]
Choices = Annotated[
    list[Annotated[str, Field(max_length=MAX_CHOICE_CHARACTERS)]], Field(min_length=2, max_length=MAX_CHOICES)
]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Asking(_Body):
    """Either `question` or `questions`."""

    model_config = ConfigDict(
        json_schema_extra={
            "oneOf": [
                {"required": [name], "properties": {name: {"type": kind}}}
                for name, kind in (("question", "string"), ("questions", "array"))
            ]
        }
    )

    question: Question | None = None
    questions: Annotated[list[Question], Field(max_length=MAX_QUESTIONS)] | None = None
    top: int = Field(10, ge=1, le=MAX_ANSWERS, description="The most answers to give for each question.")
    infer: bool = Field(False, description="Add likely answers that the graph does not state.")
    model: str = Field(
        DEFAULT_MODEL, max_length=50, json_schema_extra={"enum": [DEFAULT_MODEL, *ENTITY_MODELS[:-1]]}
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.question is None) == (self.questions is None):
            raise ValueError('give either "question" or "questions"')
        if self.questions and len(self.questions) * self.top > MAX_ANSWERS:
            raise ValueError(f'the number of questions times "top" may be {MAX_ANSWERS:,} at most')
        return self


class Choosing(_Body):
    question: ChoiceQuestion = Field(examples=["What is used to cut paper?"])
    choices: Choices = Field(examples=[["scissors", "spoon"]])


class Correction(_Body):
    question: Question
    reading: Text = Field(
        description="The result's `reading`, or that of one of its `alternatives`.",
        examples=["Frankenstein -written_by-> ?"],
    )


@dataclass(slots=True)
class Results:
    results: list[Result]


@dataclass(slots=True)
class Info:
    kb: Overview
    corrections: bool
    """Whether this server saves corrections."""


@dataclass(slots=True)
class Status:
    status: Literal["ok", "saved"]


@dataclass(slots=True)
class Problem:
    detail: str

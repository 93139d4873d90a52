"""What can be downloaded, from where, and whom to credit."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Remote:
    """One file, or one zip archive or Google Drive folder of which only `members` are taken."""

    url: str
    sha256: str | None = None
    members: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class DataSet:
    about: str
    megabytes: int
    """Roughly."""
    credit: str
    remotes: tuple[Remote, ...]
    next_command: str
    """{0}, {1} and so on stand for its files."""
    has_in_house_split: bool = False
    """Whether its last file lists some of the questions in its first."""


_CSQA = "https://s3.amazonaws.com/commensenseqa"  # spelled so by its publisher
_NUMBERBATCH = "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch"
_QA_GNN = "https://raw.githubusercontent.com/michiyasunaga/qagnn/29ca23652011cb5d8af627e009b8f48e82d0400e"
_SPLITS = ("train", "dev", "test")

DATA_SETS = {
    "conceptnet": DataSet(
        "ConceptNet 5.7: 34 million assertions, in many languages",
        498,
        "This work includes data from ConceptNet 5, which was compiled by the Commonsense Computing "
        "Initiative. ConceptNet 5 is freely available under the Creative Commons Attribution-ShareAlike "
        "license (CC BY SA 4.0) from https://conceptnet.io.",
        (
            Remote(
                "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz",
                "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e",
            ),
        ),
        "hoptrail build {0} -o conceptnet.kb --no-train",
    ),
    "numberbatch": DataSet(
        "ConceptNet Numberbatch 19.08: vectors of English terms",
        300,
        "This data contains semantic vectors from ConceptNet Numberbatch, by Luminoso Technologies, Inc. "
        "You may redistribute or modify the data under the terms of the CC-By-SA 4.0 license.",
        (Remote(f"{_NUMBERBATCH}/numberbatch-en-19.08.txt.gz"),),
        "hoptrail train conceptnet.kb QUESTIONS --model gatv2 --set vectors={0}",
    ),
    "commonsenseqa": DataSet(
        "CommonsenseQA: 12,102 questions with five choices, and the in-house split",
        5,
        "CommonsenseQA, by Talmor, Herzig, Lourie and Berant (2019). The in-house split is that of Lin "
        "et al. (2019), as QA-GNN (Yasunaga et al. 2021) publishes it.",
        (
            Remote(
                f"{_CSQA}/train_rand_split.jsonl",
                "58ffa3c8472410e24b8c43f423d89c8a003d8284698a6ed7874355dedd09a2fb",
            ),
            Remote(
                f"{_CSQA}/dev_rand_split.jsonl",
                "3210497fdaae614ac085d9eb873dd7f4d49b6f965a93adadc803e1229fd8a02a",
            ),
            Remote(
                f"{_CSQA}/test_rand_split_no_answers.jsonl",
                "b426896d71a9cd064cf01cfaf6e920817c51701ef66028883ac1af2e73ad5f29",
            ),
            Remote(
                f"{_QA_GNN}/data/csqa/inhouse_split_qids.txt",
                "bc24a08c60927c72510e2f046929178b6baf9f9b26b3ac103b63bcff8f4d1d6b",
            ),
        ),
        "hoptrail train conceptnet.kb {0} --dev {1}",
        has_in_house_split=True,
    ),
    "openbookqa": DataSet(
        "OpenBookQA: 5,957 questions with four choices, and the book's 1,326 sentences",
        1,
        "OpenBookQA, by Mihaylov, Clark, Khot and Sabharwal (2018), Allen Institute for AI.",
        (
            Remote(
                "https://s3-us-west-2.amazonaws.com/ai2-website/data/OpenBookQA-V1-Sep2018.zip",
                "82368cf05df2e3b309c17d162e10b888b4d768fad6e171e0a041954c8553be46",
                tuple(
                    f"OpenBookQA-V1-Sep2018/Data/Main/{name}"
                    for name in ("openbook.txt", *(f"{split}.jsonl" for split in _SPLITS))
                ),
            ),
        ),
        "hoptrail build FACTS -o science.kb --sentences {0} --no-train",
    ),
    "metaqa": DataSet(
        "MetaQA: a graph of films, and 400,000 questions of one to three hops",
        70,
        "MetaQA, by Zhang, Dai, Kozareva, Smola and Song (2018), CC BY 3.0.",
        (
            Remote(
                "https://drive.google.com/drive/folders/0B-36Uca2AvwhTWVFSUZqRXVtbUE"
                "?resourcekey=0-kdv6ho5KcpEXdI2aUdLn_g",
                members=(
                    "kb.txt",
                    *(f"{hops}-hop/vanilla/qa_{split}.txt" for hops in "123" for split in _SPLITS),
                ),
            ),
        ),
        "hoptrail build {0} -o metaqa.kb",
    ),
}

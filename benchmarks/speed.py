"""Speed, each figure beside its yardstick from the same run: python benchmarks/speed.py [PART...]

Run it on an idle machine. No question is asked twice in one process.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import accuracy
import data

import hoptrail

HOPTRAIL = [sys.executable, "-m", "hoptrail"]


def seconds(*command: object) -> float:
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def latency(work: Callable[[str], object], questions: Iterable[str]) -> tuple[float, float]:
    """Median and 99th percentile in milliseconds, after 50 questions of warming up."""
    times = []
    for question in questions:
        began = time.perf_counter()
        work(question)
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times[50:]), statistics.quantiles(times[50:], n=100)[-1]


def metaqa() -> tuple[hoptrail.KnowledgeBase, list[str]]:
    kb, examples = accuracy.metaqa_trained(data.unbracketed)
    return kb, [example.question for example in data.sample(examples, len(examples))]


def warm() -> None:
    import torch
    import transformers

    mooccube, examples = accuracy.with_examples("mooccube")
    for kb, questions in (metaqa(), (mooccube, [example.question for example in examples])):
        questions = list(dict.fromkeys(questions))[:1050]
        name = kb.info()["models"]["paths"]["encoder"]
        tokenizer, model = (
            transformers.AutoTokenizer.from_pretrained(name),
            transformers.AutoModel.from_pretrained(name),
        )
        tokens = {question: tokenizer(question, return_tensors="pt") for question in questions}
        median, slowest = latency(kb.ask, questions)
        with torch.inference_mode():
            stock, _ = latency(
                lambda question, model=model, tokens=tokens: model(**tokens[question]), questions
            )
        print(f"warm ask, {kb.path.name}: {median:.2f} ms, p99 {slowest:.2f} ms; stock torch {stock:.2f} ms")


def batch() -> None:
    kb, questions = metaqa()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "q.txt").write_text("\n".join(questions), "utf-8")
        took = seconds(*HOPTRAIL, "ask", kb.path, "--file", Path(folder, "q.txt"), "--json")
    print(f"ask --file, start-up included: {len(questions) / took:.0f} questions a second")
    began = time.perf_counter()
    kb.ask_many(questions[:10_000])
    print(f"kb.ask_many: {10_000 / (time.perf_counter() - began):.0f} questions a second")


def cold() -> None:
    kb, questions = metaqa()
    ours = statistics.median(seconds(*HOPTRAIL, "ask", kb.path, question) for question in questions[:15])
    imports = statistics.median(seconds(sys.executable, "-c", "import torch, transformers") for _ in range(5))
    print(f"cold ask: {ours:.2f} s; importing torch and transformers {imports:.2f} s")


def learning() -> None:
    accuracy.untrained("metaqa")  # so that the encoder is in the cache
    examples = data.unbracketed(data.sample(data.metaqa("dev"), 3000))
    with tempfile.TemporaryDirectory() as folder:
        kb, file = Path(folder, "kb"), Path(folder, "q.jsonl")
        file.write_text(
            "\n".join(json.dumps({"question": each.question, "answers": each.answers}) for each in examples)
        )
        print(f"build: {seconds(*HOPTRAIL, 'build', *data.graph_files('metaqa')[0], '-o', kb):.0f} s")
        print(f"train on 3,000: {seconds(*HOPTRAIL, 'train', kb, file):.0f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cold, batch, learning, warm)}
    for name in sys.argv[1:] or parts:
        parts[name]()

import subprocess
import sys

_SCRIPT = """
import sys
import hoptrail
from hoptrail import jit

def compiled():
    kernels = [pair for module in list(jit._kernels) for pair in jit._compiled(module).items()]
    return {(name, str(form)) for name, each in kernels for form in getattr(each, "signatures", ())}

kb = hoptrail.open(sys.argv[1])
kb.warm_up()
before = compiled()
assert any(result.answers for result in kb.ask_many(sys.argv[2:], infer=True))
print(sorted({name for name, _ in compiled() - before}), bool(before))
"""
QUESTIONS = [
    "who does Dev Patel report to?",
    "what is the age of the manager of Hana Mori?",
    "who is the oldest person in Heron?",
    "who is older than 31?",
    "how many people work in Heron or Kestrel?",
    "how are Hana Mori and Oslo related?",
    "tell me about Gus Fereira",
    "who does Hannah Morri report to?",
]


def test_no_question_compiles_a_kernel_after_warming_up(staff):
    """In a process of its own, since this one has long compiled them all."""
    command = [sys.executable, "-c", _SCRIPT, staff.path, *QUESTIONS]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[] True\n"

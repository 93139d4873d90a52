import os
import subprocess
import sys

import hoptrail
from hoptrail.training.encoders import FULL_DEPTH, prepare_encoder

SCRIPT = """
import hashlib, pathlib, sys, hoptrail
from hoptrail.jit import interpreting
from hoptrail.runtime.encoder import Encoder
from hoptrail.synthesis.generator import Generator
from hoptrail.synthesis.lexicon import Lexicon
lexicon = Lexicon(Encoder(pathlib.Path(sys.argv[2]), sys.argv[3]))
with interpreting():
    lessons = Generator(hoptrail.open(sys.argv[1]).names, lexicon, 0, 0).lessons(1500)
print(len(lessons), hashlib.sha256(repr(lessons).encode()).hexdigest())
"""


def test_practice_is_the_same_in_every_process(staff_file, tiny_encoder, tmp_path):
    """Otherwise `train` could not reuse what was learned from it."""
    kb = hoptrail.build(staff_file, tmp_path / "kb", train=False)
    command = [sys.executable, "-c", SCRIPT, kb.path, prepare_encoder(tiny_encoder, 2), FULL_DEPTH]
    one, other = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert one == other
    assert one.startswith(b"1500 ")

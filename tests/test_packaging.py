import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_holds_the_demo_and_the_type_marker(tmp_path):
    root = Path(__file__).parents[1]
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, root]
    subprocess.run(command, check=True, capture_output=True)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert {"hoptrail/demo/facts.tsv", "hoptrail/py.typed"} <= set(names)

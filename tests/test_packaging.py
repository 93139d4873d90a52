import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_holds_the_files_that_are_not_python(tmp_path):
    root = Path(__file__).parents[1]
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, root]
    subprocess.run(command, check=True, capture_output=True)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    files = ("demo/facts.tsv", "py.typed", "synthesis/english.toml", "server/page/vendor/cytoscape.js")
    assert {f"hoptrail/{file}" for file in files} <= set(names)

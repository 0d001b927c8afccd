import json
import subprocess
import sys


def test_the_self_check_fits_and_exports_in_the_window(tmp_path):
    command = [sys.executable, "-m", "leafbook_app", "--self-check", tmp_path / "check"]
    subprocess.run(command, check=True, timeout=600)
    result = json.loads((tmp_path / "check" / "result.json").read_text("utf-8"))
    assert result["failure"] is None
    assert {"linear", "tree", "report"} <= result["ended"].keys()

"""The suite itself must not pass with the published answers left out."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

READS = "def test_it(public_data): assert (public_data / 'answers').read_text() == '42'"
SKIPS = "import pytest\ndef test_it(public_data): pytest.skip()"
SKIPS_ALL = "import pytest\npytest.skip(allow_module_level=True)"


@pytest.mark.parametrize(
    ("published", "beside", "status"),
    [(READS, None, 0), (READS, "data", 0), (READS, "other", 1), (SKIPS, "data", 1), (SKIPS_ALL, "data", 1)],
    ids=["no data", "all there", "data moved", "test skipped", "file skipped"],
)
def test_it_fails_if_the_public_data_are_there_but_unused(published, beside, status, tmp_path, monkeypatch):
    tests = tmp_path / "checkout" / "tests"
    (tests / "learning").mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "conftest.py", tests)
    (tests / "learning" / "test_published.py").write_text(published)
    (tests / "test_other.py").write_text("def test_it(): assert True")
    (tests.parent / "pytest.ini").touch()
    if beside:
        (tmp_path / "shared" / beside).mkdir(parents=True)
        (tmp_path / "shared" / beside / "answers").write_text("42")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--require-published"], cwd=tests.parent, capture_output=True
    )
    assert done.returncode == status, done.stdout

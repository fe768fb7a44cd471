"""The manual says what the program does."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module

from srm_gui import limits
from srm_gui.assets import DOCS
from srm_gui.cli import main
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import Settings
from tests.samples import EVERY_FAMILY


def page(name):
    return (DOCS / name).read_text("utf-8")


def test_every_link_leads_somewhere_and_every_page_is_listed():
    for file in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        for link in re.findall(r"\]\(([^)#]+)[^)]*\)", file.read_text("utf-8")):
            assert (file.parent / link).exists(), (file.name, link)
    assert all(file.name in page("index.md") for file in DOCS.glob("*.md") if file.name != "index.md")


def test_the_examples_run(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(DOCS.parent / "resources", tmp_path / "resources")
    for line in re.findall(r"^srm (.*)", page("scripting.md"), re.M):
        assert main(shlex.split(line)) == 0, line
    (tmp_path / "example.py").write_text(re.search(r"```python(.*?)```", page("scripting.md"), re.S)[1], "utf-8")
    assert subprocess.run([sys.executable, "example.py"], capture_output=True, env=os.environ).stderr == b""


def test_every_setting_family_and_limit_is_there():
    assert all(f"`{name}`" in page("scripting.md") for name in options(Settings))
    assert all(f"`{name}`" in page("models.md") for name in EVERY_FAMILY)
    assert all(
        f"{own.most:,}" in page("limits.md") for own in vars(limits).values() if isinstance(own, limits.Limit)
    )


def test_the_method_names_real_functions():
    named = re.findall(r"`(bounds|capacity|densities|minimum|planner)\.(\w+)`", page("method.md"))
    assert len(named) > 15
    assert all(hasattr(import_module(f"srm_gui.theory.{module}"), name) for module, name in named)

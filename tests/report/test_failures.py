"""When something goes wrong, the command line loses nothing, and says so in one line."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest

from srm_gui import InputError, processes, work
from srm_gui.errors import Cancelled
from srm_gui.files import projects, writing
from srm_gui.study import comparison
from srm_gui.study.analyse import analyse
from tests.report.test_command_line import srm as srm

MODEL = "data.csv --target p<n --family polynomial --sizes 1:2 --folds 3"


@pytest.fixture
def two_families(monkeypatch):
    def compare(source, settings, progress):
        return [analyse(source, replace(settings, family=name, sizes=None)) for name in ("ridge", "pcr")], []

    monkeypatch.setattr(comparison, "compare", compare)


def test_a_comparison_saved_over_its_project_keeps_the_earlier_runs(srm, two_families):
    srm(f"compare {MODEL} --save work.srm")
    for _ in range(2):  # the same runs again take their own places
        srm("compare work.srm --target 'θ & φ' --save work.srm")
        targets = [run.fit.settings.target for run in projects.load(Path("work.srm")).runs]
        assert targets == ["p<n", "p<n", "θ & φ", "θ & φ"]


def test_edits_that_were_not_run_outlast_a_command(srm):
    srm(f"analyze {MODEL} --save work.srm")
    project = projects.load(path := Path("work.srm"))
    projects.save(replace(project, settings=replace(project.settings, folds=7)), path)
    srm("experiment work.srm --repetitions 1 --save work.srm")
    project = projects.load(path)
    assert (project.settings.folds, project.result.fit.folds, len(project.outcomes)) == (7, 3, 1)


def test_a_project_saved_by_another_program_meanwhile_is_not_replaced(srm, monkeypatch):
    srm(f"analyze {MODEL} --save work.srm")
    project = projects.load(path := Path("work.srm"))

    def meanwhile(*_):
        projects.save(project.keeping([project.result]), path)
        return [project.result], []

    monkeypatch.setattr(comparison, "compare", meanwhile)
    assert "another program" in srm("compare work.srm --save work.srm", 2)


@pytest.mark.parametrize("how", ["moved", "moved and edited", "copied and edited", "renamed"])
def test_the_table_is_never_overwritten_wherever_it_has_gone(srm, tmp_path, how):
    srm(f"analyze {MODEL} --save work.srm")
    (tmp_path / "new").mkdir()
    table = tmp_path / "new" / ("other.csv" if how == "renamed" else "data.csv")
    shutil.copy("work.srm", "new")
    (shutil.copy if "copied" in how else shutil.move)("data.csv", table)
    if "edited" in how:
        table.write_bytes(table.read_bytes() + b"1,2,north,2025-01-01,3\n")
    before = table.read_bytes()
    assert "never overwritten" in srm(f"analyze new/work.srm --tables new/{table.name}", 2)
    assert table.read_bytes() == before


def test_an_export_of_the_tables_name_may_be_written_again_elsewhere(srm, tmp_path):
    (tmp_path / "out").mkdir()
    for _ in range(2):
        srm(f"analyze {MODEL} --tables out/data.csv")
    assert "C_k" in (tmp_path / "out" / "data.csv").read_text("utf-8")


def test_drafts_of_killed_writes_are_removed_and_living_ones_are_not(tmp_path):
    for name in (".work.srm.0a1b2c3d.part", f".old.pdf.0a1b2c3d{writing.DRAFT}", ".download.part"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with writing.replacing(tmp_path / "work.srm") as file:
        writing.write(tmp_path / "work.srm", b"first")
        file.write(b"second")
    assert sorted(file.name for file in tmp_path.iterdir()) == [".download.part", "work.srm"]
    assert (tmp_path / "work.srm").read_bytes() == b"second"


@pytest.mark.skipif(not os.path.exists("/dev/full") or sys.platform != "linux", reason="it needs a full device")
def test_output_to_a_full_disk_gives_one_message():
    code = "import sys; from srm_gui.cli import main; sys.exit(main())"
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-c", code, "plan"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "srm: The output could not be written: No space left on device.\n",
    )


@pytest.mark.skipif(sys.platform == "win32", reason="a program cannot be sent Ctrl+C there")
def test_ctrl_c_ends_the_program_within_a_call_that_never_looks_up():
    code = (
        "import hashlib, signal, sys; from srm_gui.cli import commands, main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def plan(*_): print(flush=True); hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)\n"
        "commands.plan = plan; sys.exit(main())"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, "plan"], **pipes) as program:
        try:
            assert program.stdout.readline()
            time.sleep(0.2)
            program.send_signal(signal.SIGINT)
            assert (program.wait(20), program.stderr.read()) == (130, b"")
        finally:
            program.kill()


def test_a_killed_worker_gives_a_message_and_the_next_call_works():
    with pytest.raises(InputError, match="worker process ended"):
        processes.call("test", os._exit, 9)
    assert processes.call("test", abs, -2) == 2


def test_a_cancel_ends_the_workers():
    worker = processes.call("test", os.getpid)

    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        list(processes.call_each("test", time.sleep, [[600]], 1, cancel))
    deadline = time.monotonic() + 20
    while worker in (child.pid for child in multiprocessing.active_children()):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_an_interrupt_stops_the_other_threads(monkeypatch):
    monkeypatch.setattr(work, "cores", lambda: 2)
    begun, stopped = threading.Event(), threading.Event()

    def task(endless):
        if not endless:
            return begun.wait(20)
        begun.set()
        try:
            for _ in range(3000):
                time.sleep(0.01)
                work.check_cancelled()
        except Cancelled:
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        for _ in work.parallel_map(task, [False, True]):
            raise KeyboardInterrupt
    assert stopped.wait(20)

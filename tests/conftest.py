import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

if sys.platform != "win32":  # where the offscreen platform has no fonts
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("seeded")


SHARED = Path(__file__).resolve().parents[2] / "shared"
PUBLISHED = "tests/learning/test_published.py"


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which is kept beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return SHARED / "data"


def pytest_addoption(parser):
    text = "Fail if the public data are beside the checkout, and yet their published answers were not tested."
    parser.addoption("--require-published", action="store_true", help=text)


def pytest_collection_modifyitems(items):
    """The longest test starts first, or one worker would be left with it at the end."""
    items.sort(key=lambda item: item.name != "test_random_actions")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and "public_data" in item.fixturenames and SHARED.is_dir():
        report.outcome, report.longrepr = "failed", "It was skipped, although the public data are there."
    return report


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.option.require_published and SHARED.is_dir() and not hasattr(session.config, "workerinput"):
        ran = (report for outcome in ("passed", "failed") for report in reporter.stats.get(outcome, ()))
        if not any(report.nodeid.startswith(PUBLISHED) for report in ran):
            reporter.write_line(f"\n{PUBLISHED} did not run, although the public data are there.", red=True)
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

import os
import shutil

import pytest

from app.operations.collector import collect_seldom
from app.operations.telemetry import silence_libraries

silence_libraries()
collect_seldom()
pytest_plugins = ["tests.real_model"]
for name in [name for name in os.environ if name.startswith("EXHIBIT_")]:
    if not name.startswith("EXHIBIT_TEST_"):
        del os.environ[name]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _unskipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _unskipped((yield))


def _unskipped(report):
    """CI installs every extra and server, so a skip there is a test that silently stopped."""
    if report.skipped and os.environ.get("EXHIBIT_TEST_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def _no_real_home(tmp_path, monkeypatch):
    monkeypatch.setenv("EXHIBIT_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def sample_pdf(tmp_path_factory):
    from app.sample.report import NAME, write_sample

    path = tmp_path_factory.mktemp("sample") / NAME
    write_sample(path)
    return path


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory, sample_pdf):
    """A data folder with the sample report in it. Copy it; do not open it."""
    from tests.running import run_exhibit

    home = tmp_path_factory.mktemp("sample-home")
    run_exhibit(home, "add", sample_pdf)
    return home


@pytest.fixture
def home(tmp_path, sample_home):
    """This test's own copy of the sample's data folder."""
    return shutil.copytree(sample_home, tmp_path / "home")

import os

import pytest
from filelock import FileLock

from app.operations.collector import collect_seldom
from app.operations.telemetry import silence_libraries

silence_libraries()
collect_seldom()
# Tests run side by side, and the idle threads of these libraries spin.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
pytest_plugins = ["tests.real_model"]
for name in [name for name in os.environ if name.startswith("EXHIBIT_")]:
    if not name.startswith("EXHIBIT_TEST_"):
        del os.environ[name]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for servers and time-outs."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_modifyitems(items):
    """Files with short tests go last, so that the processes finish together."""
    short = ("tests/evaluation", "tests/facts", "tests/ingest", "tests/language")
    items.sort(key=lambda item: item.nodeid.startswith(short))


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

    own = tmp_path_factory.getbasetemp()
    home = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "sample-home"
    with FileLock(home.with_suffix(".lock")):  # the first process to ask makes it for all
        if not home.exists():
            run_exhibit(own / "unfinished", "add", sample_pdf, workers=2)
            (own / "unfinished").rename(home)
    return home


@pytest.fixture
def home(tmp_path, sample_home):
    """This test's own copy of the sample's data folder."""
    from tests.running import copy_home

    return copy_home(sample_home, tmp_path / "home")

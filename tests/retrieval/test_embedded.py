"""What only the embedded engine has to do: change hands, and optimise while in use."""

import os
import signal
import struct
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from retrieval.index import channel, edge
from retrieval.index.edge import EdgeEngine
from retrieval.index.engine import DENSE, PASSAGE_BM25, Probe
from retrieval.index.shared import SharedEngine
from store import locks
from store.errors import Damaged, Unavailable
from tests.retrieval.test_engines import found, point
from tests.running import suspend, until

OWNER = """
import sys, pathlib
from retrieval.index.shared import SharedEngine
engine = SharedEngine(pathlib.Path(sys.argv[1]))
engine.create("v", 2)
print(flush=True)
input()
"""


def test_a_guest_takes_over_when_the_owner_is_killed(tmp_path):
    command = [sys.executable, "-c", OWNER, tmp_path / "index"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        owner.stdout.readline()
        guest = SharedEngine(tmp_path / "index")
        guest.upsert("v", [point(1)])
        guest.delete("v", "a", keep=[1])
        owner.kill()
    assert found(guest, "v") == [1]
    guest.close()


def test_a_suspended_owner_is_named_and_can_be_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "SILENCE_SECONDS", 1.5)
    monkeypatch.setattr(channel, "STALLED_SECONDS", 1)
    command = [sys.executable, "-c", OWNER, tmp_path / "index"]
    (long := tmp_path / ("t" * 120)).mkdir()
    in_a_long_folder = {**os.environ, "TMPDIR": str(long)}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=in_a_long_folder
    ) as owner:
        try:
            owner.stdout.readline()
            connected, newcomer = (SharedEngine(tmp_path / "index") for _ in range(2))
            assert connected.names() == ["v"]
            for guest in (connected, newcomer):
                suspend(owner)
                with pytest.raises(Unavailable, match=f"process {owner.pid} holds the index"):
                    guest.names()
                owner.send_signal(signal.SIGCONT)
                assert guest.names() == ["v"]
        finally:
            owner.kill()


def test_guests_are_answered_where_there_are_no_abstract_sockets(tmp_path, monkeypatch):
    monkeypatch.setattr(channel, "HAS_ABSTRACT_SOCKETS", False)
    owner, guest = (SharedEngine(tmp_path / "index") for _ in range(2))
    owner.create("v", 2)
    assert guest.names() == ["v"]
    guest.close()
    owner.close()


@pytest.mark.parametrize("name", ["index.lock", "index.address"])
def test_a_file_that_cannot_be_written_is_an_error_and_no_wait(tmp_path, name):
    (tmp_path / name).mkdir()
    engine = SharedEngine(tmp_path / "index")
    with pytest.raises(Unavailable, match="Is a directory"):
        engine.names()
    (tmp_path / name).rmdir()
    assert engine.names() == []
    engine.close()


def holds(folder, term):
    files = (file for file in folder.rglob("*") if file.is_file())
    spellings = struct.pack("<I", term), struct.pack(">I", term), str(term).encode()
    return any(each in content for content in map(Path.read_bytes, files) for each in spellings)


def test_erasing_leaves_no_word_of_a_deleted_document_and_changes_no_other(tmp_path, monkeypatch):
    first, second, kept = 3_141_592_653, 2_718_281_828, 1_618_033_988
    engine = EdgeEngine(tmp_path)
    engine.create("v", 2)
    engine.upsert("v", [point(n, dense=(n / 200, 0.5), terms=(kept, n)) for n in range(200)])
    probes = [Probe(DENSE, [1.0, 0.0], 5, fields=["n"]), Probe(PASSAGE_BM25, {7: 1.0}, 5)]
    before = engine.search("v", probes)
    engine.upsert("v", [point(500, "first", terms=[first]), point(501, "second", terms=[second])])
    engine.delete("v", "first")
    assert holds(tmp_path, first)

    swap = engine._swap_in
    with monkeypatch.context() as patch:
        patch.setattr(engine, "_swap_in", lambda *it: engine.delete("v", "second") or swap(*it))
        engine.erase_deleted("v", 2)
    assert not holds(tmp_path, first) and engine.counts("v") == {"a": 200}
    engine.erase_deleted("v", 2)
    assert not holds(tmp_path, second) and holds(tmp_path, kept)
    assert engine.search("v", probes) == before
    engine.close()


def test_a_kill_in_the_middle_of_a_swap_loses_nothing(tmp_path):
    engine = EdgeEngine(tmp_path)
    engine.create("v", 2)
    engine.upsert("v", [point(1)])
    engine.close()
    (tmp_path / "v").rename(tmp_path / "v.old")
    engine = EdgeEngine(tmp_path)
    assert found(engine, "v") == [1]
    engine.close()


def test_writes_during_optimising_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(edge, "OPTIMISE_AFTER", 100)
    engine = EdgeEngine(tmp_path)
    engine.create("v", 2)
    engine.upsert("v", [point(n, "old" if n else "gone") for n in range(200)])
    assert engine.needs_optimising("v")
    swap, may_swap = engine._swap_in, threading.Event()
    monkeypatch.setattr(engine, "_swap_in", lambda *given: may_swap.wait() and swap(*given))
    optimising = threading.Thread(target=engine.optimise, args=["v"])
    optimising.start()
    until(lambda: engine._optimisers)
    engine.upsert("v", [point(500, "new")])
    engine.delete("v", "gone")
    may_swap.set()
    optimising.join()
    assert engine.counts("v") == {"old": 199, "new": 1}
    assert not engine.needs_optimising("v")
    assert engine.names() == [path.name for path in tmp_path.iterdir()] == ["v"]
    engine.close()


def test_a_damaged_shard_is_told_apart_from_an_empty_one(tmp_path):
    engine = EdgeEngine(tmp_path)
    engine.create("v", 2)
    for file in tmp_path.rglob("*.json"):
        file.write_text("{ torn")
    with pytest.raises(Damaged, match="damaged"):
        found(engine, "v")

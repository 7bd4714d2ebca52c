"""Damaged copies of our own PDFs go to a server, which must refuse or finish each, and stay up.

python -m benchmarks damaged_pdfs [--count 1000] [--keep FOLDER]
"""

import argparse
import random
import re
import sys
import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pymupdf

from benchmarks.serving import SHAPES, sample_server, small_pdf
from tests.running import ended, upload

AT_ONCE = 4
SAVINGS: list[dict[str, Any]] = [
    {"expand": 255},
    {"expand": 255, "clean": True},
    {"deflate": True},
    {"deflate": True, "use_objstms": 1},
    {"encryption": pymupdf.PDF_ENCRYPT_AES_128, "owner_pw": "owner"},
]
EXTREMES = [b"0", b"-1", b"-99999", b"32767", b"2147483648", b"9" * 30, b".0000001"]
NAMES = [b"/Pages", b"/Page", b"/Kids", b"/Parent", b"/Length", b"/JBIG2Decode", b"/Rotate"]

Damage = Callable[[bytes, random.Random], bytes]


def _swapping(pattern: bytes, replacement: Callable[[random.Random], bytes]) -> Damage:
    def damage(content: bytes, chance: random.Random) -> bytes:
        for _ in range(chance.randint(1, 6)):
            if found := list(re.finditer(pattern, content)):
                start, end = chance.choice(found).span()
                content = content[:start] + replacement(chance) + content[end:]
        return content

    return damage


def _splicing(filling: Callable[[bytes, random.Random], bytes]) -> Damage:
    def damage(content: bytes, chance: random.Random) -> bytes:
        start = chance.randrange(len(content))
        end = start + chance.randint(1, len(content) // 4)
        return content[:start] + filling(content[start:end], chance) + content[end:]

    return damage


DAMAGES: dict[str, Damage] = {
    "truncated": lambda content, chance: content[: chance.randrange(len(content))],
    "bytes changed": _swapping(rb"(?s).", lambda chance: chance.randbytes(1)),
    "extreme numbers": _swapping(rb"\b\d+\b", lambda chance: chance.choice(EXTREMES)),
    "wrong references": _swapping(rb"\d+ 0 R", lambda chance: b"%d 0 R" % chance.randint(0, 9)),
    "wrong names": _swapping(rb"/[A-Z]\w+", lambda chance: chance.choice(NAMES)),
    "deep nesting": _swapping(rb"\[|<<", lambda chance: chance.choice([b"[", b"<</A"]) * 2000),
    "block cut out": _splicing(lambda block, chance: b""),
    "block zeroed": _splicing(lambda block, chance: bytes(len(block))),
    "block of noise": _splicing(lambda block, chance: chance.randbytes(len(block))),
    "block repeated": _splicing(lambda block, chance: block * chance.randint(2, 20)),
}


@dataclass(frozen=True)
class Copy:
    name: str
    content: bytes


def damaged_copy(seed: int) -> Copy:
    chance = random.Random(seed)
    sound = small_pdf(chance, chance.choice(SHAPES), **chance.choice(SAVINGS))
    kind, content = "", sound
    while content == sound:
        kind = chance.choice(list(DAMAGES))
        content = DAMAGES[kind](sound, chance)
    return Copy(f"{seed} {kind}.pdf", content)


class Trial:
    def __init__(self, client: Any, keep: Path | None) -> None:
        self.outcomes: Counter[str] = Counter()
        self.slowest_probe = 0.0
        self._client = client
        self._keep = keep
        self._under_way: deque[tuple[Copy, str]] = deque()

    def send(self, copy: Copy) -> None:
        reply = self._client.post("/v1/documents", files={"file": (copy.name, copy.content)})
        if reply.is_success:
            self._under_way.append((copy, f"/v1/documents/{reply.json()['id']}"))
        elif reply.is_client_error:
            self._note(copy, "refused", reply.json()["detail"])
        else:
            self._note(copy, f"FAULT: {reply.status_code}", reply.text)
        self.slowest_probe = max(
            self.slowest_probe, self._client.get("/healthz").elapsed.total_seconds()
        )
        self.finish(leaving=AT_ONCE - 1)

    def finish(self, leaving: int = 0) -> None:
        """A document that never ends stops the run, as a hang."""
        while len(self._under_way) > leaving:
            copy, path = self._under_way.popleft()
            document = ended(self._client, path)
            self._note(copy, document["status"], document["error"] or "")
            if all(other != path for _, other in self._under_way):
                self._client.delete(path).raise_for_status()

    def _note(self, copy: Copy, outcome: str, why: str) -> None:
        if "Internal error" in why:
            outcome = "FAULT: internal error"
        elif re.search("crashed|ran out of time|parser failed", why):
            outcome += ", after a fault in a worker"
        self.outcomes[outcome] += 1
        if "fault" in outcome.lower():
            print(f"{copy.name}: {outcome}: {why}", flush=True)
            if self._keep:
                self._keep.mkdir(exist_ok=True)
                (self._keep / copy.name).write_bytes(copy.content)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a folder for the files that cause a fault")
    options = parser.parse_args()
    with sample_server() as (client, _, _):
        trial, start = Trial(client, options.keep), time.monotonic()
        for seed in range(options.count):
            trial.send(damaged_copy(seed))
            if seed % 100 == 99:
                print(f"{seed + 1}: {dict(trial.outcomes)}", file=sys.stderr, flush=True)
        trial.finish()
        after = upload(client, small_pdf(random.Random(-1)))["status"]
    for outcome, count in sorted(trial.outcomes.items()):
        print(f"{count:>6}  {outcome}")
    print(f"{time.monotonic() - start:.0f} s; slowest /healthz {trial.slowest_probe:.2f} s")
    print(f"a sound PDF afterwards: {after}")
    return 0 if after == "ready" and not any("FAULT" in each for each in trial.outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())

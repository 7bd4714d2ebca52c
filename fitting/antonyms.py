"""Writes language/antonyms.txt: `python -m fitting.antonyms FOLDER`, with WordNet 3.0's data."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from language.opposites import differ_by_a_prefix

TARGET = Path(__file__).parents[1] / "language" / "antonyms.txt"
PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
# To a meaning of the same part of speech: its offset, then the places of the two words in hex.
_AN_ANTONYM = re.compile(r" ! (\d{8}) \w (\w\w)(\w\w)")


def antonyms_in(lines: list[str]) -> Iterator[list[str]]:
    meanings = {line[:8]: line.partition("|")[0] for line in lines if line[0].isdigit()}

    def word(offset: str, place: str) -> str:
        return meanings[offset].split()[2 + 2 * int(place, 16)].partition("(")[0].lower()

    for offset, fields in meanings.items():
        for other, here, there in _AN_ANTONYM.findall(fields):
            yield sorted([word(offset, here), word(other, there)])


def main(folder: Path) -> None:
    files = [(folder / f"data.{part}").read_text("ascii").splitlines() for part in PARTS_OF_SPEECH]
    licence = [
        f"#{line.lstrip().lstrip('0123456789')}".strip() for line in files[0] if line[0] == " "
    ]
    pairs = {
        f"{one}/{other}"
        for lines in files
        for one, other in antonyms_in(lines)
        if (one + other).isalpha() and not differ_by_a_prefix(one, other)
    }
    heading = "# WordNet 3.0's antonyms, chosen by fitting/antonyms.py. Its licence follows.\n#"
    TARGET.write_text("\n".join([heading, *licence, *sorted(pairs), ""]), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The same questions, put to many documents."""

from os import PathLike
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from exhibit.connection import Connection, ExhibitError, wait_until
from exhibit.records import Cell, Records

RUN_SECONDS = 6 * 3600
NESTED = ("finding", "changed_from", "accepted", "correction", "candidates", "history")


class Questionnaire:
    def __init__(self, connection: Connection, questionnaire_id: str) -> None:
        self._connection = connection
        self.id = questionnaire_id
        self.url = f"{connection.url}/questionnaires/{self.id}"  # where people review it
        self._path = f"/v1/questionnaires/{quote(self.id, safe='')}"

    def __repr__(self) -> str:
        return f"<Questionnaire {self.url}>"

    def wait(self, timeout: float = RUN_SECONDS) -> Self:
        wait_until(
            lambda: self._run()["status"] not in ("queued", "processing"), timeout, "The run"
        )
        if (run := self._run())["status"] != "ready":
            raise ExhibitError(run["error"] or f"The run is {run['status']}.")
        return self

    def run_again(self, timeout: float = RUN_SECONDS) -> Self:
        """Reviews are kept."""
        self._connection.send("POST", f"{self._path}/run")
        return self.wait(timeout)

    def cells(self) -> Records[Cell]:
        """Those that are filled, by document and then by question."""
        found: dict[tuple[str, int], Any] = {}
        since = 0
        while items := self._get("/cells", since=since)["items"]:
            found |= {(each["document_id"], each["question"]): each for each in items}
            since = items[-1]["revision"]
        grid, cells = self._get(), Records[Cell]()
        for document in grid["documents"]:
            for number, question in enumerate(grid["questions"], 1):
                if cell := found.get((document["id"], number)):
                    named = {"document": document["name"], "question_text": question["text"]}
                    plain = {k: v for k, v in cell.items() if k not in NESTED}
                    cells.append(Cell.read(self._connection, plain | named))
        return cells

    def accept(self, cell: Cell) -> None:
        self._review(cell, review="accepted")

    def correct(
        self,
        cell: Cell,
        value: float | None = None,
        unit: str = "",
        *,
        answer: str = "",
        page: int | None = None,
        note: str = "",
    ) -> None:
        given = {"value": value, "unit": unit, "answer": answer, "page": page, "note": note}
        self._review(cell, review="corrected", **given)

    def export(self, file: str | PathLike[str], overwrite: bool = False) -> None:
        """To an .xlsx or a .csv."""
        form = {"format": Path(file).suffix.lower().lstrip(".")}
        content = self._connection.send("GET", f"{self._path}/export", params=form).content
        with open(file, "wb" if overwrite else "xb") as stream:
            stream.write(content)

    def _get(self, below: str = "", **parameters: int) -> Any:
        return self._connection.json("GET", self._path + below, params=parameters)

    def _run(self) -> Any:
        return self._get()["run"]

    def _review(self, cell: Cell, **body: object) -> None:
        path = f"{self._path}/cells/{cell.document_id}/{cell.question}"
        self._connection.send("PUT", path, json=body)

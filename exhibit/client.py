"""Adding documents, searching, asking, and taking facts away."""

import json
import os
import re
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from exhibit.connection import Connection, ExhibitError, wait_until
from exhibit.questionnaire import Questionnaire
from exhibit.records import Answer, Discrepancy, Document, Fact, Hit, Kind, Records

DEFAULT_URL = "http://127.0.0.1:8000"
READING_SECONDS = 6 * 3600
FEW_FILES = 3  # more are a bulk load, which gives way to other people's uploads
FILE_REFUSED = (413, 422)
DOCUMENT_ID = re.compile("[0-9a-f]{20}")

Named = Document | str  # a document, its id or its file name
Tags = Mapping[str, str | int]


class Where(TypedDict, total=False):
    """With none of these, all documents."""

    documents: Named | Sequence[Named]
    collection: str
    tags: Tags


class NotAdded(ExhibitError):
    """Some files were refused or could not be read. The others are in `documents`."""

    def __init__(self, documents: Records[Document], causes: dict[str, str]) -> None:
        super().__init__("\n".join(f"{path}: {cause}" for path, cause in causes.items()))
        self.documents, self.causes = documents, causes


class Client:
    """`url` and `key` default to `EXHIBIT_URL` and `EXHIBIT_KEY`."""

    def __init__(
        self, url: str | None = None, key: str | None = None, timeout: float = 900
    ) -> None:
        url = url or os.environ.get("EXHIBIT_URL") or DEFAULT_URL
        self._connection = Connection(url, key or os.environ.get("EXHIBIT_KEY"), timeout)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(
        self,
        *paths: str | PathLike[str],
        collection: str = "default",
        tags: Tags | None = None,
        password: str | None = None,
        wait: bool = True,
        timeout: float = READING_SECONDS,
    ) -> Records[Document]:
        """Files and folders. It waits until they can be searched. A file that fails does not hold
        up the rest: `NotAdded` is raised at the end."""
        files = [file for path in paths for file in self._files(Path(path).expanduser())]
        form = {"collection": collection, "metadata": json.dumps(dict(tags or {}))}
        form |= {"password": password or "", "bulk": json.dumps(len(files) > FEW_FILES)}
        added, causes = {}, {}
        for file in files:
            try:
                added[str(file)] = self._upload(file, form)
            except OSError as error:
                causes[str(file)] = f"{error.strerror}."
            except ExhibitError as error:
                if error.status not in FILE_REFUSED:
                    raise
                causes[str(file)] = str(error)
        deadline = time.monotonic() + timeout
        for path, document in added.items() if wait else ():
            added[path] = read = self._once_read(document, max(0, deadline - time.monotonic()))
            if read.status != "ready":
                causes[path] = read.error or read.status
            elif read.error:
                warnings.warn(f"{path}: {read.error}", stacklevel=2)
        documents = Records({d.id: d for path, d in added.items() if path not in causes}.values())
        if causes:
            raise NotAdded(documents, causes)
        return documents

    def documents(
        self, collection: str | None = None, tags: Tags | None = None
    ) -> Records[Document]:
        """Newest first."""
        items = self._connection.items("/v1/documents", collection=collection, tag=_pairs(tags))
        return Records(Document.read(self._connection, each) for each in items)

    def delete(self, document: Named, confirm: bool = False) -> None:
        """`confirm` is needed if corrections, repairs or questionnaire cells would go too."""
        ids = self._ids({"documents": document}) or []
        if len(ids) > 1:
            raise ExhibitError(f"{len(ids)} documents have that name. Use an id: {', '.join(ids)}.")
        self._connection.send("DELETE", f"/v1/documents/{ids[0]}", params={"confirm": confirm})

    def search(
        self,
        query: str,
        *,
        kinds: Kind | Sequence[Kind] | None = None,
        limit: int = 10,
        **where: Unpack[Where],
    ) -> Records[Hit]:
        listed = [kinds] if isinstance(kinds, str) else kinds
        body = {"query": query, "kinds": listed, "limit": limit, **self._filters(where)}
        hits = self._connection.json("POST", "/v1/search", json=body)["hits"]
        return Records(Hit.read(self._connection, each) for each in hits)

    def ask(self, question: str, **where: Unpack[Where]) -> Answer:
        return Answer.ask(self._connection, question, self._filters(where))

    def facts(
        self,
        query: str | None = None,
        *,
        period: str | int | None = None,
        unit: str | None = None,
        **where: Unpack[Where],
    ) -> Records[Fact]:
        """Values are converted to `unit`. `.to_pandas()` makes a DataFrame of them."""
        filters = {"q": query, "period": period, "unit": unit, **self._parameters(where)}
        items = self._connection.items("/v1/facts", **filters)
        return Records(Fact.read(self._connection, each) for each in items)

    def discrepancies(
        self, query: str | None = None, **where: Unpack[Where]
    ) -> Records[Discrepancy]:
        items = self._connection.items("/v1/discrepancies", q=query, **self._parameters(where))
        return Records(Discrepancy.read(self._connection, each) for each in items)

    def new_questionnaire(
        self,
        questions: Sequence[str] | PathLike[str] | str | None = None,
        *,
        name: str = "",
        wait: bool = True,
        **where: Unpack[Where],
    ) -> Questionnaire:
        """From a list of questions, a question file, or else the starter set."""
        chosen = self._parameters(where)
        form = {"name": name, "starter": questions is None, "documents": chosen.pop("document")}
        given = {field: value for field, value in (form | chosen).items() if value is not None}
        files = {} if questions is None else {"file": _question_file(questions)}
        made = self._connection.json("POST", "/v1/questionnaires", data=given, files=files)
        questionnaire = self.questionnaire(made["id"])
        return questionnaire.wait() if wait else questionnaire

    def questionnaire(self, questionnaire_id: str) -> Questionnaire:
        return Questionnaire(self._connection, questionnaire_id)

    def _files(self, path: Path) -> Iterator[Path]:
        if not path.is_dir():
            yield path
            return
        formats = self._connection.json("GET", "/v1/formats")["items"]
        suffixes = {suffix for each in formats for suffix in each["suffixes"]}
        skipped = []
        for folder, folders, names in os.walk(path, onerror=_raise):
            hidden = {name for name in folders + names if name.startswith((".", "~$"))}
            links = {name for name in folders if Path(folder, name).is_symlink()}
            others = {name for name in names if Path(name).suffix.lower() not in suffixes}
            left_out = hidden | links | others
            folders[:] = sorted(set(folders) - left_out)
            skipped += [str(Path(folder, name)) for name in sorted(left_out)]
            yield from (Path(folder, name) for name in sorted(set(names) - left_out))
        if skipped:
            warnings.warn(f"{len(skipped)} skipped: {', '.join(skipped)}", stacklevel=4)

    def _upload(self, file: Path, form: Mapping[str, str]) -> Document:
        with file.open("rb") as content:
            files = {"file": (os.fsencode(file.name).decode(errors="replace"), content)}
            body = self._connection.json("POST", "/v1/documents", data=form, files=files)
        return Document.read(self._connection, body)

    def _once_read(self, document: Document, seconds: float) -> Document:
        def now() -> Document:
            body = self._connection.json("GET", f"/v1/documents/{document.id}")
            return Document.read(self._connection, body)

        wait_until(lambda: now().status not in ("queued", "processing"), seconds, document.name)
        return now()

    def _ids(self, where: Where) -> list[str] | None:
        """A filter that was ignored would answer from the wrong documents, so none is."""
        if unknown := where.keys() - Where.__annotations__.keys():
            raise TypeError(f"{min(unknown)!r} is none of {', '.join(Where.__annotations__)}.")
        if (given := where.get("documents")) is None:
            return None
        named = [given] if isinstance(given, Document | str) else given
        keys = [each.id if isinstance(each, Document) else each for each in named]
        if not keys:
            raise ValueError("`documents` is empty. Leave it out to take all documents.")
        ids = [key for key in keys if DOCUMENT_ID.fullmatch(key)]
        if names := set(keys).difference(ids):
            found = [each for each in self.documents(where.get("collection")) if each.name in names]
            if missing := names - {each.name for each in found}:
                raise ExhibitError(f"There is no document {min(missing)!r}.", 404)
            ids += [each.id for each in found]
        return ids

    def _filters(self, where: Where) -> dict[str, Any]:
        """As a JSON body has them."""
        tags = dict(where.get("tags") or {})
        return {
            "documents": self._ids(where),
            "collection": where.get("collection"),
            "metadata": tags,
        }

    def _parameters(self, where: Where) -> dict[str, Any]:
        """As a URL has them."""
        tags = _pairs(where.get("tags"))
        return {"document": self._ids(where), "collection": where.get("collection"), "tag": tags}


def _pairs(tags: Tags | None) -> list[str]:
    return [f"{name}={value}" for name, value in (tags or {}).items()]


def _question_file(questions: Sequence[str] | PathLike[str] | str) -> tuple[str, bytes]:
    if isinstance(questions, str | PathLike):
        return Path(questions).name, Path(questions).read_bytes()
    lines = (json.dumps({"question": question}) for question in questions)
    return "Questions.jsonl", "\n".join(lines).encode()


def _raise(error: OSError) -> None:
    raise error

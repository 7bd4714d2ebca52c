"""A cell's unit, year and basis beside it, its period in it, and a history for its review."""

import json
import re
import zlib
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

YEAR = re.compile(r"(?<!\d)(?:19|20)(\d\d)(?!\d)|\bFY ?(\d\d)\b")
LONGEST_PERIOD = len("Year ended September 30, 2023")
KEY = ("questionnaire_id", "document_id", "question")


def upgrade() -> None:
    table = "questionnaire_cell"
    op.add_column(table, sa.Column("unit", sa.String(), nullable=True))
    op.add_column(table, sa.Column("year", sa.Integer(), nullable=True))
    op.add_column(table, sa.Column("basis", sa.String(), nullable=False, server_default=""))
    connection = op.get_bind()
    cells = sa.Table(table, sa.MetaData(), autoload_with=connection)
    for key in connection.execute(sa.select(*(cells.c[name] for name in KEY))).all():
        it = [cells.c[name] == value for name, value in zip(KEY, key, strict=True)]
        packed = connection.execute(sa.select(cells.c.content).where(*it)).scalar_one()
        connection.execute(cells.update().where(*it).values(_upgraded(packed)))


def _upgraded(packed: bytes) -> dict[str, Any]:
    entry = json.loads(zlib.decompress(packed))
    for finding in filter(None, map(entry.get, ("finding", "before", "accepted"))):
        cited = finding.get("figure", {}).get("citations", [])
        labels = (label for at in cited for label in finding["citations"][at].get("labels", []))
        dated = (label for label in labels if len(label) <= LONGEST_PERIOD and YEAR.search(label))
        finding["period"] = ", ".join(dict.fromkeys(dated))
    review = {part: entry[part] for part in ("accepted", "amendment") if part in entry}
    if review:
        entry["history"] = [
            {"action": "corrected" if "amendment" in review else "accepted", **review}
        ]
    found = entry.get("accepted", entry["finding"])
    valued = entry.get("amendment", found.get("figure", {}))
    years = [] if "amendment" in entry else YEAR.findall(found["period"])
    return {
        "unit": valued.get("unit", "") if "value" in valued else None,
        "year": max((2000 + int("".join(year)) for year in years), default=None),
        "content": zlib.compress(json.dumps(entry).encode(), 1),
    }

"""What makes descriptions is called their config. Jobs that have ended keep no arguments."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

JOB = sa.table(
    "job", sa.column("id"), sa.column("kind"), sa.column("status"), sa.column("arguments", sa.JSON)
)


def upgrade() -> None:
    for table in ("version", "indexed"):
        op.execute(f'ALTER TABLE "{table}" RENAME COLUMN recipe TO config')
    connection, is_open = op.get_bind(), JOB.c.status.in_(["queued", "processing"])
    connection.execute(JOB.update().where(~is_open).values(arguments={}))
    building = sa.select(JOB.c.id, JOB.c.arguments).where(is_open, JOB.c.kind == "reindex")
    for job_id, arguments in connection.execute(building).all():
        arguments["config"] = arguments.pop("recipe", None)
        connection.execute(JOB.update().where(JOB.c.id == job_id).values(arguments=arguments))

"""Facts by year, part of a year and unit. Those that are stored are made again."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute("DELETE FROM fact_set")
    op.execute("DELETE FROM fact")
    op.drop_index("ix_fact_order", "fact")
    for name in ("part", "unit"):
        op.add_column("fact", sa.Column(name, sa.String(), nullable=False, server_default=""))
    op.create_index("ix_fact_order", "fact", ["document_id", "serial", "year", "part", "unit"])
    op.create_table(
        "fact_sort",
        sa.Column("document_id", sa.String(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("part", sa.String(), nullable=False),
        sa.Column("unit", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["document.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("document_id", "year", "part", "unit"),
    )

"""Which reader made a page, analysts' repairs, and the companies that a report may belong to."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("document", "page"):
        op.add_column(table, sa.Column("reader", sa.Integer(), nullable=False, server_default="1"))
    op.add_column(
        "document", sa.Column("possible_companies", sa.JSON(), nullable=False, server_default="[]")
    )
    op.add_column("element", sa.Column("as_read", sa.LargeBinary(), nullable=True))
    op.create_table(
        "repair",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.String(), nullable=False),
        sa.Column("element_id", sa.String(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["document.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_repair_document_id", "repair", ["document_id"], unique=False)

"""An index version may have a model for page images."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column(
        "version", sa.Column("page_model", sa.String(), nullable=False, server_default="")
    )
    op.add_column(
        "version", sa.Column("page_dimension", sa.Integer(), nullable=False, server_default="0")
    )

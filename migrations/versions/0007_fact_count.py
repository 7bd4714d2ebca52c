"""How many facts a document has, so that a check can tell when some are lost."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("fact_set", sa.Column("size", sa.Integer(), nullable=False, server_default="0"))

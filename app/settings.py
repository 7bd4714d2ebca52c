"""The operator's settings, from `EXHIBIT_*` environment variables."""

import os
from pathlib import Path
from typing import Literal, Self, TypeVar

from pydantic import (
    Field,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from store.errors import BadInput

Loaded = TypeVar("Loaded", bound=BaseSettings)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EXHIBIT_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default=Path("~/.exhibit"), validate_default=True)
    workers: PositiveInt = Field(default_factory=_cores)
    run_jobs: bool = True  # off for a server or command that leaves them to the workers
    reread: bool = True  # an idle server reads again what an older release read
    parser: Literal["pymupdf", "docling"] = "pymupdf"
    user_agent: str | None = Field(default=None, pattern=r"^[!-~]([ -~]*[!-~])?$")  # for downloads

    vlm_url: str | None = None
    vlm_model: str | None = None
    vlm_api_key: SecretStr | None = None
    vlm_concurrency: PositiveInt = 4
    vlm_timeout: float = Field(default=120, gt=0)
    vlm_input_price: float = Field(default=0, ge=0)  # of a million tokens, for a re-index's plan
    vlm_output_price: float = Field(default=0, ge=0)

    embedder: str | None = None  # unset: whichever made the index, or the default for a new one
    reranker: str | None = None

    database_url: SecretStr | None = None
    qdrant_url: str | None = None
    qdrant_api_key: SecretStr | None = None
    s3_url: str | None = Field(default=None, pattern=r"^s3://[^/]+")
    s3_endpoint: str | None = Field(default=None, pattern=r"^https?://[^/\s]+/?$")
    s3_region: str = Field(default="us-east-1", pattern=r"^[\w-]+$")
    s3_access_key: SecretStr | None = None
    s3_secret_key: SecretStr | None = None
    s3_cache_mb: PositiveInt = 2000

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @model_validator(mode="after")
    def _model_is_whole(self) -> Self:
        if bool(self.vlm_url) != bool(self.vlm_model):
            raise ValueError("EXHIBIT_VLM_URL and EXHIBIT_VLM_MODEL go together")
        return self

    @model_validator(mode="after")
    def _bucket_is_whole(self) -> Self:
        parts = (self.s3_url, self.s3_access_key, self.s3_secret_key)
        if (any(parts) or self.s3_endpoint) and not all(parts):
            raise ValueError(
                "EXHIBIT_S3_URL, EXHIBIT_S3_ACCESS_KEY and EXHIBIT_S3_SECRET_KEY go together"
            )
        return self


def secret(value: SecretStr | None) -> str | None:
    return value.get_secret_value() if value else None


def load_settings(kind: type[Loaded]) -> Loaded:
    try:
        return kind()
    except ValidationError as error:
        faults = (
            "".join(f"EXHIBIT_{name}: ".upper() for name in fault["loc"]) + fault["msg"]
            for fault in error.errors()
        )
        raise BadInput(f"The settings cannot be used. {'; '.join(faults)}.") from None

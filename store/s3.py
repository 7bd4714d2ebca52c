"""Blobs in an S3 bucket."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any, BinaryIO

from obstore.exceptions import BaseError
from obstore.store import S3Store

from store.blob_cache import BlobCache
from store.blobs import DIGEST, disk_reported, lost, verified
from store.errors import BadInput, Damaged, Unavailable

PART_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Bucket:
    url: str  # s3://name, or s3://name/prefix
    access_key: str
    secret_key: str = field(repr=False)
    endpoint: str | None = None  # None: Amazon's
    region: str = "us-east-1"


class S3Blobs:
    def __init__(self, bucket: Bucket, cache: BlobCache) -> None:
        # Without keys, obstore would ask the cloud's metadata address for some.
        if not (bucket.access_key and bucket.secret_key):
            raise BadInput("S3 needs an access key and a secret key.")
        name, _, prefix = bucket.url.removeprefix("s3://").partition("/")
        # Always given, so that no AWS_* variable meant for another program redirects documents.
        endpoint = bucket.endpoint or f"https://s3.{bucket.region}.amazonaws.com"
        keys = {"access_key_id": bucket.access_key, "secret_access_key": bucket.secret_key}
        config: Any = {
            **keys,
            "region": bucket.region,
            "aws_endpoint_url_s3": endpoint,
            "virtual_hosted_style_request": False,
            "disable_bulk_delete": True,  # not every server has it
        }
        credential: Any = {**keys, "token": None, "expires_at": None}  # and no AWS_SESSION_TOKEN
        self._cache = cache
        with _reported():
            self._store = S3Store(
                name,
                prefix=prefix.strip("/") or None,
                config=config,
                credential_provider=lambda: credential,
                client_options={
                    "allow_http": endpoint.startswith("http://"),
                    # A proxy that excludes every host stands in for those of the environment.
                    "proxy_url": endpoint,
                    "proxy_excludes": "*,0.0.0.0/0,::/0",
                    "timeout": timedelta(minutes=15),
                    "read_timeout": timedelta(minutes=2),
                },
                # A request fails soon with its cause. Jobs wait, and try again by themselves.
                retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)},
            )

    def put(self, digest: str, content: BinaryIO) -> None:
        with _reported():
            self._store.put(_key(digest), content, chunk_size=PART_BYTES, max_concurrency=2)

    def path(self, digest: str) -> Path:
        return self._cache.path(digest, lambda wanted: verified(self, wanted))

    @contextmanager
    def open(self, digest: str) -> Iterator[BinaryIO]:
        with disk_reported():
            file = self._cache.spool()
        with file:
            with disk_reported(), _reported(digest):
                file.writelines(self._store.get(_key(digest)).stream())
                file.seek(0)
            yield file

    def read(self, digest: str) -> bytes:
        with _reported(digest):
            return self._store.get(_key(digest)).bytes().to_bytes()

    def delete(self, digest: str) -> None:
        self._cache.delete(digest)
        with _reported():
            self._store.delete(_key(digest))

    def digests(self) -> Iterator[str]:
        with _reported():
            for objects in self._store.list(chunk_size=1000):
                for each in objects:
                    name = each["path"].rpartition("/")[2]
                    if DIGEST.fullmatch(name) and each["path"] == _key(name):
                        yield name


def _key(digest: str) -> str:
    return f"{digest[:2]}/{digest}"


@contextmanager
def _reported(digest: str | None = None) -> Iterator[None]:
    try:
        yield
    except (BaseError, FileNotFoundError) as error:
        raise _explained(error, digest) from error


def _explained(error: Exception, digest: str | None) -> Damaged | Unavailable:
    """obstore's own text has addresses, and the server's reply may quote the access key."""
    if re.search(r"redirect|AuthorizationHeaderMalformed", str(error), re.IGNORECASE):
        return Unavailable(
            "The S3 bucket is in another region, or at another address.",
            "Set EXHIBIT_S3_REGION, or EXHIBIT_S3_ENDPOINT, to the bucket's own.",
        )
    code = re.search(r"<Code>(\w+)</Code>", str(error))
    cause = code[1] if code else "it does not answer"
    if digest and isinstance(error, FileNotFoundError) and cause != "NoSuchBucket":
        return lost(digest)
    return Unavailable(
        f"The S3 server cannot be used: {cause}.",
        "Check that it is running, that the bucket exists, and the EXHIBIT_S3_* settings.",
    )

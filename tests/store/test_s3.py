import hashlib
import io
import os

import pytest

from app.settings import Settings, load_settings
from store.blob_cache import BlobCache
from store.errors import BadInput, Damaged, Unavailable
from store.sql.database import Database
from tests.app.bulk.site import Reply, Site
from tests.running import open_home
from tests.servers import Seaweed, shared


@pytest.fixture
def bucket(request):
    return shared(request, Seaweed).settings()


def stored(blobs, content):
    digest = hashlib.sha256(content).hexdigest()
    blobs.put(digest, io.BytesIO(content))
    return digest


@pytest.mark.parametrize("lacking", ["S3_URL", "S3_ACCESS_KEY", "S3_SECRET_KEY"])
def test_a_bucket_needs_both_keys(monkeypatch, lacking):
    given = {"S3_URL": "s3://reports", "S3_ACCESS_KEY": "access", "S3_SECRET_KEY": "hunter22"}
    for name in given.keys() - {lacking}:
        monkeypatch.setenv(f"EXHIBIT_{name}", given[name])
    with pytest.raises(BadInput, match="go together") as refusal:
        load_settings(Settings)
    assert "hunter22" not in str(refusal.value)


@pytest.mark.parametrize("url", ["mysql://u:hunter22@127.0.0.1/db", "host=x password=hunter22"])
def test_a_wrong_database_address_is_refused_without_its_password(url):
    with pytest.raises(BadInput, match="postgresql://") as refusal:
        Database(url)
    assert "hunter22" not in str(refusal.value)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"s3_secret_key": "wrong"}, "SignatureDoesNotMatch"),
        ({"s3_url": "s3://absent"}, "NoSuchBucket"),
    ],
)
def test_wrong_settings_are_not_taken_for_lost_files(tmp_path, bucket, wrong, cause):
    with open_home(tmp_path, **bucket | wrong) as exhibit:
        blobs = exhibit.store.blobs
        for using in (lambda: blobs.read("0" * 64), lambda: list(blobs.digests())):
            with pytest.raises(Unavailable, match=cause) as refusal:
                using()
            assert not isinstance(refusal.value, Damaged)


def test_other_programs_variables_do_not_redirect_it(tmp_path, bucket, monkeypatch):
    for name in ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"):
        monkeypatch.setenv(name, f"{bucket['s3_endpoint']}/elsewhere")
    monkeypatch.setenv("AWS_SESSION_TOKEN", "of-another-account")
    with open_home(tmp_path, **bucket) as exhibit:
        assert exhibit.store.blobs.read(stored(exhibit.store.blobs, b"ours")) == b"ours"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_bucket_is_reached_directly(tmp_path, bucket, monkeypatch, host):
    bucket["s3_endpoint"] = bucket["s3_endpoint"].replace("127.0.0.1", host)
    with Site({}) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        with open_home(tmp_path, **bucket) as exhibit:
            assert exhibit.store.blobs.read(stored(exhibit.store.blobs, b"ours")) == b"ours"
    assert proxy.asked == []


def test_a_bucket_in_another_region_is_named(tmp_path):
    moved = Reply(b"<Error><Code>PermanentRedirect</Code></Error>", 301)
    keys = {"s3_url": "s3://reports", "s3_access_key": "access", "s3_secret_key": "secret"}
    with (
        Site({f"/reports/00/{'0' * 64}": [moved]}) as site,
        open_home(tmp_path, s3_endpoint=site.url, **keys) as exhibit,
        pytest.raises(Unavailable, match="EXHIBIT_S3_REGION"),
    ):
        exhibit.store.blobs.read("0" * 64)


def test_a_corrupt_download_is_not_cached(tmp_path, bucket):
    with open_home(tmp_path, **bucket) as exhibit:
        exhibit.store.blobs.put("0" * 64, io.BytesIO(b"other bytes"))
        with pytest.raises(Damaged, match="corrupt"):
            exhibit.store.blobs.path("0" * 64)
        assert exhibit.blob_cache.digests() == set()


def test_the_cache_drops_the_longest_unused_and_spares_those_in_use(tmp_path):
    cache = BlobCache(tmp_path, max_bytes=250)
    a, b, c, d, e = (letter * 64 for letter in "abcde")

    def fetched(digest):
        return cache.path(digest, lambda _: io.BytesIO(bytes(100)))

    for used_at, digest in enumerate((a, b)):
        os.utime(fetched(digest), (used_at, used_at))
    fetched(a)
    fetched(c)
    assert cache.digests() == {a, c}
    in_use = [fetched(digest) for digest in (a, c, d, e)]
    assert all(path.exists() for path in in_use)
    for used_at, path in enumerate(in_use):
        os.utime(path, (used_at, used_at))
    cache.trim()
    assert cache.digests() == {d, e}

import gzip
from contextlib import closing
from itertools import pairwise

import pytest

from app.use_cases.bulk import downloads
from app.use_cases.bulk.downloads import Downloader, check_redirect
from store.errors import BadInput, TooLarge
from tests.app.bulk.site import Reply, Site, moved

PDF = Reply(b"%PDF-1.7 whole")


@pytest.fixture
def fetch(tmp_path):
    with closing(Downloader(pause=0, backoff=0.02)) as downloader:
        yield lambda url: (downloader.fetch(url, tmp_path / "f"), (tmp_path / "f").read_bytes())


def gaps(site):
    return [later - earlier for earlier, later in pairwise(site.times)]


def test_a_file_takes_the_name_that_the_site_gives_it(fetch):
    names = "filename=\"Societe.pdf\"; filename*=UTF-8''..%2FSoci%C3%A9t%C3%A9.pdf"
    named = {"content-disposition": f"attachment; {names}"}
    pages = {"/get?id=1": [Reply(PDF.body, headers=named)], "/2": [moved("/a%20b.pdf?s=1")]}
    with Site(pages | {"/a%20b.pdf?s=1": [PDF]}) as site:
        assert fetch(f"{site.url}/get?id=1") == ("Société.pdf", PDF.body)
        assert fetch(f"{site.url}/2") == ("a b.pdf", PDF.body)
    assert site.asked.count("/robots.txt") == 1


def test_the_user_agent_can_be_set_and_a_socks_proxy_is_no_obstacle(tmp_path, monkeypatch):
    with Site({"/a": [PDF]}) as site, Site({}) as proxy:
        monkeypatch.setenv("all_proxy", proxy.url.replace("http", "socks5"))
        with closing(Downloader(0, "Acme ada@acme.example")) as downloader:
            downloader.fetch(f"{site.url}/a", tmp_path / "f")
        assert site.agents == {"Acme ada@acme.example"}
        monkeypatch.setenv("all_proxy", proxy.url.replace("http", "socks"))
        with pytest.raises(BadInput, match="socks5://"):
            Downloader(0)


def test_requests_to_a_site_keep_their_distance(tmp_path):
    with Site({"/a": [moved("/b")], "/b": [PDF]}) as site, closing(Downloader(0.1)) as downloader:
        downloader.fetch(f"{site.url}/a", tmp_path / "f")
    assert len(site.asked) == 3 and min(gaps(site)) >= 0.1


def test_robots_txt_is_obeyed_with_its_wildcards_and_delay(fetch):
    rules = (
        b"User-agent: *\nDisallow: /\n\nUser-agent: exhibit\nDisallow: /*draft\nCrawl-delay: 0.1"
    )
    with Site({"/robots.txt": [Reply(rules)], "/final.pdf": [PDF]}) as site:
        with pytest.raises(BadInput, match=r"robots\.txt forbids"):
            fetch(f"{site.url}/2024/draft.pdf")
        fetch(f"{site.url}/final.pdf")
    assert site.asked == ["/robots.txt", "/final.pdf"] and gaps(site)[0] >= 0.1


def test_a_redirect_is_held_to_the_other_sites_rules(fetch):
    closed = Site({"/robots.txt": [Reply(b"User-agent: *\nDisallow: /")]})
    with closed, Site({"/a": [moved(f"{closed.url}/a")]}) as site, pytest.raises(BadInput):
        fetch(f"{site.url}/a")
    assert closed.asked == ["/robots.txt"]


def test_a_site_whose_robots_txt_fails_is_left_alone(fetch):
    with Site({"/robots.txt": [Reply(status=500)]}) as site:
        for name in "abc":
            with pytest.raises(BadInput, match=r"robots\.txt cannot be read"):
                fetch(f"{site.url}/{name}")
    assert site.asked == ["/robots.txt"] * downloads.ATTEMPTS


def test_passing_faults_are_tried_again_after_longer_and_longer_waits(fetch):
    cut_short = Reply(b"%PDF-1.7 and much more than the whole", headers={"content-length": 99})
    busy = Reply(status=429, headers={"retry-after": 1})
    with Site({"/a": [Reply(status=503), cut_short, busy, PDF]}) as site:
        assert fetch(f"{site.url}/a")[1] == PDF.body
    assert all(gap >= least for gap, least in zip(gaps(site), [0, 0.02, 0.04, 1], strict=True))


@pytest.mark.parametrize(
    "reply, cause, requests",
    [
        (Reply(status=404), "404 Not Found", 1),
        (Reply(status=500), "After 4 attempt", 4),
        (Reply(status=503, headers={"retry-after": 3600}), "After 1 attempt", 1),
        (moved("/a"), "redirects more than", 10),
        (moved("file:///a.pdf"), "sound http", 1),
    ],
)
def test_it_gives_up_with_the_cause(fetch, reply, cause, requests):
    with Site({"/a": [reply]}) as site, pytest.raises(BadInput, match=cause):
        fetch(f"{site.url}/a")
    assert site.asked.count("/a") == requests


@pytest.mark.parametrize("url", ["http://", "http://127.0.0.1:port/a", "http://127.0.0.1/\x01"])
def test_a_broken_url_is_bad_input(fetch, url):
    with pytest.raises(BadInput, match="sound http"):
        fetch(url)


def test_the_size_limit_holds_for_what_a_download_unpacks_to(fetch, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES", 1000)
    packed = Reply(gzip.compress(bytes(5000)), headers={"content-encoding": "gzip"})
    with Site({"/a": [packed]}) as site, pytest.raises(TooLarge):
        fetch(f"{site.url}/a")


def test_a_public_site_cannot_redirect_inwards():
    """Numeric addresses are only classified: nothing is looked up or contacted."""
    public = "192.0.32.10"
    for private in ["127.0.0.1", "10.1.2.3", "::1"]:
        with pytest.raises(BadInput, match="private address"):
            check_redirect(public, private)
    check_redirect("10.1.2.3", "10.1.2.4")
    check_redirect("10.1.2.3", public)

import json
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from starlette.responses import PlainTextResponse

from app.interfaces.rest.middleware.authentication import COOKIE
from app.use_cases import keys
from store.errors import BadInput
from tests.app.access.serving import HERE, client_of, signed
from tests.running import run_exhibit

PUBLIC = "https://exhibit.example"
SEARCH = {"query": "water"}
BROWSER = {"accept": "text/html,*/*"}
OWN = {"origin": HERE}


def status(client, headers, method="GET", path="/v1/documents"):
    return client.request(method, path, headers=headers).status_code


def sign_in(client, secret, target="/", headers=OWN):
    return client.post("/sign-in", data={"key": secret, "next": target}, headers=headers)


def test_loopback_needs_no_key_under_its_own_names_alone(client):
    for host in ["127.0.0.1", "127.0.0.1:8000", "localhost:9", "LOCALHOST", "[::1]", "[::1]:8000"]:
        assert status(client, {"host": host}) == 200, host
        assert status(client, {"host": host, "origin": f"http://{host}"}) == 200, host
    for host in ["other.example", "127.0.0.1.other.example", "localhost.other.example:80", ""]:
        assert status(client, {"host": host}) == 403, host
        assert status(client, {"host": host}, path="/static/app.css") == 403, host


def test_other_pages_cannot_use_it_but_may_link_to_it(client):
    for origin in ["https://other.example", "null", "http://127.0.0.1:9000", f"{HERE}.example"]:
        reply = client.post("/v1/search", json=SEARCH, headers={"origin": origin})
        assert reply.status_code == 403, origin
        assert "access-control-allow-origin" not in reply.headers
    for site in ["cross-site", "same-site"]:
        for use, expected in {"image": 403, "script": 403, "iframe": 403, "document": 200}.items():
            assert status(client, {"sec-fetch-site": site, "sec-fetch-dest": use}) == expected
    form = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert status(client, form, "POST", "/v1/reindex") == 403


def test_a_proxy_does_not_make_the_network_loopback(exhibit, client):
    through = {"x-forwarded-for": "192.0.2.7"}
    assert status(client, through) == 403
    assert status(client, through | signed(exhibit)) == 200


def test_the_first_key_closes_loopback_and_revoking_it_opens_nothing(exhibit, client):
    assert status(client, {}) == 200
    key, secret = keys.create_key(exhibit, "Ada", "read")
    headers = {"authorization": f"bearer {secret}"}
    assert (status(client, {}), status(client, headers)) == (401, 200)
    assert client.get("/v1/documents").headers["www-authenticate"] == "Bearer"
    keys.revoke_key(exhibit, key.id)
    assert (status(client, {}), status(client, headers)) == (401, 401)
    keys.delete_all_keys(exhibit)
    assert status(client, {}) == 200


@pytest.mark.parametrize("how", [{"on_loopback": False}, {"public_url": PUBLIC}])
def test_a_server_that_others_can_reach_is_closed_even_with_no_keys(exhibit, how):
    client, outside = client_of(exhibit, **how), {"host": "exhibit.example", "origin": PUBLIC}
    assert status(client, outside | signed(exhibit)) == 200
    keys.delete_all_keys(exhibit)
    assert status(client, {}) == status(client, outside) == 401
    assert status(client, outside, path="/healthz") == 200


def test_serve_refuses_another_address_before_it_listens(tmp_path):
    refused = run_exhibit(tmp_path, "serve", "--host", "0.0.0.0", "--port", "0", exits=1)
    assert "exhibit keys create" in refused.stderr and not refused.stdout


def test_routes_and_mounts_that_come_later_are_closed(exhibit, client):
    client.app.mount("/later", PlainTextResponse("secret"))
    reader, writer = signed(exhibit), signed(exhibit, "write")
    assert [status(client, each, path="/later/x") for each in ({}, reader)] == [401, 200]
    assert [status(client, each, "POST", "/later/x") for each in (reader, writer)] == [403, 200]


def test_no_other_spelling_of_a_path_lowers_its_role(exhibit, client):
    writer = signed(exhibit, "write")
    for path in ["/v1/keys/", "/v1/%6beys", "/v1/keys%0A", "/v1%2Fkeys"]:
        assert status(client, writer, path=path) == 403, path
    for path in ["/static/%2e%2e/v1/keys", "/static/..%2f..%2fserver.py", "/healthz/%2e%2e/v1/me"]:
        assert status(client, {}, path=path) in (401, 404), path


def test_no_secret_is_stored(exhibit, client):
    _, secret = keys.create_key(exhibit, "Ada", "read")
    session = sign_in(client, secret).cookies[COOKIE]
    stored = b"".join(file.read_bytes() for file in exhibit.settings.home.glob("exhibit.db*"))
    assert b"Ada" in stored
    assert secret[4:].encode() not in stored and session[4:].encode() not in stored


def test_a_citation_link_opens_after_sign_in(exhibit, client):
    _, secret = keys.create_key(exhibit, "Ada", "read", ["ours"])
    link = "/view/abc/2?box=0.1,0.2,0.3,0.4"
    sent_to = urlsplit(client.get(link, headers=BROWSER).headers["location"])
    assert (sent_to.path, parse_qs(sent_to.query)) == ("/sign-in", {"next": [link]})

    wrong = sign_in(client, "exk_wrong", link)
    assert "failed=1" in wrong.headers["location"] and not client.cookies
    right = sign_in(client, f" {secret}\n", link)
    assert (right.status_code, right.headers["location"]) == (303, link)
    assert {"HttpOnly", "SameSite=lax"} <= set(right.headers["set-cookie"].split("; "))
    assert client.get("/v1/me").json()["collections"] == ["ours"]


def test_sign_in_returns_to_this_site_only(exhibit, client):
    _, secret = keys.create_key(exhibit, "Ada", "read")
    for target in ["//a.example", "/\\a.example", "https://a.example", "/\t/a.example", "/\r\nx:y"]:
        assert sign_in(client, secret, target).headers["location"] == "/"
    assert sign_in(client, secret, headers={"origin": "https://a.example"}).status_code == 403


def test_the_cookie_is_secure_behind_tls(exhibit):
    client, (_, secret) = (
        client_of(exhibit, public_url=PUBLIC),
        keys.create_key(exhibit, "A", "read"),
    )
    assert "Secure" in sign_in(client, secret, headers={"origin": PUBLIC}).headers["set-cookie"]


def test_a_cookie_signs_only_this_sites_own_changes(exhibit, client):
    sign_in(client, keys.create_key(exhibit, "Ada", "write")[1])
    sources = [OWN, {}, {"origin": "https://a.example"}]
    assert [status(client, s, "DELETE", "/v1/documents/x") for s in sources] == [404, 403, 403]


@pytest.mark.parametrize("end", ["sign out", "revoke", "expire"])
def test_a_session_ends_on_the_server(exhibit, client, monkeypatch, end):
    key, secret = keys.create_key(exhibit, "Ada", "read")
    if end == "expire":
        monkeypatch.setattr(keys, "SESSION_LIFE", timedelta(seconds=-1))
    session = sign_in(client, secret).headers["set-cookie"].partition(";")[0]
    assert keys.sign_in(exhibit, session.partition("=")[2]) is None
    if end != "expire":
        assert status(client, {"cookie": session}) == 200
    if end == "revoke":
        keys.revoke_key(exhibit, key.id)
    if end == "sign out":
        client.post("/sign-out", headers=OWN)
    assert status(client, {"cookie": session}) == 401


def test_an_admin_manages_keys_over_rest(exhibit, client):
    assert client.post("/v1/keys", json={"name": "first"}).status_code == 403
    admin = signed(exhibit, "admin")
    misspelt = client.post("/v1/keys", json={"name": "Bo", "colections": ["a"]}, headers=admin)
    assert misspelt.status_code == 422
    made = client.post("/v1/keys", json={"name": "Bo", "collections": ["a"]}, headers=admin).json()
    theirs = {"authorization": f"Bearer {made['secret']}"}
    assert client.get("/v1/me", headers=theirs).json()["role"] == "read"
    assert made["secret"] not in client.get("/v1/keys", headers=admin).text
    assert client.delete(f"/v1/keys/{made['key']['id']}", headers=admin).json()["revoked"]
    assert status(client, theirs) == 401


def test_an_admin_cannot_be_held_to_collections(exhibit):
    with pytest.raises(BadInput, match="sees every collection"):
        keys.create_key(exhibit, "Ada", "admin", ["ours"])


def test_the_command_line_changes_keys_under_a_running_server(exhibit, client):
    home = exhibit.settings.home
    secret = run_exhibit(home, "keys", "create", "Ada", "--role", "write", "-c", "a").stdout.strip()
    headers = {"authorization": f"Bearer {secret}"}
    me = client.get("/v1/me", headers=headers).json()
    assert (me["name"], me["role"], me["collections"]) == ("Ada", "write", ["a"])
    run_exhibit(home, "keys", "revoke", me["key_id"])
    assert status(client, headers) == 401
    assert json.loads(run_exhibit(home, "keys", "list", "--json").stdout)["items"][0]["revoked"]

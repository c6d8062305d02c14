"""The reference sender, against a receiver that only records what it gets."""

import json
import time
from pathlib import Path

import pytest
from cryptography.fernet import Fernet
from endpoints import Endpoints
from outbox import Outbox
from recorder import self_signed, serving
from rotation_api import create_app
from transport import ForbiddenUrlError, check_address
from verifier import RejectedError, verify


@pytest.fixture
def endpoints(tmp_path):
    return Endpoints(str(tmp_path / "sender.db"), Fernet.generate_key())


def signed_by(request, secret, scheme="timestamped"):
    try:
        return bool(
            verify(
                scheme, [{"value": secret, "id": "0"}], request.body, request.headers, int(time.time()), ""
            )
        )
    except RejectedError:
        return False


def deliver(endpoints, endpoint, **settings):
    outbox = Outbox(endpoints, **{"allow_loopback": True} | settings)
    outbox.enqueue(endpoint, {"type": "order.paid"})
    return outbox.deliver_due()


def test_secrets_differ_and_are_encrypted(endpoints, tmp_path):
    first, second = endpoints.add("https://a.example/"), endpoints.add("https://b.example/")
    stored = Path(tmp_path, "sender.db").read_bytes()
    assert first.secret != second.secret
    assert first.secret[6:].encode() not in stored and first.token.encode() not in stored


def test_a_retry_has_the_same_body_and_a_fresh_signature(endpoints):
    statuses = iter([503, 307, 200])
    with serving(lambda *_: next(statuses)) as (url, requests):
        endpoint, old, _ = endpoints.add(url)
        assert deliver(endpoints, endpoint, retry_delays=(0, 0)) == [503]
        new, _ = endpoints.rotate(endpoint, overlap=0)
        outbox = Outbox(endpoints, allow_loopback=True, retry_delays=(0, 0))
        assert [outbox.deliver_due() for _ in range(3)] == [[307], [200], []]
    assert len({(request.path, request.body) for request in requests}) == 1
    assert json.loads(requests[0].body)["event_id"].startswith("evt_")
    assert [(signed_by(r, old), signed_by(r, new)) for r in requests] == [
        (True, False),
        (False, True),
        (False, True),
    ]


def test_an_event_is_kept_after_its_last_retry(endpoints):
    with serving(lambda *_: 500) as (url, _):
        assert deliver(endpoints, endpoints.add(url).endpoint, retry_delays=()) == [500]
        assert Outbox(endpoints, allow_loopback=True).deliver_due() == []
    with endpoints.transaction() as database:
        assert database.execute("SELECT attempts, due_at FROM outbox").fetchall() == [(1, None)]


def test_rotation(endpoints):
    client = create_app(endpoints).test_client()
    with serving(lambda *_: 200) as (url, requests):
        endpoint, old, token = endpoints.add(url, ["timestamped", "body-hmac"])

        def rotate(token, **request):
            return client.post(
                f"/endpoints/{endpoint}/rotate", headers={"Authorization": f"Bearer {token}"}, **request
            )

        assert {rotate(wrong).status_code for wrong in ("", "guess", endpoints.add(url).token)} == {401}
        assert {
            rotate(token, data=wrong).status_code for wrong in ("overlap=0", '{"overlap": -1}', "[]")
        } == {400}
        rotation = rotate(token).json
        assert 86300 < rotation["old_secret_expires_at"] - time.time() <= 86400
        assert rotate(token).status_code == 409
        deliver(endpoints, endpoint)
        after_leak = rotate(token, data='{"overlap": 0}').json["secret"]
        deliver(endpoints, endpoint)

    def signers(request, scheme):
        return [signed_by(request, secret, scheme) for secret in (old, rotation["secret"], after_leak)]

    assert signers(requests[0], "timestamped") == [True, True, False]
    assert signers(requests[0], "body-hmac") == [True, False, False]
    assert signers(requests[1], "timestamped") == signers(requests[1], "body-hmac") == [False, False, True]


def test_loopback_needs_its_setting(endpoints):
    with serving(lambda *_: 200) as (url, requests):
        assert deliver(endpoints, endpoints.add(url).endpoint, allow_loopback=False) == [None]
    assert requests == []


def test_only_https_to_a_public_address_passes_the_check():
    """The check is a pure function, so nothing is contacted here."""
    check_address("https", "100.128.0.1", allow_loopback=False)
    for scheme, address in (
        ("http", "100.128.0.1"),
        ("https", "10.0.0.1"),
        ("https", "169.254.0.1"),
        ("ftp", "::1"),
    ):
        with pytest.raises(ForbiddenUrlError):
            check_address(scheme, address, allow_loopback=True)


def test_the_certificate_is_checked(endpoints, tmp_path, monkeypatch):
    certificate = self_signed(tmp_path)
    with serving(lambda *_: 200, certificate) as (url, _):
        endpoint = endpoints.add(url).endpoint
        assert deliver(endpoints, endpoint) == [None]
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert deliver(endpoints, endpoint) == [200]

import base64
import json

from command import waxmark
from delivery import BODY, NOW, URL, Delivery
from signer import SCHEMES


def test_every_scheme_is_listed_and_signs_as_the_reference_does():
    listed = json.loads(waxmark("schemes", "--json")[1])
    assert {name for scheme in listed for name in [scheme["name"], *scheme["aliases"]]} == set(SCHEMES)
    for name in SCHEMES:
        assert name in waxmark("schemes")[1]
        expected = "".join(f"{n}: {v}\n" for n, v in Delivery(name, hints=name == "timestamped").headers)
        assert waxmark("sign", "--scheme", name, "--now", NOW, "--id=msg_1", "--url", URL, stdin=BODY) == (
            0,
            expected,
        )


def test_a_printed_description_is_a_custom_scheme(tmp_path):
    (tmp_path / "scheme.json").write_text(waxmark("schemes", "github")[1])
    (tmp_path / "headers").write_text(waxmark("sign", "--scheme", tmp_path / "scheme.json", stdin=BODY)[1])
    assert waxmark("verify", "--scheme=github", "-H", f"@{tmp_path}/headers", stdin=BODY)[0] == 0


def test_secret():
    first, second = (waxmark("secret", secret=None)[1] for _ in range(2))
    assert first != second and len(base64.b64decode(first.removeprefix("whsec_"))) == 32

import base64
import json
import os
from pathlib import Path
from typing import get_args

import pytest
from waxmark import ConfigError, ErrorCode, Secret, Signer, VerificationError, Verifier

VECTORS = Path(os.environ.get("WAXMARK_VECTORS", Path(__file__).parents[2] / "tests/vectors"))
VERIFIED = ("secret_id", "timestamp", "timestamp_signed", "event_id", "event_key")


def cases(pattern):
    found = [case for path in VECTORS.glob(pattern) for case in json.loads(path.read_text())]
    assert found
    return found


def build(kind, case):
    return kind(case["scheme"], [Secret(**secret) for secret in case["secrets"]], **case["options"])


def call(method, case, *headers, **more):
    keywords = {name: case.get(name) for name in ("now", "url", "method")}
    return method(base64.b64decode(case["body_b64"]), *headers, **keywords, **more)


def run(pattern, outcome):
    for case in cases(pattern):
        try:
            assert outcome(case) == case["expect"], case["name"]
        except VerificationError as error:
            assert {"result": error.code, "skew": error.skew} == case["expect"], case["name"]
        except ConfigError as error:
            assert case["expect"]["result"] == "config_error", case["name"]
            assert case["expect"]["message"] in str(error), case["name"]


def test_verify_vectors():
    def verify(case):
        verified = call(build(Verifier, case).verify, case, case["headers"])
        return {"result": "ok"} | {name: getattr(verified, name) for name in VERIFIED}

    run("verify-*.json", verify)


def test_sign_vectors():
    def sign(case):
        made = call(build(Signer, case).sign, case, id=case.get("id"), headers=case["headers"])
        return {"result": "ok", "headers": made}

    run("sign-*.json", sign)


def test_diagnosis_vectors():
    def diagnose(case):
        findings = call(build(Verifier, case).diagnose, case, case["headers"])
        return {"findings": [{"code": found.code, "proven": found.proven} for found in findings]}

    run("diagnosis.json", diagnose)


def test_the_type_of_codes_lists_each_one():
    results = {case["expect"]["result"] for case in cases("verify-*.json")}
    assert results - {"ok", "config_error"} == set(get_args(ErrorCode))


if "WAXMARK_EXTRA_VECTORS" in os.environ:

    def test_published_deliveries():
        published = json.loads(Path(os.environ["WAXMARK_EXTRA_VECTORS"]).read_text())
        assert published
        for case in published:
            verify = Verifier(case["scheme"], case["secret"]).verify
            body = call(verify, case, case["headers"]).body
            changed = case | {"body_b64": base64.b64encode(bytes([body[0] ^ 1]) + body[1:])}
            with pytest.raises(VerificationError) as refusal:
                call(verify, changed, case["headers"])
            assert refusal.value.code == "signature_mismatch"

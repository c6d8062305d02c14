"""Writes the conformance vectors into the folder given. Each verdict is stated by its case."""

import json
import sys
from pathlib import Path

import bytes_cases
import config_cases
import diagnosis_cases
import event_cases
import scheme_cases
import verdict_cases

FILES = {
    "verify-schemes": scheme_cases.verify,
    "verify-verdict": verdict_cases.verify,
    "verify-bytes": bytes_cases.verify,
    "verify-events": event_cases.verify,
    "verify-config": config_cases.verify,
    "sign-schemes": scheme_cases.sign,
    "sign-custom": config_cases.sign,
    "diagnosis": diagnosis_cases.diagnose,
}


def write(path, cases):
    path.write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")


if __name__ == "__main__":
    for name, cases in FILES.items():
        write(Path(sys.argv[1], f"{name}.json"), cases())

#!/usr/bin/env bash
# Each build of examples/verify.c accepts a delivery that Python signed, and refuses a forged one.
set -euo pipefail
export WAXMARK_SECRET=example
signature=sha256=$(python3 -c 'import hmac; print(hmac.digest(b"example", b"genuine", "sha256").hex())')

for program in "$@"; do
  "$program" github genuine X-Hub-Signature-256 "$signature" | grep -q '^accepted'
  refusal=$("$program" github forged X-Hub-Signature-256 "$signature") && exit 1
  [[ $refusal == signature_mismatch:* ]]
done

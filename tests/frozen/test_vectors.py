"""The published vectors hold for Wye, and for the verifier that was written from docs/records.md."""

import json
from pathlib import Path

import rfc8785

from tests.records import independent
from wye.matches.model import chain, chance
from wye.records.export import Record
from wye.records.keys import Key

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_text(encoding="utf-8"))
SECRET, MATCH = VECTORS["secret"], VECTORS["match"]


def test_chain():
    for case in VECTORS["chain"]:
        prev, event = case["prev"], case["event"]
        assert chain.link(prev, event) == independent.hash_of(event, prev) == event["hash"]


def test_commitment_and_nonces():
    assert chance.commitment(SECRET) == independent.sha256(bytes.fromhex(SECRET)) == VECTORS["commitment"]
    digest = chance.NO_NONCES
    for case in VECTORS["nonces"]:
        nonce = case["nonce"]
        assert chance.mix_nonce(digest, nonce) == independent.sha256(f"{digest}:{nonce}") == case["after"]
        digest = case["after"]


def test_dice():
    for case in VECTORS["randrange"]:
        inputs = (SECRET, MATCH, case["ply"], case["nonces"])
        for randrange in (chance.DerivedDice(*inputs).randrange, independent.dice(*inputs)):
            assert [randrange(case["n"]) for _ in case["results"]] == case["results"]


def test_salts_and_seals():
    for case in VECTORS["seals"]:
        salt, action = case["salt"], case["action"]
        assert (
            chance.salt(SECRET, MATCH, case["ply"]) == independent.salt_of(SECRET, MATCH, case["ply"]) == salt
        )
        assert chance.seal(salt, action) == independent.sha256(f"{salt}:{action}") == case["seal"]


def test_signature():
    case = VECTORS["signature"]
    key, message = Key.from_seed(bytes.fromhex(case["private_key"]), 0), case["message"].encode()
    assert Record(**case["summary"], events=[]).signed_bytes() == rfc8785.dumps(case["summary"]) == message
    assert (key.id, key.public_key) == (case["key_id"], case["summary"]["public_key"])
    assert key.sign(message) == case["signature"]

"""A verifier of chain, signature and chance that follows docs/records.md and imports nothing from Wye.

It does not know the rules, so it takes the number of dice from each roll, and follows Yspahan's deck only
until it first runs out.
"""

import hashlib
import hmac
import itertools

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

ZEROS = "0" * 64
CARDS = ["camels", "caravan", "gold", "nocamels", "nogold", "sellcamels", "sellgold", "stall", "swap"]


def sha256(data):
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def mac(secret, *parts):
    return hmac.digest(bytes.fromhex(secret), ":".join(map(str, parts)).encode(), "sha256")


def without(fields, *names):
    return {name: value for name, value in fields.items() if name not in names}


def hash_of(event, prev):
    hidden = ("action", "salt") if event["type"] == "dealt" else ()
    return sha256(rfc8785.dumps(without(event, "hash", *hidden) | {"prev": prev}))


def salt_of(secret, match, ply):
    return mac(secret, "salt", match, ply)[:16].hex()


def dice(secret, match, ply, nonces):
    words = (
        int.from_bytes(mac(secret, "chance", match, ply, nonces, i)[:4], "big") for i in itertools.count()
    )
    return lambda n: next(word for word in words if word < 2**32 - 2**32 % n) % n


def check(record, public_key):
    """Gives the number of chance outcomes that were derived again."""
    events, head = record["events"], ZEROS
    for version, event in enumerate(events, 1):
        head = hash_of(event, head)
        assert (event["version"], event["hash"]) == (version, head)
    assert (record["count"], record["head"]) == (len(events), head)
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)).verify(
        bytes.fromhex(record["signature"]), rfc8785.dumps(without(record, "events", "signature"))
    )
    secret = next((event["secret"] for event in events if event["type"] == "ended"), None)
    if secret is None or record["imported"]:
        return 0
    assert sha256(bytes.fromhex(secret)) == events[0]["commitment"]
    return sum(check_chance(events, secret, record["match"]))


def check_chance(events, secret, match):
    nonces, deck = ZEROS, sorted(CARDS * 2)
    for card in events[0].get("start", {}).get("discard", ()):
        deck.remove(card)
    for event in events:
        if "nonce" in event:
            nonces = sha256(nonces + ":" + event["nonce"])
        if event["type"] == "rolled":
            randrange = dice(secret, match, event["ply"], nonces)
            for colour in event["action"].split(":")[1:]:
                assert colour == "".join(sorted(str(randrange(6) + 1) for _ in colour))
            yield 1
        if event["type"] == "dealt":
            assert event["salt"] == salt_of(secret, match, event["ply"])
            assert event["seal"] == sha256(event["salt"] + ":" + event["action"])
            if deck:
                index = dice(secret, match, event["ply"], nonces)(len(deck))
                assert event["action"] == "card:" + deck.pop(index)
                yield 1

"""A valid request for each of the staff's commands."""

WHY = {"why": "A test"}
STAFF_BODIES = {
    **dict.fromkeys(("ban", "unban", "offer_reset", "invite", "revoke_invitation", "close_report"), WHY),
    **dict.fromkeys(("silence", "delete_message"), WHY),
    "appoint": WHY | {"role": "moderator"},
    "ask_evidence": {},
    "rename": WHY | {"name": "Another name"},
    "rule": WHY | {"ruling": "pause"},
    "void_matches": WHY | {"since": 0},
}

"""What a bad network, a later server or a dishonest one does to requests and replies."""

import json

import httpx

ME, OPEN = {"kind": "me"}, {"kind": "open"}


def start(game, first, *others, **terms):
    view = first.create_match(game, [ME, *[OPEN] * len(others)], **terms)
    for other in others:
        other.join(view)
    return first.get_match(view)


def play(view, clients, actions):
    """The first legal action, by whoever is to act. Gives the last reply."""
    for _ in range(actions):
        client = clients[view.to_act]
        view = client.get_match(view)
        view = client.act(view, view.legal_actions[0])
    return view


def lose_first_replies():
    """Each command is carried out, and its first reply is lost."""
    lost = set()

    def meddle(request, onward):
        reply = onward(request)
        command = (request.url.path, request.content, request.headers.get("Idempotency-Key"))
        if request.method == "GET" or command in lost:
            return reply
        lost.add(command)
        raise httpx.ReadTimeout("timed out")

    return meddle


def rewrite(change):
    """Passes each JSON reply, and each message of a stream, through `change`."""

    def frames(reply):
        for frame in reply.stream:
            before, found, data = frame.partition(b"data: ")
            yield before + found + json.dumps(change(json.loads(data))).encode() + b"\n\n" if found else frame

    def meddle(request, onward):
        reply = onward(request)
        kind = reply.headers.get("Content-Type", "")
        if kind == "text/event-stream":
            return httpx.Response(200, content=frames(reply))
        if kind.endswith("json"):
            return httpx.Response(reply.status_code, json=change(json.loads(reply.read())))
        return reply

    return meddle


def cut_streams(after_frames):
    """Each stream breaks in the middle of the frame that follows those."""

    def frames(reply):
        for number, frame in enumerate(reply.stream, 1):
            yield frame
            if number == after_frames:
                yield b'id: 999\ndata: {"id": "half a mess'
                return

    def meddle(request, onward):
        reply = onward(request)
        is_stream = reply.headers.get("Content-Type") == "text/event-stream"
        return httpx.Response(200, content=frames(reply)) if is_stream else reply

    return meddle


def take_back(site, view, commands):
    """As a failover does without the replica wait."""
    [(key, entries)] = [(key, entries) for key, entries in site.logs().items() if view.id.encode() in key]
    site.store.delete(key)
    for entry_id, fields in entries[:-commands]:
        site.store.xadd(key, fields, id=entry_id)
    site.restart()

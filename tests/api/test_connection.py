"""HTTP/1.1 on the wire, against an app that echoes what it is given."""

import http.client
import json
import socket
import threading

import pytest

from wye_http.connection import MAX_HEAD_BYTES, MAX_HEADERS, MAX_TARGET_BYTES, Connection


def echo(environ, start_response):
    if environ["PATH_INFO"] == "/pieces":
        start_response("200 OK", [])
        return [b"one", b"", b"two"]
    body = b"" if environ["PATH_INFO"] == "/unread" else environ["wsgi.input"].read()
    texts = {name: value for name, value in environ.items() if isinstance(value, str)}
    reply = json.dumps(texts | {"body": body.decode()}).encode()
    start_response("200 OK", [("Content-Length", str(len(reply)))])
    return [reply]


class Wire:
    def __init__(self, client, connection):
        self.client, self.connection, self.file = client, connection, client.makefile("rb")

    def ask(self, request=b""):
        self.client.sendall(request)
        status, headers = int(self.file.readline().split()[1]), http.client.parse_headers(self.file)
        size = int(headers.get("Content-Length", 0))
        return status, headers, json.loads(self.file.read(size)) if size else None

    def rest(self):
        """All that comes until the server closes the connection."""
        self.client.shutdown(socket.SHUT_WR)
        return self.file.read()


@pytest.fixture
def wire():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        client = socket.create_connection(listener.getsockname(), timeout=30)
        accepted, address = listener.accept()
    connection = Connection(accepted, address[0], echo)

    def serve():
        with accepted:
            connection.serve()

    threading.Thread(target=serve, daemon=True).start()
    with client, (made := Wire(client, connection)).file:
        yield made


def post(body, *headers, path="/"):
    return "\r\n".join([f"POST {path} HTTP/1.1", *headers, "", body]).encode()


def test_requests_that_come_together_are_answered_in_order(wire):
    wire.client.sendall(post("ab", "Content-Length: 2") + b"GET /caf%C3%A9?a=%20 HTTP/1.1\r\n\r\n")
    assert wire.ask()[2]["body"] == "ab"
    second = wire.ask()[2]
    assert (second["PATH_INFO"].encode("latin-1").decode(), second["QUERY_STRING"]) == ("/café", "a=%20")


def test_a_request_can_come_a_byte_at_a_time(wire):
    for byte in post(
        "2\r\nab\r\n1\r\nc\r\n0\r\n\r\n", "Transfer-Encoding: chunked", "Accept: a", "Accept: b"
    ):
        wire.client.sendall(bytes([byte]))
    seen = wire.ask()[2]
    assert (seen["body"], seen["HTTP_ACCEPT"]) == ("abc", "a,b")


def test_no_header_can_pass_for_another(wire):
    trailer = "0\r\nAuthorization: late\r\n\r\n"
    seen = wire.ask(post(trailer, "X_Forwarded_For: 10.0.0.1", "Transfer-Encoding: chunked"))[2]
    assert not {"HTTP_X_FORWARDED_FOR", "HTTP_AUTHORIZATION"} & seen.keys()


def test_a_client_that_expects_to_be_asked_for_the_body_is(wire):
    assert wire.ask(post("", "Content-Length: 2", "Expect: 100-continue"))[0] == 100
    assert wire.ask(b"ab")[2]["body"] == "ab"


def test_an_offer_of_http_2_is_passed_over(wire):
    """Java's client makes one with every first request."""
    assert wire.ask(post("ab", "Connection: Upgrade", "Upgrade: h2c", "Content-Length: 2"))[2]["body"] == "ab"
    assert wire.ask(post("c", "Content-Length: 1"))[2]["body"] == "c"


@pytest.mark.parametrize(
    ("protocol", "ending"),
    [("1.1", b"\r\n\r\n3\r\none\r\n3\r\ntwo\r\n0\r\n\r\n"), ("1.0", b"\r\n\r\nonetwo")],
)
def test_a_stream_is_framed_as_the_client_can_read_it(wire, protocol, ending):
    wire.client.sendall(f"GET /pieces HTTP/{protocol}\r\n\r\n".encode())
    assert wire.rest().endswith(ending)


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        (b"\x16\x03\x01 a greeting in TLS", 400),
        (post("0\r\n\r\n", "Content-Length: 5", "Transfer-Encoding: chunked"), 400),
        (post("ab", "Content-Length: 1", "Content-Length: 2"), 400),
        (post("", "Content-Length: -1"), 400),
        (post("", path="/" + "a" * MAX_TARGET_BYTES), 414),
        (post("", *["A: b"] * (MAX_HEADERS + 1)), 431),
        (post("", "A: " + "b" * 2 * MAX_HEAD_BYTES), 431),
    ],
    ids=["TLS", "two framings", "two lengths", "negative length", "address", "many headers", "long header"],
)
def test_what_cannot_be_read_is_refused_and_ends_the_connection(wire, request_, status):
    answered, headers, problem = wire.ask(request_)
    assert (answered, problem["status"], headers["Connection"]) == (status, status, "close")
    assert wire.rest() == b""


def test_a_large_body_that_is_left_unread_is_never_taken_for_a_request(wire):
    inside = "GET / HTTP/1.1\r\n\r\n" * 10_000
    status, headers, _ = wire.ask(post(inside, f"Content-Length: {len(inside)}", path="/unread"))
    assert (status, headers["Connection"], wire.rest()) == (200, "close", b"")


@pytest.mark.parametrize("end", [Connection.close_when_idle, Connection.hang_up])
def test_an_idle_connection_can_be_ended(wire, end):
    assert wire.ask(post(""))[1]["Connection"] == "keep-alive"
    end(wire.connection)
    assert wire.file.read() == b""

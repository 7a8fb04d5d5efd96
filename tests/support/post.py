"""A push service and a mail server on loopback, which can refuse or hang."""

import asyncio
import base64
import email
import email.policy
import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
from aiosmtpd.controller import Controller
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from wye_cli.valkey import free_port


class PushService:
    """`answer` is a status, or "hang". `requests` holds the headers and the decrypted message of each."""

    def __init__(self):
        self.answer, self.requests, self.stopping = 201, [], threading.Event()
        key, secret, service = ec.generate_private_key(ec.SECP256R1()), os.urandom(16), self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                message = json.loads(http_ece.decrypt(body, private_key=key, auth_secret=secret))
                service.requests.append((self.headers, message))
                if service.answer == "hang":
                    service.stopping.wait()
                    return
                self.send_response(service.answer)
                self.send_header("Location", "/elsewhere")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        keys = {
            "p256dh": key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint),
            "auth": secret,
        }
        self.subscription = {
            name: base64.urlsafe_b64encode(one).decode().rstrip("=") for name, one in keys.items()
        }
        self.subscription["endpoint"] = f"{self.origin}/a-browser"

    @property
    def titles(self):
        return [message["title"] for _, message in self.requests]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()


class MailServer:
    """`answer` is an SMTP reply to each message, or "hang". `messages` holds all that were handed over."""

    def __init__(self, **options):
        self.answer, self.messages, self.raw, self.port = "250 OK", [], [], free_port()
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="wye.test", **options)
        self.settings = {"smtp_url": f"smtp+plain://127.0.0.1:{self.port}", "mail_from": "club@wye.test"}
        self.settings["public_url"] = "https://a-club-with-a-long-name.wye.test"

    async def handle_DATA(self, server, session, envelope):
        self.raw.append(envelope.content)
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        if self.answer == "hang":
            await asyncio.Event().wait()
        return self.answer

    def code(self, kind):
        """The code of the latest message's link of this kind."""
        return re.search(rf"/#/{kind}/(\w+)", self.messages[-1].get_content())[1]

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

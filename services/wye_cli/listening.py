"""The address that a server listens on."""

import errno
import http.client
import socket

import click

host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines connect."
)
port_option = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))


def listen(host: str, port: int) -> socket.socket:
    host = host.removeprefix("[").removesuffix("]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=4096)
    except (OSError, TypeError) as error:  # A TypeError for a name that cannot be encoded.
        cause = getattr(error, "errno", None)
        if cause == errno.EADDRINUSE:
            advice = f"Port {port} is in use. Stop what listens there, or choose another with --port."
        elif cause == errno.EACCES:
            advice = f"Port {port} needs root. Choose one above 1023 with --port."
        else:
            advice = f"{host!r} is not an address of this machine. Choose another with --host."
        raise click.ClickException(advice) from None


def url_of(listener: socket.socket) -> str:
    """Return the URL at which this machine reaches a listening socket."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def answers_ok(url: str, path: str) -> bool:
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=1)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()

"""The Compose file's services as plain processes. Only addresses and paths are changed."""

import itertools
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
import yaml

from tests.support.people import eventually
from tests.support.postgres import Postgres
from tests.support.processes import Process, environment
from tests.support.tools import need
from wye_cli import valkey
from wye_cli.supervisor import wye

DEPLOY = Path(__file__).parents[2] / "deploy"
PASSWORDS = {"STORE_PASSWORD": "the-password-of-the-store", "ARCHIVE_PASSWORD": "the-password-of-the-archive"}


def services(file="compose.yaml", **variables):
    """The services of a Compose file, with its `${NAME:-default}` filled in."""
    variables = PASSWORDS | variables
    text = re.sub(
        r"\$\{(\w+):([-?])(.*?)\}",
        lambda found: variables[found[1]] if found[2] == "?" else variables.get(found[1], found[3]),
        (DEPLOY / file).read_text(),
    )
    return yaml.safe_load(text)["services"]


def port_of(service):
    """The port that its command listens on, if it names one."""
    pairs = itertools.pairwise(service.get("command", ()))
    return next((value for name, value in pairs if name in ("--port", "-p") and value.isdigit()), None)


def answers(url, **more):
    try:
        return httpx.get(url, trust_env=False, **more).is_success
    except httpx.TransportError:
        return False


class Stack(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.services = folder, services(WYE_AI_PROCESSES="1", WYE_ARCHIVE_AFTER="1")
        self.running, self._taken = {}, set()
        self.ports = {
            name: [self._port() for _ in range(service.get("scale", 1))]
            for name, service in self.services.items()
            if "--port" in service.get("command", ())
        }

    def start(self):
        self.database = self._run_database()
        for name, service in self.services.items():
            if name not in ("nginx", "database") and "profiles" not in service:
                self.running[name] = [self._run(name, copy) for copy in range(service.get("scale", 1))]
        for url in (*self.urls("command"), *self.urls("query")):
            self._wait_for(f"{url}/healthz")
        self._wait_for(f"{self.urls('query')[0]}/readyz")

    def urls(self, name):
        return [f"http://127.0.0.1:{port}" for port in self.ports[name]]

    def nginx(self, *overlays):
        """Starts nginx with the files that Compose mounts. Its `ports` map the container's to ours."""
        root = self.folder / f"nginx-{len(self.running)}"
        (root / "tmp").mkdir(parents=True)
        service, ports = self.services["nginx"], {}
        for layer in (service, *(services(file)["nginx"] for file in overlays)):
            ports |= {one.split(":")[-1]: self._port() for one in layer["ports"]}
            for volume in layer["volumes"]:
                self._mount(root, *volume.split(":")[:2])
        for file in (root / "etc/wye").glob("*.conf"):
            text = file.read_text().replace(" /etc/wye", f" {root}/etc/wye")
            text = re.sub(r"listen (\d+)", lambda found: f"listen 127.0.0.1:{ports[found[1]]}", text)
            file.write_text(re.sub(r"server (\w+:\d+)(.*;)", self._servers, text))
        command = [f"{root}{word}" if word.startswith("/") else word for word in service["command"]]
        # Started by root, its workers would become a user who cannot enter the test's folder.
        command += ["-g", "user root;"] if os.geteuid() == 0 else []
        process = self.enter_context(Appending([need(*service["entrypoint"]), *command], root / "log"))
        process.ports, self.running[root.name] = ports, [process]
        self._wait_until((root / "tmp/nginx.pid").exists)
        return process

    def certify(self):
        """Makes a certificate for 127.0.0.1 where the TLS overlay looks for one."""
        (tls := self.folder / "tls").mkdir()
        words = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout tls.key -out tls.crt"
        names = ["-subj", "/CN=wye", "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([need("openssl"), *words.split(), *names], cwd=tls, check=True, capture_output=True)
        return tls / "tls.crt"

    def _run(self, name, copy):
        service = self.services[name]
        command = [word.replace("0.0.0.0", "127.0.0.1") for word in service["command"]]
        if name in self.ports:
            command[command.index("--port") + 1] = str(self.ports[name][copy])
        if command[0] == "valkey-server":
            command = [valkey.find(), *command[1:], "--bind", "127.0.0.1"]
        else:
            command = wye(*command)
        (home := self.folder / name).mkdir(exist_ok=True)
        return self.enter_context(Process(command, home / f"{copy}.log", env=self.variables(name), cwd=home))

    def variables(self, name):
        env = {key: value for key, value in environment().items() if not key.startswith("WYE_")}
        for key, value in self.services[name].get("environment", {}).items():
            value = re.sub(r"(?<=@)\w+:\d+", lambda found: self._addresses(found[0])[0], value)
            env[key] = value.replace("/data", str(self.folder / name))
        return env

    def _run_database(self):
        """Does what the image's entry point does with its variables: a database, behind a password."""
        server, given = self.enter_context(Postgres()), self.services["database"]["environment"]
        user, database = given["POSTGRES_USER"], given["POSTGRES_DB"]
        rules = ["host postgres all 127.0.0.1/32 trust", "host all all 127.0.0.1/32 scram-sha-256"]
        (server.folder / "data/pg_hba.conf").write_text("\n".join(rules))
        with psycopg.connect(server.url(), autocommit=True) as connection:
            connection.execute(f"ALTER ROLE {user} PASSWORD '{given['POSTGRES_PASSWORD']}'")
            connection.execute(f"CREATE DATABASE {database} OWNER {user}")
            connection.execute("SELECT pg_reload_conf()")
        self.ports["database"] = [server.port]
        return server

    def _mount(self, root, source, target):
        (inside := root / target.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
        if source.endswith(".conf"):
            shutil.copy(DEPLOY / source, inside)
        else:
            inside.symlink_to(self.folder / source)

    def _servers(self, found):
        """As Compose's DNS gives an address for each copy."""
        return " ".join(f"server {address}{found[2]}" for address in self._addresses(found[1]))

    def _addresses(self, address):
        name, port = address.split(":")
        assert port == port_of(self.services[name]), f"nothing listens at {address}"
        return [f"127.0.0.1:{port}" for port in self.ports[name]]

    def _port(self):
        self._taken.add(port := eventually(lambda: (one := valkey.free_port()) not in self._taken and one))
        return port

    def _wait_for(self, url):
        self._wait_until(lambda: answers(url))

    def _wait_until(self, check):
        def alive_and_true():
            for copies in self.running.values():
                for one in copies:
                    assert one.process.poll() is None, one.log.read_text()
            return check()

        eventually(alive_and_true, 200)


class Appending(Process):
    """nginx opens /dev/stdout anew, so its errors would overwrite its other lines."""

    def start(self):
        with self.log.open("a") as output:
            self.process = subprocess.Popen(self.argv, stdout=output, stderr=output, process_group=0)
        self.pid = self.process.pid

"""The store in each shape that Wye supports, on loopback."""

import contextlib
import itertools
import re
import secrets

from tests.chaos.network import HALVES, Network
from tests.support.people import eventually
from tests.support.processes import Process
from wye.storage.connection import STORE_FAULTS, answers, connect
from wye_cli import valkey

_PATIENCE = 90
_BALLAST = 4 * 1024 * 1024
_REPLICATING = ("repl-diskless-sync-delay 0", "repl-ping-replica-period 1")
_PRIMARY = "wye"


def soon(check):
    """The first true answer of `check`, which may meet servers that are down."""

    def attempt():
        with contextlib.suppress(*STORE_FAULTS):
            return check()

    return eventually(attempt, _PATIENCE)


class Server(Process):
    def __init__(self, folder, password, *settings, arguments=(), network=None):
        """On a `network`, `port` and `url` lead through it, and only `client` goes straight to the server."""
        folder.mkdir(parents=True)
        self.name, self.password, own_port = folder.name, password, valkey.free_port()
        self.port = network.front(self.name, own_port) if network else own_port
        self.url, self._own_url = (f"redis://:{password}@127.0.0.1:{port}" for port in (self.port, own_port))
        self.client = connect(self._own_url)
        lines = ["bind 127.0.0.1", f"port {own_port}", f"requirepass {password}", "logfile server.log"]
        if network:
            lines += [f"bind-source-addr {network.address_of(self.name)}"]
            lines += [f"user {HALVES[1]} on >{password} ~* &* +@all"]
            lines += ["cluster-announce-ip 127.0.0.1", f"cluster-announce-port {self.port}"]
        (folder / "server.conf").write_text("\n".join([*lines, *settings, ""]))
        super().__init__([valkey.find(), "./server.conf", *arguments], folder / "output.log", cwd=folder)

    def start(self):
        super().start()
        eventually(lambda: self.process.poll() is not None or answers(self._own_url), _PATIENCE)
        assert self.process.poll() is None, f"{self.name} did not start: see {self.log.parent}"

    @property
    def replication(self):
        return self.client.info("replication")

    @property
    def is_primary(self):
        return self.replication["role"] == "master"


class Shape:
    """Servers that stop together. `settings` are the `WYE_*` settings that reach them."""

    broker = network = None

    def __init__(self, folder, *, durable=True, partitions=False):
        """With `partitions`, all traffic to and between the servers crosses a `network` that can be cut."""
        self._has_network = partitions
        self.folder, self.password, self.nodes = folder, secrets.token_hex(12), []
        self._persistence = valkey.DURABLE if durable else ("appendonly no",)
        self._stack = contextlib.ExitStack()
        self.settings = {} if durable else {"unsafe_store": True}

    def __enter__(self):
        with contextlib.ExitStack() as self._stack:
            if self._has_network:
                self.network = self._stack.enter_context(Network())
            self.settings |= self._build()
            self.wait_until_healthy()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def wait_until_healthy(self):
        """Wait until every node is up and every replica is in step."""
        soon(lambda: all(node.client.ping() for node in self.nodes))

    def primaries(self):
        return [node for node in self.nodes if node.is_primary]

    @contextlib.contextmanager
    def full(self, node):
        """Its memory is limited to a little more than it uses, and then taken up."""
        key, client = self._key_on(node), node.client
        client.config_set("maxmemory", client.info("memory")["used_memory"] + _BALLAST // 4)
        try:
            client.setrange(key, 4 * _BALLAST, "x")
            yield
            client.delete(key)
        finally:
            client.config_set("maxmemory", 0)

    def _key_on(self, node):
        return "ballast"

    def _server(self, name, *settings, **more):
        server = Server(self.folder / name, self.password, *settings, network=self.network, **more)
        return self._stack.enter_context(server)

    def _node(self, *settings):
        common = ('save ""', "maxmemory-policy noeviction", f"masterauth {self.password}", *_REPLICATING)
        self.nodes.append(self._server(f"node-{len(self.nodes)}", *common, *self._persistence, *settings))
        return self.nodes[-1]

    def _plain_broker(self):
        self.broker = self._server("broker", 'save ""')
        return {"broker_url": self.broker.url}


class OneNode(Shape):
    def _build(self):
        return {"store_url": self._node().url, **self._plain_broker()}


class Replicated(Shape):
    """Each primary has one replica, and commands wait for it."""

    def wait_until_healthy(self):
        soon(self._in_step)

    def replica_of(self, primary):
        return next(node for node in self.nodes if node.replication.get("master_port") == primary.port)

    @contextlib.contextmanager
    def cut(self, primary):
        """The replica stays up, but the primary has hung up on it and refuses its password."""
        replica = self.replica_of(primary)
        replica.client.config_set("masterauth", "cut")
        try:
            primary.client.client_kill_filter(_type="replica")
            yield replica
        finally:
            replica.client.config_set("masterauth", self.password)

    def _in_step(self):
        states = [node.replication for node in self.nodes]
        linked = [state["master_port"] for state in states if state.get("master_link_status") == "up"]
        served = [
            node.port
            for node, state in zip(self.nodes, states, strict=True)
            if state["role"] == "master" and state.get("slave0", {}).get("state") == "online"
        ]
        return len(linked) * 2 == len(self.nodes) and sorted(linked) == sorted(served)


class Cluster(Replicated):
    def wait_until_healthy(self):
        soon(lambda: self._in_step() and all(map(self._sees_all_well, self.nodes)))

    def hand_over(self, primary):
        replica = self.replica_of(primary)
        # A replica drops the request if the two cannot get in step within five seconds.
        while not replica.is_primary:
            _cluster(replica, "FAILOVER")
            with contextlib.suppress(AssertionError):
                eventually(lambda: replica.is_primary, 8)

    def add_empty_node(self):
        node = self._node("cluster-enabled yes", f"cluster-port {(bus := valkey.free_port())}")
        _cluster(self.nodes[0], "MEET", "127.0.0.1", node.port, bus)
        soon(lambda: b"cluster_state:ok" in _cluster(node, "INFO"))
        return node

    def _build(self):
        buses = []
        for index in range(6):
            bus = valkey.free_port()
            buses.append(self.network.front(f"node-{index}", bus) if self.network else bus)
            ports = f"cluster-port {bus}", f"cluster-announce-bus-port {buses[-1]}"
            self._node("cluster-enabled yes", "cluster-node-timeout 2000", *ports)
        for index, node in enumerate(self.nodes[:3]):
            _cluster(node, "SET-CONFIG-EPOCH", index + 1)
            _cluster(node, "ADDSLOTSRANGE", 16384 * index // 3, 16384 * (index + 1) // 3 - 1)
        for node, (other, bus) in itertools.product(self.nodes[:3], zip(self.nodes, buses, strict=True)):
            _cluster(node, "MEET", "127.0.0.1", other.port, bus)
        for primary, replica in zip(self.nodes[:3], self.nodes[3:], strict=True):
            soon(lambda one=primary, other=replica: _cluster(other, "REPLICATE", _cluster(one, "MYID")))
        hosts = ",".join(f"127.0.0.1:{node.port}" for node in self.nodes)
        return {"store_url": f"redis://:{self.password}@{hosts}", "replica_wait": 1, **self._plain_broker()}

    def _sees_all_well(self, node):
        table = _cluster(node, "NODES").decode()
        whole = table.count("slave") == table.count("master") == 3 and not re.search("fail|handshake", table)
        return whole and b"cluster_state:ok" in _cluster(node, "INFO")

    def _key_on(self, node):
        own = next(line for line in _cluster(node, "NODES").decode().splitlines() if "myself" in line)
        low, high = map(int, own.split()[8].split("-"))
        keys = (f"ballast{number}" for number in range(1000))
        return next(key for key in keys if low <= _cluster(node, "KEYSLOT", key) <= high)


class Sentinel(Replicated):
    """Three sentinels watch one primary. The broker is another database of it, so it fails over too."""

    def wait_until_healthy(self):
        soon(lambda: self._in_step() and all(map(self._sees_all_well, self.sentinels)))

    def _build(self):
        primary = self._node()
        self._node(f"replicaof 127.0.0.1 {primary.port}")
        soon(self._in_step)
        watching = [
            f"sentinel monitor {_PRIMARY} 127.0.0.1 {primary.port} 2",
            f"sentinel auth-pass {_PRIMARY} {self.password}",
            f"sentinel down-after-milliseconds {_PRIMARY} 2000",
            f"sentinel failover-timeout {_PRIMARY} 4000",
        ]
        self.sentinels = [
            self._server(f"sentinel-{n}", *watching, arguments=["--sentinel"]) for n in range(3)
        ]
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        store, broker = (
            f"sentinel://:{self.password}@{hosts}/{_PRIMARY}/{db}?sentinel_password={self.password}"
            for db in (0, 1)
        )
        return {"store_url": store, "broker_url": broker, "replica_wait": 1}

    def _sees_all_well(self, sentinel):
        seen = sentinel.client.sentinel_master(_PRIMARY)
        replicas = [one for one in sentinel.client.sentinel_slaves(_PRIMARY) if one["flags"] == "slave"]
        return seen["flags"] == "master" and seen["num-other-sentinels"] == 2 and len(replicas) == 1


def _cluster(node, *arguments):
    return node.client.execute_command("CLUSTER", *arguments)

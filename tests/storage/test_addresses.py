"""Stores as hosts really set them up: with options in the URL, TLS, ACLs and unsafe replicas."""

import subprocess

import pytest
from kombu.exceptions import OperationalError

from tests.support.people import eventually, ok, refused, start
from tests.support.processes import StoreServer
from tests.support.site import Site
from wye import wiring
from wye.client import Client
from wye.core.settings import Settings
from wye.storage.connection import connect
from wye.storage.fitness import ACL
from wye.storage.store import UnfitStore
from wye_cli.valkey import DURABLE, free_port
from wye_worker.app import make_celery


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    naming = ["-subj", "/CN=store", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", *making.split(), *naming], cwd=folder, check=True, capture_output=True)
    tls = f"tls-port {port}", "tls-cert-file cert.pem", "tls-key-file key.pem", "tls-auth-clients no"
    with StoreServer(folder, *DURABLE, *tls, "unixsocket s.sock") as made:
        login = made.url.partition("//")[2].partition("@")[0]
        made.tls_url, made.unix_url = f"rediss://{login}@127.0.0.1:{port}", f"unix://{login}@{folder}/s.sock"
        made.certificate = folder / "cert.pem"
        yield made


def send_a_task(url):
    with make_celery(Settings(store_url=url)) as app:
        app.send_task("anything", queue="tasks")


@pytest.mark.parametrize(
    "address",
    [
        "{plain}?db=2&socket_keepalive=true",
        "{plain}/2",
        "{server.unix_url}?db=2",
        "{server.tls_url}/2?ssl_ca_certs={server.certificate}",
    ],
)
def test_a_url_means_the_same_to_celery(server, address):
    url = address.format(server=server, plain=server.url.removesuffix("/0"))
    server.client.flushall()
    send_a_task(url)
    assert connect(url).llen("tasks") == 1 and list(server.client.info("keyspace")) == ["db2"]


def test_celery_checks_the_certificate(server):
    with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
        send_a_task(server.tls_url)


@pytest.mark.parametrize("forbidden", ["", "-info", "resetchannels", "-@scripting", "resetkeys"])
def test_the_manuals_acl_is_enough_and_less_is_refused_by_name(server, forbidden):
    server.client.execute_command(
        "ACL", "SETUSER", "wye", "reset", "on", ">secret", *f"{ACL} {forbidden}".split()
    )
    url = f"redis://wye:secret@{server.url.partition('@')[2]}"
    if forbidden:
        with pytest.raises(UnfitStore, match="lacks a permission"):
            wiring.connect(Settings(store_url=url))
        return
    wiring.connect(Settings(store_url=url))
    send_a_task(url)
    site = Site(connect(url), connect(url))
    ann, bo = site.people(2)
    ok(ann.act(start("yote", ann, bo), "c3"))
    site.work()
    assert not server.client.acl_log()


@pytest.mark.parametrize(
    ("name", "wrong", "right"),
    [
        ("appendonly", "no", "yes"),
        ("maxmemory-policy", "allkeys-lru", "noeviction"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
    ],
)
def test_a_primary_that_becomes_unfit_gets_no_more_moves(server, name, wrong, right):
    site = Site(server.client, server.client)
    site.writer.store.checks_fitness = site.reader.store.checks_fitness = True
    ann, bo = site.people(2)
    view = start("yote", ann, bo)
    server.client.config_set(name, wrong)
    try:
        site.clock.advance(2000)  # No failover is quicker.
        reply = ann.act(view, "c3")
        assert refused(reply) == (503, "store_unfit") and f"{name} {right}" in reply.json()["detail"]
        assert name in site.stranger.get("/readyz").json()["detail"] and bo.view(view)["ply"] == 0
        with pytest.raises(UnfitStore, match=name):
            wiring.connect(Settings(store_url=server.url))
    finally:
        server.client.config_set(name, right)
    eventually(lambda: ann.act(view, "c3").is_success)


def test_an_idle_service_writes_little_and_a_running_clock_keeps_every_beat(tmp_path):
    with StoreServer(tmp_path, *DURABLE) as server:
        site = Site(server.client, connect(server.url.removesuffix("0") + "1"), partitions=16)
        ann, bo = site.people(2)
        site.clock.stop()
        start("yote", ann, bo, clock={"days": 3})
        site.work()
        for outage in range(3):
            site.clock.advance(60_000 * outage)
            site.live(3000)

        def written_in_beats():
            before = server.client.info("persistence")["aof_current_size"]
            site.live(150_000, without="projector")
            return server.client.info("persistence")["aof_current_size"] - before

        assert written_in_beats() < 5000
        start("yote", ann, bo, clock={"initial": 600})
        site.work()
        assert written_in_beats() > 100 * 50


def test_a_socks_proxy_in_the_environment_is_no_fault(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:9")
    with Client("http://wye.test") as client:
        assert client.url == "http://wye.test"

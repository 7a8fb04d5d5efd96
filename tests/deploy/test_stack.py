"""The Compose file's commands behind real nginx, with the shipped configuration."""

import json
import re
import signal
import socket
import ssl
import subprocess
import sys
from collections import Counter

import httpx
import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.deploy.stack import DEPLOY, PASSWORDS, Stack, port_of
from tests.support.people import ME, Person, Stranger, ai, eventually, ok, play, refused, start
from tests.support.postgres import program
from tests.support.tools import need
from wye.core.settings import ROLES
from wye.players.service import SIGN_UPS
from wye.records.reading import MAX_BYTES
from wye.storage.connection import connect
from wye_cli.supervisor import wye
from wye_http.endpoint import MAX_BODY_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sends from 127.0.0.2 and its neighbours")


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    need("nginx")
    with Stack(tmp_path_factory.mktemp("stack")) as stack:
        stack.start()
        stack.proxy = stack.nginx()
        stack.url = f"http://127.0.0.1:{stack.proxy.ports['8080']}"
        yield stack


@pytest.fixture
def http(stack):
    with client(stack.url) as http:
        yield http


def client(url, source="127.0.0.1", verify=True):
    transport = httpx.HTTPTransport(local_address=source, verify=verify)
    return httpx.Client(base_url=url, transport=transport, timeout=60, trust_env=False)


def scrape(url):
    text = httpx.get(f"{url}/metrics", trust_env=False, timeout=60).text
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def total(samples, name, **labels):
    return sum(one.value for one in samples if one.name == name and labels.items() <= one.labels.items())


def lines(*processes):
    """Less the last, which may be on its way, and nginx's note on a low limit of open files."""
    written = [line for one in processes for line in one.log.read_text().split("\n")[:-1]]
    return [json.loads(line) for line in written if "setrlimit" not in line]


def sees_each_move_live(http):
    people = [Person(http), Person(http)]
    view = start("yote", *people)
    with people[1].follow(view) as stream:
        for _ in range(3):
            view = play(view, people, 1)
            assert any(cursor == view["version"] for cursor, _ in stream)
        people[0].resign(view)
        assert [message["end"] for _, message in stream][-1]


def test_a_match_with_the_ai_is_played_out_and_every_copy_signs_with_one_key(stack, http):
    ann = Person(http)
    view = play(ann.create("yinsh", ME, ai(), options={"blitz": True}), [ann])
    assert view["status"] == "finished"
    path = f"/v1/matches/{view['id']}/record"
    records = [ok(http.get(url + path)) for url in (stack.url, *stack.urls("query"))]
    assert len({(record["head"], record["public_key"]) for record in records}) == 1
    assert http.head("/v1/games").status_code == 200
    assert refused(http.put("/v1/games")) == (405, "wrong_method")
    assert http.get("/openapi.json").headers["content-encoding"] == "gzip"


def archived_match(stack, http):
    """Two players and their finished match, once it has left the store."""
    people, store = [Person(http), Person(http)], connect(stack.variables("query")["WYE_STORE_URL"])
    view = play(start("yote", *people), people, 4)
    log = f"wye:*:log:{view['id']}"
    assert store.keys(log)
    view = people[0].resign(view)
    eventually(lambda: not store.keys(log), 90)
    return people, view


def test_a_finished_match_moves_to_postgresql_and_is_read_as_before(stack, http):
    (ann, _), view = archived_match(stack, http)
    given = stack.variables("query")
    with psycopg.connect(given["WYE_ARCHIVE_URL"]) as database:
        rows = database.execute("SELECT version FROM logs WHERE match = %s", [view["id"]]).fetchall()
        assert rows == [(view["version"],)] and database.pgconn.used_password
    assert ok(ann.get(f"/v1/matches/{view['id']}/record"))["head"] == view["head"]
    found = ok(ann.get(f"/v1/players/{ann.id}/matches", result="lost"))["matches"]
    assert [one["id"] for one in found] == [view["id"]]
    audit = subprocess.run(wye("audit"), env=given, capture_output=True, text=True, timeout=120)
    assert audit.returncode == 0, audit.stdout + audit.stderr


def test_without_the_database_play_goes_on_and_the_backlog_shows_until_it_is_back(stack, http):
    (_, old), url = archived_match(stack, http), stack.urls("query")[0]
    record = f"/v1/matches/{old['id']}/record"
    stack.database.stop(signal.SIGINT)
    try:
        assert refused(http.get(record)) == (503, "archive_unavailable")
        sees_each_move_live(http)
        eventually(lambda: total(scrape(url), "wye_archive_backlog") > 0)
        assert total(scrape(url), "wye_archive_up") == 0
    finally:
        stack.database.start()
    for url in stack.urls("query"):
        eventually(lambda url=url: total(scrape(url), "wye_archive_up") == 1)
    eventually(lambda: total(scrape(url), "wye_archive_backlog") == 0, 90)
    assert ok(http.get(record))["head"] == old["head"]


def test_a_stream_is_not_held_back(http):
    sees_each_move_live(http)


def test_the_tls_overlay_serves_play_and_redirects_all_but_certbot(stack):
    trusting = ssl.create_default_context(cafile=stack.certify())
    (challenge := stack.folder / "acme/.well-known/acme-challenge").mkdir(parents=True)
    (challenge / "token").write_text("proof")
    ports = stack.nginx("compose.tls.yaml").ports
    with client(f"https://127.0.0.1:{ports['8443']}", verify=trusting) as secure:
        sees_each_move_live(secure)
        assert "max-age" in secure.get("/healthz").headers["strict-transport-security"]
        assert secure.get("/metrics").status_code == 404
    with client(f"http://127.0.0.1:{ports['8080']}") as plain:
        sent_on = plain.post("/v1/players?a=1")
        assert (sent_on.status_code, sent_on.headers["location"]) == (308, "https://127.0.0.1/v1/players?a=1")
        assert plain.get("/.well-known/acme-challenge/token").text == "proof"


def test_the_proxy_has_the_same_limits_on_size_as_the_service(http):
    headers = {"Authorization": f"Bearer {Person(http).token}"}
    for path, body, most in (
        ("/v1/imports", b"Game: yote\nc3 d3 resign\n#", MAX_BYTES),
        ("/v1/players", b"{}", MAX_BODY_BYTES),
    ):
        assert http.post(path, content=body.ljust(most), headers=headers).status_code == 201
        assert refused(http.post(path, content=body.ljust(most + 1), headers=headers)) == (413, "too_large")


def test_what_nginx_cannot_read_gets_a_problem_document(http):
    for reply in (http.get("/" + "a" * 9000), http.get("/", headers={"A": "a" * 9000}), http.get("/%00")):
        assert refused(reply) == (400, "bad_request")


def test_limits_go_by_the_real_address_whatever_a_client_claims(stack):
    most = SIGN_UPS.address.amount
    with client(stack.url, "127.0.0.2") as greedy, client(stack.url, "127.0.0.3") as other:
        replies = [
            greedy.post("/v1/players", headers={"X-Forwarded-For": f"192.0.2.{number % 250}"})
            for number in range(most + 1)
        ]
        assert Counter(reply.status_code for reply in replies) == {201: most, 429: 1}
        assert int(replies[-1].headers["retry-after"]) > 0
        assert other.post("/v1/players", headers={"X-Forwarded-For": "127.0.0.2"}).status_code == 201


def test_each_query_process_counts_the_requests_of_all(stack, http):
    headers = {"Authorization": f"Bearer {Person(http).token}"}
    for url in stack.urls("command") * 3:
        assert http.delete(f"{url}/v1/tickets/{'a' * 16}", headers=headers).status_code == 404
    for url in stack.urls("query") * 5:
        ok(http.get(f"{url}/v1/tickets", headers=headers))

    def counted(url):
        samples, routes = scrape(url), ("cancel_ticket", "list_tickets")
        return [total(samples, "wye_request_seconds_count", route=route) for route in routes]

    eventually(lambda: [counted(url) for url in stack.urls("query")] == [[6, 10], [6, 10]])


@pytest.mark.parametrize(
    ("role", "gauge", "count", "labels"),
    [
        ("think", "wye_oldest_owed_move_seconds", "wye_queue_wait_seconds_count", {"queue": "think"}),
        ("project", "wye_projection_lag_seconds", "wye_projection_seconds_count", {}),
    ],
)
def test_a_stalled_worker_shows_in_the_metrics(stack, http, role, gauge, count, labels):
    (worker,), url, ann = stack.running[role], stack.urls("query")[0], Person(http)
    waits = total(scrape(url), count, **labels)
    worker.process.send_signal(signal.SIGSTOP)
    try:
        ann.create("yinsh", ai(), ME)
        eventually(lambda: total(scrape(url), gauge) > 0.5)
    finally:
        worker.process.send_signal(signal.SIGCONT)
    eventually(lambda: total(scrape(url), gauge) == 0, 90)
    eventually(lambda: total(scrape(url), count, **labels) > waits)


def test_the_alerts_and_the_manual_name_the_metrics_that_exist(stack):
    text = httpx.get(f"{stack.urls('query')[0]}/metrics", trust_env=False, timeout=60).text
    # These need a data folder or a backup, which this stack lacks. Their own tests look for them.
    served = {"wye_disk_free_bytes", "wye_disk_low", "wye_backup_age_seconds"}
    served |= set(re.findall(r"# TYPE (\w+)", text))

    def named(file):
        return set(re.findall(r"\b(wye_\w+?)(?:_bucket|_count)?\b", file.read_text()))

    assert named(DEPLOY.parent / "docs/deploying.md") == served
    assert set() < named(DEPLOY / "prometheus/alerts.yml") <= served


@pytest.mark.parametrize("path", ["/metrics", "/metrics?a=1", "//metrics", "/%6detrics", "/metrics/"])
def test_metrics_are_not_public(stack, http, path):
    assert refused(http.get(stack.url + path)) == (404, "unknown_route")


def test_the_health_checks_pass(stack):
    for name in ("command", "query"):
        service = stack.services[name]
        *_, code = service["healthcheck"]["test"]
        code = code.replace(f":{port_of(service)}/", f":{stack.ports[name][0]}/")
        assert str(stack.ports[name][0]) in code
        subprocess.run([sys.executable, "-c", code], env={}, check=True)
    _, name, *words = (service := stack.services["database"])["healthcheck"]["test"]
    words[words.index(port_of(service))] = str(stack.database.port)
    subprocess.run([program(name), *words], env={}, check=True)


def test_logs_are_json_with_one_request_id_and_no_secrets(stack, http):
    ann = Person(http, name="Ann", password="a long secret")
    view = ann.create("yspahan", ME, ai(), ai(), private=True)
    reply = ann.command(view, "resign", headers={"X-Request-Id": "made-up"})
    secret = ann.events(view)[-1]["secret"]
    ours = [stack.proxy, *(one for name in ("command", "query", *ROLES) for one in stack.running[name])]

    def told():
        found = [line for line in lines(*ours) if line.get("request_id") == reply.headers["x-request-id"]]
        return len(found) == 2 and {line["logger"]: line for line in found}

    found = eventually(told)
    assert (found["wye.requests"]["route"], found["nginx"]["address"]) == ("resign", "127.0.0.1")
    written = "".join(one.log.read_text() for one in ours)
    for hidden in (ann.token, "a long secret", view["id"], secret, *PASSWORDS.values()):
        assert hidden not in written


def test_sigterm_ends_a_stream_cleanly_and_it_resumes_on_the_other_copy(stack, http):
    people = [Person(http), Person(http)]
    view, stopping = start("yote", *people), stack.running["query"][0]
    with client(stack.urls("query")[0]) as direct, Stranger(direct).follow(view) as stream:
        cursor, _ = next(stream)
        stopping.process.terminate()
        # httpx raises if the connection is dropped before the last chunk.
        assert not list(stream)
    people[0].resign(view)
    with client(stack.urls("query")[1]) as direct, Stranger(direct).follow(view, after=cursor) as stream:
        assert next(stream)[1]["events"][0]["version"] == cursor + 1


def test_sigterm_lets_a_command_finish_and_the_other_copy_takes_over(stack, http):
    stopping, address = stack.running["command"][0], ("127.0.0.1", stack.ports["command"][0])
    with socket.create_connection(address, 60) as sending, sending.makefile("rb") as reply:
        sending.sendall(
            b"POST /v1/players HTTP/1.1\r\nHost: wye\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n"
        )
        assert b" 100 " in reply.readline() + reply.readline()
        stopping.process.terminate()
        eventually(lambda: shut(address))
        sending.sendall(b"{}")
        assert b" 201 " in reply.readline()
    assert stopping.process.wait(60) == 0
    assert [http.post("/v1/players").status_code for _ in range(6)] == [201] * 6


def shut(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) != 0


def test_with_no_command_process_clients_are_told_to_retry_and_the_heartbeat_ages(stack, http):
    for one in stack.running["command"]:
        one.kill()
    reply = http.post("/v1/players")
    assert (refused(reply), reply.headers["retry-after"]) == ((503, "service_unavailable"), "1")
    eventually(lambda: total(scrape(stack.urls("query")[1]), "wye_heartbeat_age_seconds") > 2)


def test_workers_and_a_query_process_stop_cleanly_and_queries_go_on(stack, http):
    stopping = [stack.running[name][0] for name in (*ROLES, "query")]
    for one in stopping:
        one.process.terminate()
    assert {one.process.wait(60) for one in stopping} == {0}
    assert not [line for line in lines(*stopping) if line["level"] == "critical" or "error" in line]
    assert [http.get("/v1/games").status_code for _ in range(6)] == [200] * 6

"""What cannot be run without a container engine is checked by its own tools, and against what is run."""

import json
import os
import re
import subprocess

import pytest
import yaml

from tests.deploy.stack import DEPLOY, PASSWORD, option, services
from tests.support.tools import need
from wye.core.settings import Settings


def run(program, *arguments, **variables):
    done = subprocess.run(
        [need(program), *arguments], cwd=DEPLOY, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def manifests(tmp_path_factory):
    file = tmp_path_factory.mktemp("kubernetes") / "all.yaml"
    file.write_text(run("kubectl", "kustomize", "."))
    return file


def test_compose_reads_its_files_as_the_tests_do():
    words = "--env-file /dev/null -f compose.yaml -f compose.tls.yaml --profile metrics config --format json"
    unset = dict.fromkeys(("WYE_CLUB_CODE", "WYE_AI_PROCESSES", "STORE_MEMORY"), "")
    read = json.loads(run("docker-compose", *words.split(), STORE_PASSWORD=PASSWORD, **unset))["services"]
    for name, service in services().items():
        for key in ("command", "environment", "scale"):
            assert read[name].get(key) == service.get(key)
    mounted = {volume["target"]: volume["source"] for volume in read["nginx"]["volumes"]}
    assert mounted["/etc/wye/site.conf"].endswith("https.conf")
    ports = [(name, port) for name in read for port in read[name].get("ports", ())]
    public = {(name, port["published"]) for name, port in ports if port.get("host_ip") != "127.0.0.1"}
    assert public == {("nginx", "80"), ("nginx", "443")}


def test_prometheus_accepts_its_settings_and_each_alert_fires_when_it_should():
    run("promtool", "check", "config", "prometheus/prometheus.yml")
    run("promtool", "test", "rules", "prometheus/alerts.test.yml")
    rules, tests = ((DEPLOY / "prometheus" / name).read_text() for name in ("alerts.yml", "alerts.test.yml"))
    assert set(re.findall(r"alert: (\w+)", rules)) == set(re.findall(r'alertname="(\w+)"', tests))


def test_the_manifests_fit_the_schemas_of_kubernetes(manifests):
    said = run("kubernetes-validate", "--strict", manifests)
    assert said.count(" passed ") == len(list(yaml.safe_load_all(manifests.read_text())))


def test_kubernetes_runs_what_compose_does(manifests):
    objects, composed = list(yaml.safe_load_all(manifests.read_text())), services()
    named = {(one["kind"], one["metadata"]["name"]): one for one in objects}
    pods = {
        name: one["spec"]["template"]["spec"]
        for (kind, name), one in named.items()
        if kind in ("Deployment", "StatefulSet")
    }
    assert pods.keys() == {name for name, service in composed.items() if "profiles" not in service}
    for name, pod in pods.items():
        (container,), service = pod["containers"], composed[name]
        assert [re.sub(r"\$\(\w+\)", PASSWORD, word) for word in container["args"]] == service["command"]
        assert pod["securityContext"]["runAsNonRoot"]
        if "--port" in service["command"]:
            (port,) = named["Service", name]["spec"]["ports"]
            assert str(port["port"]) == option(service["command"], "--port")
            assert {"readinessProbe", "livenessProbe"} <= container.keys()
        if "environment" in service:
            assert named["Deployment", name]["spec"]["strategy"] == {"type": "Recreate"}, (
                "an upgrade may not roll"
            )
            given = {one["name"]: one.get("value", "") for one in container["env"]}
            given = {key: value.replace("$(STORE_PASSWORD)", PASSWORD) for key, value in given.items()}
            given |= named["ConfigMap", container["envFrom"][0]["configMapRef"]["name"]]["data"]
            ours, theirs = Settings.read(given), Settings.read(service["environment"])
            for setting in ("store_url", "broker_url", "proxies"):
                assert getattr(ours, setting) == getattr(theirs, setting)


def test_the_image_is_not_root_and_copies_just_what_the_build_context_has():
    steps = (DEPLOY / "Dockerfile").read_text()
    assert re.search(r"^USER [1-9]\d*:", steps.rpartition("\nFROM ")[2], re.MULTILINE)
    copied = {source for line in re.findall(r"\nCOPY ([^-].*)", steps) for source in line.split()[:-1]}
    assert copied == set(re.findall(r"\n!(.*)", (DEPLOY.parent / ".dockerignore").read_text()))
    assert all((DEPLOY.parent / source).exists() for source in copied)

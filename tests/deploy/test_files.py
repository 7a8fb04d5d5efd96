"""What cannot be run without a container engine is checked by its own tools, and against what is run."""

import json
import os
import re
import subprocess

import pytest
import yaml

from tests.deploy.stack import DEPLOY, PASSWORDS, port_of, services
from tests.support.tools import need
from wye.core.settings import Settings


def run(program, *arguments, **variables):
    done = subprocess.run(
        [need(program), *arguments], cwd=DEPLOY, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def filled(text, given):
    return re.sub(r"\$\((\w+)\)", lambda found: given[found[1]], text)


def variables(container):
    """As Kubernetes sets them: in order, each from a secret or from those before it."""
    given = {}
    for one in container.get("env", ()):
        secret = one.get("valueFrom", {}).get("secretKeyRef", {}).get("name")
        given[one["name"]] = (
            PASSWORDS[f"{secret.upper()}_PASSWORD"] if secret else filled(one["value"], given)
        )
    return given


@pytest.fixture(scope="module")
def manifests(tmp_path_factory):
    file = tmp_path_factory.mktemp("kubernetes") / "all.yaml"
    file.write_text(run("kubectl", "kustomize", "."))
    return file


def test_compose_reads_its_files_as_the_tests_do():
    words = "--env-file /dev/null -f compose.yaml -f compose.tls.yaml --profile metrics config --format json"
    unset = dict.fromkeys(("WYE_CLUB_CODE", "WYE_AI_PROCESSES", "WYE_ARCHIVE_AFTER", "STORE_MEMORY"), "")
    read = json.loads(run("docker-compose", *words.split(), **PASSWORDS, **unset))["services"]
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
        given = variables(container)
        assert [filled(word, given) for word in container["args"]] == service["command"]
        assert (
            pod["securityContext"]["runAsNonRoot"] and container["securityContext"]["readOnlyRootFilesystem"]
        )
        if port_of(service):
            (port,) = named["Service", name]["spec"]["ports"]
            assert str(port["port"]) == port_of(service)
            assert {"readinessProbe", "livenessProbe"} <= container.keys()
        if name == "database":
            assert service["environment"].items() <= given.items()
            assert container["image"] == service["image"]
            assert container["readinessProbe"]["exec"]["command"] == service["healthcheck"]["test"][1:]
            (claim,) = named["StatefulSet", name]["spec"]["volumeClaimTemplates"]
            mounts = {one["name"]: one["mountPath"] for one in container["volumeMounts"]}
            assert given["PGDATA"].startswith(mounts[claim["metadata"]["name"]] + "/")
            assert set(service["tmpfs"]) <= set(mounts.values())
        elif "environment" in service:
            assert named["Deployment", name]["spec"]["strategy"] == {"type": "Recreate"}, (
                "an upgrade may not roll"
            )
            given |= named["ConfigMap", container["envFrom"][0]["configMapRef"]["name"]]["data"]
            ours, theirs = Settings.read(given), Settings.read(service["environment"])
            for setting in ("store_url", "broker_url", "archive_url", "archive_after", "proxies"):
                assert getattr(ours, setting) == getattr(theirs, setting)


def test_the_image_is_not_root_and_copies_just_what_the_build_context_has():
    steps = (DEPLOY / "Dockerfile").read_text()
    assert re.search(r"^USER [1-9]\d*:", steps.rpartition("\nFROM ")[2], re.MULTILINE)
    assert ".[postgresql]" in steps
    copied = {source for line in re.findall(r"\nCOPY ([^-].*)", steps) for source in line.split()[:-1]}
    assert copied == set(re.findall(r"\n!(.*)", (DEPLOY.parent / ".dockerignore").read_text()))
    assert all((DEPLOY.parent / source).exists() for source in copied)

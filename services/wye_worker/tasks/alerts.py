"""Sending alerts, on a worker of their own, since another's server can hang."""

from wye.notifications.courier import Courier
from wye_worker.jobs import Send, loop, task


@loop("alert", 1)
def sweep_alerts(courier: Courier, send: Send) -> None:
    if courier.needs_task():
        send(deliver_alerts)


@task("alert")
def deliver_alerts(courier: Courier, send: Send) -> None:
    courier.deliver()

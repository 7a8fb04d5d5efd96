"""Celery, set up to survive its broker. A task is only a wake-up call: the log says what is to be done."""

import time
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from celery import Celery

from wye.settings import Settings
from wye.store.broker import LATER
from wye.store.connection import SentinelAddress
from wye_worker import kombu_mends

Send = Callable[..., None]
"""Takes a task's name and its arguments."""

QUEUES = {
    "project": "project",
    "settle": "tend",
    "seat": "tend",
    "think": "think",
    "exhibit": "think",
    "hint": "think",
    "analyse": "analyse",
}
TASK_SECONDS = 50
_TRANSPORT_OPTIONS = {
    "visibility_timeout": TASK_SECONDS + 10,
    "unacked_restore_interval": 1,
    "unacked_restore_throttle": 1,
    "unacked_mutex_expire": 10,
    "socket_timeout": 5,
    "socket_connect_timeout": 2,
    "max_retries": 0,
    "priority_steps": [0, LATER],
    "sep": ":",
}


def make_celery(settings: Settings) -> Celery:
    url, options = _broker(settings.broker_url or settings.store_url)
    app = Celery("wye", broker=url, fixups=[])
    app.conf.update(
        broker_transport_options=_TRANSPORT_OPTIONS | options,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        task_ignore_result=True,
        task_publish_retry=False,
        task_protocol=1,
        task_time_limit=TASK_SECONDS,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    kombu_mends.apply()
    return app


def sender(app: Celery) -> Send:
    def send(task: str, *args: object) -> None:
        priority = LATER if task == "exhibit" else 0
        app.send_task(task, (time.time(), *args), queue=QUEUES[task], priority=priority, ignore_result=True)

    return send


def _broker(url: str) -> tuple[str, dict[str, Any]]:
    if not url.startswith("sentinel://"):
        return url.replace("unix://", "redis+socket://", 1), {}
    at = SentinelAddress(url)
    login = f"{quote(at.username or '', safe='')}:{quote(at.password, safe='')}@" if at.password else ""
    urls = ";".join(f"sentinel://{login}{host}:{port}/{at.db}" for host, port in at.hosts)
    asking = {"password": at.sentinel_password, "socket_timeout": 2}
    return urls, {"master_name": at.name, "sentinel_kwargs": asking}

"""The Celery app, set up to survive the loss of its broker."""

from typing import Any
from urllib.parse import quote, urlsplit

from celery import Celery

from wye.core.discovery import module_names
from wye.core.settings import Settings
from wye.storage.connection import SentinelAddress, parameters_of
from wye_worker import kombu_patches, tasks

TASK_SECONDS = 50
_TRANSPORT_OPTIONS = {
    "visibility_timeout": TASK_SECONDS + 10,
    "unacked_restore_interval": 1,
    "unacked_restore_throttle": 1,
    "unacked_mutex_expire": 10,
    "socket_timeout": 5,
    "socket_connect_timeout": 2,
    "max_retries": 0,
    "priority_steps": [0],
}


def make_celery(settings: Settings) -> Celery:
    url, options = _broker(settings.broker_url or settings.store_url)
    app = Celery("wye", broker=url, fixups=[], include=module_names(tasks))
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
    kombu_patches.apply()
    return app


def _broker(url: str) -> tuple[str, dict[str, Any]]:
    if not url.startswith("sentinel://"):
        shown = urlsplit(url).netloc.rpartition("@")[2].partition(",")[0] or "localhost"  # For Celery's log.
        return f"redis://{shown}", {kombu_patches.PARAMETERS: parameters_of(url)}
    at = SentinelAddress(url)
    login = f"{quote(at.username or '', safe='')}:{quote(at.password, safe='')}@" if at.password else ""
    urls = ";".join(f"sentinel://{login}{host}:{port}/{at.db}" for host, port in at.hosts)
    asking = {"password": at.sentinel_password, "socket_timeout": 2}
    return urls, {"master_name": at.name, "sentinel_kwargs": asking}

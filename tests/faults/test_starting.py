import signal
import socket

import httpx

from tests.support.people import eventually, refused
from tests.support.processes import Process, StoreServer, environment
from wye_cli.supervisor import wye
from wye_cli.valkey import DURABLE


def test_a_process_that_starts_while_the_store_is_silent_keeps_nobody_waiting(tmp_path):
    with StoreServer(tmp_path, *DURABLE) as store, socket.create_server(("127.0.0.1", 0)) as listener:
        store.process.send_signal(signal.SIGSTOP)
        argv, env = wye("serve", "web", f"--socket={listener.fileno()}"), environment(store_url=store.url)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with Process(argv, tmp_path / "web.log", env=env, pass_fds=[listener.fileno()]):
            http = httpx.Client(base_url=url, timeout=60, trust_env=False)
            assert refused(http.get("/v1/server")) == (503, "store_unavailable")
            store.process.send_signal(signal.SIGCONT)
            eventually(lambda: http.get("/v1/server").is_success, 60)

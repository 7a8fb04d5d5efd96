"""Turns clients away from a process that the network has cut off from the store.

Their clocks run on while other processes are well, so they must not be left waiting on this one.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from wye.storage.connection import STORE_FAULTS
from wye_http import problems

TICK_SECONDS, _TICKS = 0.25, 10
"""Silence is counted in ticks, so that a stall of this process is not taken for the store's."""

logger = logging.getLogger(__name__)


class Watchdog:
    def __init__(
        self, app: WSGIApplication, ask_store: Callable[[], object], hang_up: Callable[[], None]
    ) -> None:
        """Wrap an app. `hang_up` must end every open request and stream."""
        self._app, self._ask_store, self._hang_up = app, ask_store, hang_up
        self._is_cut_off, self._ticks = False, 0
        for work in (self._keep_asking, self._keep_counting):
            threading.Thread(target=work, daemon=True).start()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self._is_cut_off and environ["PATH_INFO"].startswith("/v1/"):
            return problems.unavailable()(environ, start_response)
        return self._app(environ, start_response)

    def _keep_asking(self) -> None:
        while True:
            began = self._ticks
            try:
                self._ask_store()
                self._ticks = 0
            except STORE_FAULTS:
                if self._ticks - began < 2:  # A store that refuses at once keeps nobody waiting.
                    self._ticks = 0
            self._is_cut_off &= self._ticks > 0
            time.sleep(TICK_SECONDS)

    def _keep_counting(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            self._ticks += 1
            if self._ticks > _TICKS and not self._is_cut_off:
                logger.warning("the store is silent, so clients are turned away until it answers")
                self._is_cut_off = True
                self._hang_up()

"""Running the application under uvicorn."""

import gc
import socket

import uvicorn

from hoptrail.browsing.explorer import Explorer
from hoptrail.errors import HoptrailError
from hoptrail.server.access import Access
from hoptrail.server.app import make_app

_MAX_CONNECTIONS = 1000


class Listener:
    """Bound when it is made, so that `url` can be told before `run`."""

    def __init__(self, explorer: Explorer, access: Access, port: int) -> None:
        host, is_ipv6 = access.host, ":" in access.host
        try:
            self._socket = socket.create_server(
                (host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET
            )
        except (OSError, TypeError) as error:
            raise HoptrailError(
                f"Cannot listen on {host}, port {port} ({error}); choose another with --port or --host."
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if is_ipv6 else host
        self.url = f"http://{shown}:{self._socket.getsockname()[1]}"
        explorer.kb.warm_up()
        config = uvicorn.Config(
            make_app(explorer, access),
            ws="none",
            access_log=False,  # it would hold what people type
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MAX_CONNECTIONS,
            timeout_graceful_shutdown=5,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        gc.freeze()  # a full collection over all that is loaded would stall every request
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

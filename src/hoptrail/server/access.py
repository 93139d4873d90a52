"""Who may use the server, checked before a request's body is read."""

import hmac
import re
from dataclasses import dataclass
from ipaddress import ip_address

import orjson
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hoptrail.errors import HoptrailError

MAX_BODY_BYTES = 1 << 20
TOO_LARGE = f"The body may be {MAX_BODY_BYTES:,} bytes at most."

_TOKEN = re.compile(r"[!-~]{16,}")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d*)?")
# These hold nothing from the KB.
_OPEN_PATHS = ("/", "/docs", "/openapi.json", "/health")

_SAFETY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_PUBLIC_HEADERS = [*_SAFETY_HEADERS, (b"cache-control", b"no-cache")]
_PRIVATE_HEADERS = [*_SAFETY_HEADERS, (b"cache-control", b"no-store")]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True, slots=True, repr=False)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None
    other_hosts: tuple[str, ...] = ()
    """Names that a proxy in front of a loopback server passes on."""
    corrections: bool = False

    def __post_init__(self) -> None:
        advice = "set HOPTRAIL_TOKEN to a secret, such as the output of `openssl rand -hex 16`"
        if self.token is None and (self.other_hosts or not is_loopback(self.host)):
            raise HoptrailError(f"A server that other machines can reach needs a token; {advice}.")
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise HoptrailError(f"A token is 16 or more ASCII characters, with no spaces; {advice}.")


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    body = orjson.dumps({"detail": detail.encode(errors="replace").decode()})
    return Response(body, status, headers, "application/json")


class Guard:
    """Refuses what `Access` does not allow, and puts the safety headers on every response."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._token = access.token.encode() if access.token else None
        self._checks_host = is_loopback(access.host)
        self._other_hosts = {host.lower() for host in access.other_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_open = scope["path"] in _OPEN_PATHS or scope["path"].startswith("/page/")

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [
                    *message["headers"],
                    *(_PUBLIC_HEADERS if is_open else _PRIVATE_HEADERS),
                ]
            await send(message)

        headers = dict(scope["headers"])
        refusal = self._wrong_host(headers)
        if not refusal and not is_open:
            refusal = (
                _other_site(headers)
                or self._wrong_token(headers)
                or _not_json(headers)
                or _too_large(headers)
            )
        await (refusal or self._app)(scope, receive, send_safely)

    def _wrong_host(self, headers: dict[bytes, bytes]) -> Response | None:
        """A page elsewhere can point a name of its own at 127.0.0.1, and would then pass for this one."""
        if not self._checks_host:
            return None
        match = _HOST.fullmatch(headers.get(b"host", b"").decode("latin-1").lower())
        if match and ((name := match[1] or match[2]) in self._other_hosts or is_loopback(name)):
            return None
        return problem(400, "The Host header must be localhost, a loopback address or an --allow-host name.")

    def _wrong_token(self, headers: dict[bytes, bytes]) -> Response | None:
        if self._token is None:
            return None
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() == b"bearer" and hmac.compare_digest(token.strip(), self._token):
            return None
        detail = "The token is missing or wrong; send it as `Authorization: Bearer TOKEN`."
        return problem(401, detail, {"www-authenticate": "Bearer"})


def _other_site(headers: dict[bytes, bytes]) -> Response | None:
    """Browsers say where a request comes from. Other clients send neither header."""
    if site := headers.get(b"sec-fetch-site"):
        is_ours = site in (b"same-origin", b"none")
    else:
        is_ours = b"origin" not in headers or headers[b"origin"].partition(b"://")[2] == headers.get(b"host")
    return None if is_ours else problem(403, "Requests from pages of another origin are refused.")


def _not_json(headers: dict[bytes, bytes]) -> Response | None:
    """No page can send JSON to another origin without its consent, whereas any page can send a form."""
    kind = headers.get(b"content-type", b"").partition(b";")[0].strip().lower()
    has_body = headers.get(b"content-length", b"0") != b"0" or b"transfer-encoding" in headers
    if not has_body or kind == b"application/json":
        return None
    return problem(415, "The body must be JSON, sent with `Content-Type: application/json`.")


def _too_large(headers: dict[bytes, bytes]) -> Response | None:
    """FastAPI also stops a body of undeclared length, but its own refusal does not name the limit."""
    return problem(413, TOO_LARGE) if int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES else None

"""One call, through each interface. A call is a tool's name and its arguments."""

import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from sections.cases import HOPTRAIL, command

Caller = Callable[[str, dict], object]


@contextmanager
def in_python(path: Path) -> Iterator[Caller]:
    import hoptrail
    from hoptrail.browsing.explorer import Explorer

    kb = hoptrail.open(path)
    kb.warm_up()
    explorer = Explorer(kb)
    tools = {"ask": kb.ask, "choose": kb.choose, "find": lambda name: explorer.find(name, 10)}
    yield lambda tool, arguments: tools[tool](**arguments)


@contextmanager
def by_command(path: Path) -> Iterator[Caller]:
    def call(tool: str, arguments: dict) -> object:
        options = [f"--choice={each}" for each in arguments.get("choices", ())]
        return command(tool, path, arguments["question"], *options, *["--infer"] * ("infer" in arguments))

    yield call


@contextmanager
def over_http(path: Path) -> Iterator[Caller]:
    def call(tool: str, arguments: dict) -> object:
        if tool == "find":
            connection.request("GET", "/entities?" + urlencode({"q": arguments["name"]}))
        else:
            connection.request(
                "POST", f"/{tool}", json.dumps(arguments).encode(), {"content-type": "application/json"}
            )
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(response.read().decode())
        return json.load(response)

    with subprocess.Popen([*HOPTRAIL, "serve", path, "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            port = int(re.search(rb":(\d+)", server.stdout.readline())[1])
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                yield call
        finally:
            server.terminate()


@contextmanager
def over_mcp(path: Path) -> Iterator[Caller]:
    from anyio.from_thread import start_blocking_portal
    from mcp import Client, StdioServerParameters

    def call(tool: str, arguments: dict) -> object:
        result = portal.call(client.call_tool, "find_entities" if tool == "find" else tool, arguments)
        if result.is_error:
            raise RuntimeError(result.content[0].text)
        return result.structured_content

    program, *arguments = [*HOPTRAIL, "mcp", str(path)]
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield call


INTERFACES = {"Python": in_python, "HTTP": over_http, "MCP": over_mcp, "CLI": by_command}

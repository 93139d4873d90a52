import socket
import sys

import pytest

from hoptrail import HoptrailError
from hoptrail.cli import serving


@pytest.mark.parametrize("command", [serving.serve, serving.mcp, lambda _: serving.demo(serve=True)])
def test_a_missing_extra_is_named(command, monkeypatch, tmp_path):
    for module in ("hoptrail.server.listening", "hoptrail.server.tools"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(HoptrailError, match=r"pip install .*\[server\]"):
        command(tmp_path)


def test_a_port_in_use_is_named(staff):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(HoptrailError, match="--port"):
        serving.serve(staff.path, port=taken.getsockname()[1])

"""`hoptrail mcp`, through the SDK's own client."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

import hoptrail
from hoptrail.server.tools import MAX_RESULT_BYTES, MAX_STRING

CHOICE = {"question": "where is Heron based?", "choices": ["Lisbon", "Oslo"]}
CALLS = [
    ("ask", {"question": "who works in Heron?"}),
    ("choose", CHOICE),
    ("find_entities", {"name": "merl"}),
    ("entity_facts", {"entity": "T2", "relation": "works_in"}),
    ("describe_schema", {}),
    ("ask", {"question": "who works in [T2]?", "top": 100}),
    ("entity_facts", {"entity": "Merlin"}),
    ("ask", {"question": "who works in Heron?", "top": 0}),
]


async def converse(path):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "hoptrail", "mcp", path], env=dict(os.environ)
    )
    async with Client(command) as client:
        return (await client.list_tools()).tools, [await client.call_tool(*call) for call in CALLS]


def test_the_tools_over_stdio(office):
    tools, (*results, ambiguous, invalid) = asyncio.run(converse(str(office)))
    assert {tool.name for tool in tools} == {name for name, _ in CALLS}
    assert all(tool.annotations.read_only_hint and tool.output_schema["properties"] for tool in tools)
    for result in results:
        assert json.loads(result.content[0].text) == result.structured_content
        assert len(result.content[0].text.encode()) <= MAX_RESULT_BYTES
    asked, chosen, found, facts, schema, many = (result.structured_content for result in results)
    kb = hoptrail.open(office)
    assert asked == kb.ask("who works in Heron?").to_dict()
    assert chosen == kb.choose(**CHOICE).to_dict()
    assert {each["id"] for each in found["entities"]} == {"T1", "T2"}
    assert max(len(each["label"]) for each in facts["groups"][0]["neighbours"]) == MAX_STRING
    assert (schema["total"], schema["relations"][0]["id"], schema["kb"]["name"]) == (4, "works_in", "office")
    assert 0 < len(many["answers"]) < many["total"] == 61
    assert (ambiguous.is_error, "T1, T2" in ambiguous.content[0].text) == (True, True)
    assert invalid.is_error

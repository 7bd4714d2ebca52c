"""MCP with the SDK's own client, and the annotated PDF."""

import asyncio
import base64
import io

import httpx2
import pymupdf
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from PIL import Image, ImageChops

from app.sample.report import NAME
from app.use_cases.annotating import Mark, write_marks
from app.use_cases.keys import create_key
from store.documents import Scope
from store.geometry import Box
from tests.running import COMMAND, environment, open_home, served

QUESTION = "What was the energy use of the Brennock plant?"


def picture(result):
    return Image.open(io.BytesIO(base64.b64decode(result.content[0].data)))


async def call_each_tool(server, web):
    async with Client(server) as mcp:
        tools = (await mcp.list_tools()).tools
        assert all(tool.annotations.read_only_hint for tool in tools)
        uncalled = {tool.name for tool in tools}

        async def call(name, **arguments):
            uncalled.discard(name)
            return await mcp.call_tool(name, arguments)

        [document] = (await call("list_documents")).structured_content["documents"]
        found = await call("search", query=QUESTION, kinds=["table"], documents=[NAME], limit=1)
        [hit] = found.structured_content["hits"]
        assert (hit["document"], hit["locations"][0]["page"]) == (NAME, 2)

        answer = (await call("ask", question=QUESTION)).structured_content
        assert (answer["status"], answer["numbers"][0]["value"]) == ("answered", 377)
        link = answer["citations"][0]["url"]
        assert link.startswith("http://") and web.get(link).status_code == 200

        table = await call("view_element", element_id=hit["element_id"])
        shown = await call("view_page", document_id=document["id"], page=2)
        page = picture(shown)
        assert any(each.text.startswith(f"[{hit['element_id']}]") for each in shown.content[1:])
        assert "Brennock" in table.content[1].text
        assert picture(table).height < picture(table).width < page.width < page.height

        facts = (await call("list_facts", query="Brennock energy use")).content[0].text
        fact = next(line for line in facts.splitlines() if "] 377" in line).split()[0]
        assert (await call("calculate", expression=f"{fact} * 2")).content[0].text.startswith("754")
        tables = await call("list_elements", document=NAME, kind="table")
        assert f"[{hit['element_id']}] table, page 2" in tables.content[0].text

        refused = await call("search", query="water", documents=["absent.pdf"])
        assert refused.is_error and "no document 'absent.pdf'" in refused.content[0].text
        refused = await call("ask", question=QUESTION, document="absent.pdf")
        assert refused.is_error and "no 'document'" in refused.content[0].text
        assert uncalled == set()


def test_each_tool_answers_over_http(client):
    asyncio.run(call_each_tool(str(client.base_url.join("/mcp")), client))


def test_each_tool_answers_over_stdio_while_the_server_runs(client):
    command = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=environment(client.home)
    )
    asyncio.run(call_each_tool(command, client))


def test_the_tools_see_only_the_collections_of_the_key(home):
    with open_home(home) as exhibit:
        [sample] = exhibit.store.documents.ids(Scope())
        element = exhibit.store.elements.ids(sample, kinds=["table"])[0]
        _, secret = create_key(exhibit, "other", "read", ["other"])

    async def look(url):
        headers = {"Authorization": f"Bearer {secret}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http)) as mcp,
        ):
            found = await mcp.call_tool("search", {"query": QUESTION})
            assert found.structured_content["hits"] == []
            refused = await mcp.call_tool("view_page", {"document_id": sample, "page": 1})
            assert refused.is_error and "no document" in refused.content[0].text
            assert "377" not in str(await mcp.call_tool("list_facts", {"query": QUESTION}))
            for name, arguments in (
                ("list_elements", {"document": sample}),
                ("calculate", {"expression": f"[{element}-0] * 2"}),
            ):
                assert "There is no" in (await mcp.call_tool(name, arguments)).content[0].text

    with served(home) as client:
        assert client.post("/mcp", json={}).status_code == 401
        asyncio.run(look(str(client.base_url.join("/mcp"))))


def test_the_annotated_pdf_highlights_the_cited_cell(client):
    answer = client.post("/v1/ask", json={"question": QUESTION}).json()
    content = client.get(f"/v1/answers/{answer['id']}/pdf").raise_for_status().content
    with pymupdf.open(stream=content) as pdf:
        assert [len(page.annot_xrefs()) for page in pdf] == [0, 1, 0, 0, 0, 0]
        page = pdf[1]
        mark = page.first_annot
        assert mark.type[1] == "Highlight"
        assert page.get_textbox(pymupdf.Quad(mark.vertices).rect).strip() == "377"
        assert QUESTION in mark.info["content"] and answer["answer"] in mark.info["content"]
    assert client.get(f"/v1/answers/{answer['id']}/pdf?document=other").status_code == 404


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_highlight_lands_on_its_box_on_a_turned_and_cropped_page(tmp_path, rotation):
    source, target, box = tmp_path / "a.pdf", tmp_path / "b.pdf", Box(0.1, 0.6, 0.4, 0.62)
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.set_cropbox(pymupdf.Rect(40, 90, 500, 800))
        page.set_rotation(rotation)
        pdf.save(source)
    write_marks(source, [Mark(1, box, "why")], target)
    with pymupdf.open(target) as pdf:
        shown = pdf[0].get_pixmap().pil_image()
    painted = ImageChops.invert(shown).getbbox()
    shares = [edge / size for edge, size in zip(painted, shown.size * 2, strict=True)]
    assert shares == pytest.approx(list(box), abs=0.01)

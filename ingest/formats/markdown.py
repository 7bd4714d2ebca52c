"""A Markdown file as items to typeset."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ingest.formats.items import Item
from ingest.reading import Block, Role
from store.elements import Cell, Table
from store.geometry import WHOLE_PAGE

FRONT_MATTER = re.compile(r"\A---[ \t]*[\r\n]+(?=\w+:).*?[\r\n]---[ \t]*[\r\n]", re.DOTALL)
UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.I)
TAG = re.compile(r"<[^<>]*>")
INLINE_TAGS = {"<br>": " ", "<br/>": " ", "<br />": " ", "<sup>": "^"}


def markdown_items(text: str) -> Iterator[Item]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return _items(SyntaxTreeNode(parser.parse(FRONT_MATTER.sub("", text))))


def _items(parent: SyntaxTreeNode, marker: str = "") -> Iterator[Item]:
    for at, node in enumerate(parent.children):
        if node.type == "table":
            yield Item(Block("table", WHOLE_PAGE, table=_table(node)))
        elif node.type == "heading":
            yield from _prose("heading", _words(node), level=int(node.tag[1]))
        elif node.type == "paragraph":
            first = marker if at == 0 else ""
            yield from _prose("item" if first else "text", _words(node), marker=first)
            images = (each for each in node.walk() if each.type == "image")
            yield from (Item(Block("figure", WHOLE_PAGE, image.content)) for image in images)
        elif node.type in ("fence", "code_block"):
            yield from _prose("text", node.content)
        elif node.type == "html_block":
            yield from _prose("text", html.unescape(TAG.sub(" ", UNSEEN.sub("", node.content))))
        elif node.type == "list_item":
            number = int(parent.attrs.get("start", 1)) + at
            yield from _items(node, f"{number}." if parent.type == "ordered_list" else "•")
        else:
            yield from _items(node)


def _prose(role: Role, text: str, marker: str = "", level: int = 0) -> Iterator[Item]:
    if text.strip():
        yield Item(Block(role, WHOLE_PAGE, text.strip(), level=level), marker=marker)


def _table(node: SyntaxTreeNode) -> Table:
    rows = [row for part in node.children for row in part.children]
    cells = [
        Cell(row, column, _words(cell).strip(), WHOLE_PAGE, 0)
        for row, line in enumerate(rows)
        for column, cell in enumerate(line.children)
    ]
    return Table(cells)


def _words(node: SyntaxTreeNode) -> str:
    """Without marks of emphasis, links' targets, or what is struck out."""
    if node.type in ("s", "image"):
        return ""
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type == "html_inline":
        return INLINE_TAGS.get(node.content.lower(), "")
    return "".join(map(_words, node.children)) if node.children else node.content

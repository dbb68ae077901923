"""HTML mail as the lines that its writer saw, with `>` before whatever it quotes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from lxml import etree

from expacity_engine import Unreadable
from expacity_engine.phrase import Phrase

from ..mail.interpreter import opens_with_verb

MAX_HTML = 2_000_000
MAX_NESTING = 500

INDENT = ">\t"
"""In place of `> `, where nothing shows whether text was quoted or only indented."""

_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|div|fieldset|fig.*|footer|form"
    "|h[1-6r]|header|li|main|nav|[ou]l|p|pre|section|table|tr"
)
_UNSEEN_TAGS = {"script", "style", "title", "template", "xml"}
_UNSEEN_STYLE = re.compile("display:none|visibility:hidden")
_STRUCK_TAGS = {"s", "strike", "del"}
_STRUCK_CLASS = re.compile(r"\.([\w-]{1,60}) ?\{[^{}]{0,400}line-through")
_QUOTE_CLASS = re.compile("yahoo_quoted|protonmail_quote|yahoo-quoted-begin")
_SIGNATURE_CLASS = re.compile("gmail_signature|moz-signature")


class Layout(NamedTuple):
    text: str
    is_richer: bool
    """Whether it shows what a plain form cannot: a stroke through text, or an indented order."""


def lay_out(html: str) -> Layout:
    """Raises `Unreadable` for HTML past the limits."""
    if len(html) > MAX_HTML:
        raise Unreadable("", Phrase("this mail's text is too long; reply without pasted pictures"))
    page = _Page({*_STRUCK_CLASS.findall(html)} if "line-through" in html else set())
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    parser.feed(html.replace("\0", "").encode() + b"<p>")
    return Layout(str(parser.close()), page.is_richer)


@dataclass(frozen=True, slots=True)
class _Style:
    """What an element hands down to its content."""

    mark: str = ""
    struck: bool = False
    unseen: bool = False
    keeps_lines: bool = False


class _Page:
    """Lays out the text that the parser reports. It builds no tree, so nothing recurses."""

    def __init__(self, struck_classes: set[str]) -> None:
        self.struck_classes = struck_classes
        self.is_richer = False
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.styles = [_Style()]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.styles) > MAX_NESTING:
            raise Unreadable("", Phrase("this mail's HTML is nested too deep; reply in plain text"))
        outer = self.styles[-1]
        inner = _style_of(tag, attributes, outer)
        if self.struck_classes.intersection(attributes.get("class", "").split()):
            inner = replace(inner, struck=True)
        if not inner.unseen:
            self._edge(tag, inner.mark != outer.mark, forced=tag == "br")
            if _SIGNATURE_CLASS.search(attributes.get("class", "")) and not inner.mark:
                self._break()
                self.lines.append("-- ")
        self.styles.append(inner)

    def end(self, tag: str) -> None:
        if len(self.styles) > 1:
            outer, inner = self.styles[-2:]
            if not inner.unseen:
                self._edge(tag, inner.mark != outer.mark)
            self.styles.pop()

    def data(self, text: str) -> None:
        style = self.styles[-1]
        if style.struck:
            self.is_richer |= bool(text.strip())
        elif not style.unseen:
            first, *others = text.split("\n") if style.keeps_lines else [text]
            self.pieces.append(first)
            for line in others:
                self._break(forced=True)
                self.pieces.append(line)

    def close(self) -> str:
        self._break()
        return "\n".join(self.lines)

    def _edge(self, tag: str, of_quote: bool, *, forced: bool = False) -> None:
        if forced or of_quote or _BLOCKS.fullmatch(tag):
            self._break(forced=forced)
        elif tag in ("td", "th"):
            self.pieces.append(" ")
        if of_quote:
            self.lines.append("")

    def _break(self, *, forced: bool = False) -> None:
        text = "".join(self.pieces)
        self.pieces.clear()
        if forced or text.strip(" \t\r\n"):
            mark, text = self.styles[-1].mark, " ".join(text.split())
            self.is_richer |= mark == INDENT and opens_with_verb(text)
            self.lines.append(mark + text)


def _style_of(tag: str, attributes: Mapping[str, str], outer: _Style) -> _Style:
    css = "".join(attributes.get("style", "").lower().split())
    # Editors indent with a borderless blockquote, and that is typed text.
    indents = css.startswith("margin:") and "40px;border:none" in css and len(attributes) == 1
    cites = attributes.get("type") == "cite" or "cite" in attributes
    if cites or _QUOTE_CLASS.search(kind := attributes.get("class", "")):
        outer = replace(outer, mark="> ")
    elif tag == "blockquote" and not (indents or outer.mark):
        outer = replace(outer, mark="> " if "gmail_quote" in kind else INDENT)
    if tag in _STRUCK_TAGS or "line-through" in css:
        outer = replace(outer, struck=True)
    if tag in _UNSEEN_TAGS or _UNSEEN_STYLE.search(css):
        outer = replace(outer, unseen=True)
    if tag == "pre" or "white-space:pre" in css:
        outer = replace(outer, keeps_lines=True)
    return outer

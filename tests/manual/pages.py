"""The manual's pages, and the fenced blocks in them."""

import re
from typing import NamedTuple

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Block(NamedTuple):
    language: str
    text: str
    file: str  # the name that the paragraph before it says to save it under, or ""


def blocks_of(markdown):
    """Fails for a fence of any other form, such as an indented one, so that none is overlooked."""
    parts = re.split(r"^```(\w*)\n(.*?)^```$", markdown, flags=re.M | re.S)
    found = list(zip(parts[0::3], parts[1::3], parts[2::3]))
    fences = re.findall(r"^[ \t>]*(?:```|~~~)", markdown, flags=re.M)
    assert len(fences) == 2 * len(found), "a block is not fenced by ``` at the start of a line"
    return [Block(language, text, file_named_in(prose)) for prose, language, text in found]


def file_named_in(prose):
    paragraph = prose.strip().split("\n\n")[-1]
    named = re.search(r"(?:Save\s[^`]*\sas|In\sthis)\s`([\w.]+)`", paragraph)
    return named[1] if named else ""

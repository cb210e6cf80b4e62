"""Every link in the manual leads to a file, and to a heading in it."""

import re
import unittest

from harness import ROOT
from pages import PAGES


class Links(unittest.TestCase):

    def test_every_link_leads_somewhere(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                with self.subTest(page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text(), flags=re.M)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", heading.lower())
                                               .replace(" ", "-") for heading in headings])

"""The review page, in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import server

NAMES = "chromium", "chromium-browser", "google-chrome"
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
MARKUP = "<img src=x onerror=alert(1)>"
TEXT = f"""🚀👩‍🔬 {MARKUP} Kestrel bought Oakmere.

Later, Veldt bought Solmar. Altair took control of Tessel. Norcross got Pinefold.
Lumen was bought by Corvid. Halden paid for Pico."""
SELECT = """(node, word) => {
  const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && !texts.currentNode.data.includes(word));
  const at = texts.currentNode.data.indexOf(word);
  getSelection().setBaseAndExtent(texts.currentNode, at, texts.currentNode, at + word.length);
  node.dispatchEvent(new MouseEvent("mouseup"));
}"""
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH, or CHROMIUM set")
expect.set_options(timeout=30_000)


def test_from_nothing_to_an_export(tmp_path):
    with server(tmp_path / "p") as client, sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=CHROMIUM).new_context()
        page, faults, asked = context.new_page(), [], []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: asked.append(request.url))
        page.goto(str(client.base_url))

        def answers():
            found = client.get("/review/answers").json()
            return [
                (a["text"][slice(*a["head"])], a["label"], a["text"][slice(*a["tail"])])
                for a in found
            ]

        def until(count):
            expect(page.locator("#counts")).to_contain_text(count)
            expect(page.locator("#busy")).to_be_empty()

        until("0 documents")
        page.get_by_placeholder("Paste some text").fill(TEXT)
        page.get_by_text("Add text").click()
        until("6 sentences")
        for name in ("<b>bought</b>", "other"):
            page.get_by_placeholder("Name a relation").fill(name)
            page.keyboard.press("Enter")
            expect(page.locator("#marking")).to_contain_text(name)
            until("0 answers")
        page.keyboard.press("1")
        expect(page.locator("#marking")).to_contain_text("bought")
        page.wait_for_load_state("networkidle")
        page.locator(".sentence").first.evaluate(SELECT, "Kestrel")
        expect(page.locator("mark.head")).to_have_text("Kestrel")
        page.locator("mark", has_text="Oakmere").click()
        until("1 answer")
        assert answers() == [("Kestrel", "<b>bought</b>", "Oakmere")]

        page.get_by_role("button", name="Matches").click()
        expect(
            page.locator(".card", has_text="Veldt bought Solmar").locator("polygon")
        ).to_have_count(1)
        page.get_by_role("button", name="Review").click()
        expect(page.locator("#current .nearest")).to_contain_text(MARKUP)
        other = context.new_page()
        other.goto(str(client.base_url))
        expect(other.locator("#current")).to_be_visible()

        for key, label, turned in [
            ("a", "<b>bought</b>", 1),
            ("r", "<b>bought</b>", -1),
            ("2", "other", 1),
            ("x", "none", 1),
        ]:
            head, tail = [
                page.locator(f"#current .{role}").inner_text() for role in ("head", "tail")
            ][::turned]
            page.keyboard.press(key)
            until("2 answers")
            assert answers()[0] == (head, label, tail)
            if key == "a":
                other.keyboard.press("x")
                expect(other.locator("#toast")).to_contain_text("another tab")
                assert answers()[0] == (head, label, tail)
            page.keyboard.press("u")
            until("1 answer")

        before = page.locator("#found").inner_text()
        page.locator("#threshold").fill("0.95")
        expect(page.locator("#found")).not_to_have_text(before)
        page.get_by_role("button", name="Graph", exact=True).click()
        page.locator(".edge text").first.click()
        expect(page.locator("#evidence .sentence")).to_contain_text(MARKUP)
        expect(page.locator("#evidence .head")).to_have_text("Kestrel")
        with page.expect_download() as download:
            page.get_by_role("button", name="Examples").click()
        assert MARKUP in download.value.path().read_text("utf-8")
        assert page.locator("img, main b b").count() == 0 and faults == []
        assert all(url.startswith((str(client.base_url), "blob:")) for url in asked)

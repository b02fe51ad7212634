"""Checks that any page in a browser should pass."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

"""Checks that any page in a browser should pass."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    page.emulate_media(reduced_motion="reduce")  # text that is fading in has any contrast
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert not serious, [(each["id"], each["nodes"][0]) for each in serious]


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def ready(page, selector):
    """Wait for a page that a click has led to. It is drawn before its scripts have run."""
    page.wait_for_selector(selector, state="attached")
    page.wait_for_load_state()


def tap_board(page, across, down):
    """Pick the instance at these shares of the board's width and height."""
    box = page.locator(".pick").bounding_box()
    page.locator(".pick").click(position={"x": across * box["width"], "y": down * box["height"]})


def answer(page, button):
    """Press a button that plays a round, and wait until the screen has moved on."""
    t = page.input_value("#turn [name=t]")
    button.click()
    page.wait_for_selector(f"#ending, #turn [name=t]:not([value='{t}'])", state="attached")
    page.wait_for_selector("body.moving", state="detached")

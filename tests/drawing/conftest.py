"""A real Chromium that can reach no other machine."""

import shutil
from urllib.parse import urlsplit

import pytest


@pytest.fixture(scope="module")
def chromium(login):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    only_the_server = f"MAP * ~NOTFOUND, EXCLUDE {urlsplit(login.browser_url).hostname}"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=[f"--host-resolver-rules={only_the_server}"]
        )

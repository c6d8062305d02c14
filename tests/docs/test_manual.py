"""Follows each page from an empty folder, as a reader would. docs/contributing.md lists the directives."""

import json
import os
import re
import signal
import subprocess
from contextlib import ExitStack

import pytest
from delivery import NEW
from pages import BUILD, INTERPRETERS, PAGES, ROOT, blocks, run_program
from servers import accepts, free_port, wait_until
from write_providers import PAGE, providers_page

SHELL = ["bash", "-euo", "pipefail", "-c"]


def serve(text, folder, environment, stack):
    server = stack.enter_context(
        subprocess.Popen([*SHELL, text], cwd=folder, env=environment, start_new_session=True)
    )
    stack.callback(os.killpg, server.pid, signal.SIGKILL)
    wait_until(lambda: accepts(int(environment["PORT"])), server)
    url = f"http://127.0.0.1:{environment['PORT']}/webhooks"
    subprocess.run(["waxmark", "check", "--scheme", "timestamped", url], env=environment, check=True)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples(page, tmp_path):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))
    }
    environment |= {"WAXMARK_DIST": str(ROOT / "dist"), "WAXMARK_SECRET": NEW, "PORT": str(free_port())}
    with ExitStack() as stack:
        for language, directive, text in blocks(page):
            if directive.startswith("file="):
                path = tmp_path / directive.removeprefix("file=")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            elif (language, directive) == ("sh", "serve"):
                serve(text, tmp_path, environment, stack)
            elif (language, directive) == ("sh", ""):
                subprocess.run([*SHELL, text], cwd=tmp_path, env=environment, check=True, timeout=300)
            elif language in INTERPRETERS and not directive:
                run_program(language, text, tmp_path, environment)
            else:
                assert (language, directive) in (("text", ""), ("sh", "manual"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
    rules = subprocess.run(["make", "-pq", "help"], cwd=ROOT, capture_output=True, text=True).stdout
    for name in re.findall(r"(?:^|`)make ([a-z][\w-]+)", page.read_text(), re.MULTILINE):
        assert f"\n{name}:" in rules or name == "install", name


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])


def test_the_provider_table_is_current():
    assert PAGE.read_text() == providers_page(BUILD / "bin/waxmark"), "run: make providers"


def test_troubleshooting_lists_every_code():
    cases = [
        case for path in (ROOT / "tests/vectors").glob("*.json") for case in json.loads(path.read_text())
    ]
    codes = {case["expect"].get("result", "ok") for case in cases} - {"ok", "config_error"}
    codes |= {finding["code"] for case in cases for finding in case["expect"].get("findings", [])}
    assert (
        set(re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/troubleshooting.md").read_text(), re.MULTILINE))
        == codes
    )

"""The workbench as a designer meets it: in JupyterLab, in a browser."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import nbformat
import pytest

from tests.designing import sheets

NAME = "<img src=x onerror=alert(1)> $x^2$"
CELL = 'import wildlab\nbench = wildlab.workbench("cards.xlsx", agents="expert:0.02", games=3000)\nbench'


@pytest.fixture
def lab(browser, tmp_path):
    """A page with the notebook open, on a server of this test's own."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel),
        tmp_path / "a.ipynb",
    )
    sheets.book().save(tmp_path / "cards.xlsx")
    homes = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    token, home = secrets.token_hex(), tmp_path / ".home"
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    command += [
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
    ]
    command += [
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.expose_app_in_browser=True",
    ]
    environment = os.environ | dict.fromkeys(homes, str(home))
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL) as server:
        page = browser.new_page(viewport={"width": 1500, "height": 1500})
        try:
            while not ((found := list(home.glob("jpserver-*.json"))) and found[0].read_text().endswith("}")):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.1)
            page.set_default_timeout(300_000)
            page.goto(
                f"http://127.0.0.1:{json.loads(found[0].read_text())['port']}/lab/tree/a.ipynb?token={token}"
            )
            yield page
        finally:
            page.close()
            server.terminate()


def run_cell(page):
    page.get_by_text(re.compile(r"\| Idle")).wait_for()
    page.locator(".jp-Notebook .jp-InputArea-editor").first.click()
    page.keyboard.press("Control+Enter")


def test_edit_watch_undo_and_save(lab, tmp_path):
    from playwright.sync_api import expect

    def part(name, inner=""):
        return lab.locator(f".wildlab-{name} {inner}")

    def enter(name, text, inner="input"):
        part(name, inner).fill(text)
        part(name, inner).blur()

    def click(label):
        lab.get_by_role("button", name=label, exact=True).click()

    def rates(card):
        """Original and now, once they are final."""
        expect(part("figures")).to_contain_text("Final")
        cells = part("figures", "tr").filter(has_text=card).locator("td").all_inner_texts()
        return [float(cell.partition("%")[0]) for cell in cells[1:3]]

    expect.set_options(timeout=300_000)
    dialogs = []
    lab.on("dialog", lambda dialog: dialogs.append(dialog.message))
    run_cell(lab)
    first, same = rates("Sand Viper")
    assert first == same

    enter("attack_a", "30")
    expect(part("figures")).to_contain_text("Sand Viper (edited)")
    assert rates("Sand Viper")[0] == first and rates("Sand Viper")[1] > first + 20
    click("Undo")
    expect(part("attack_a", "input")).to_have_value("6")
    expect(part("figures")).not_to_contain_text("(edited)")
    assert rates("Sand Viper") == [first, first]

    enter("ability_b", "Dance a jig.", "textarea")
    expect(part("ability_b-fault")).to_contain_text("The deck is unchanged")
    expect(part("ability_b", "textarea")).to_have_value("Dance a jig.")
    enter("ability_b", "Heal two when this hits.", "textarea")
    expect(part("understood").last).to_contain_text("heal 2")
    expect(part("ability_b-fault")).to_have_text("")
    enter("name", NAME)
    expect(part("figures")).to_contain_text(NAME)
    enter("version", "healer")
    click("Keep version")
    expect(part("before")).to_contain_text("healer")

    part("card", "select").select_option(label="Mud Ox")
    expect(part("name", "input")).to_have_value("Mud Ox")
    enter("attack_a", "11")
    click("Why, and what to do")
    expect(part("answer")).to_contain_text("Mud Ox is too strong")
    if shots := os.environ.get("WILDLAB_SCREENSHOTS"):
        lab.screenshot(path=f"{shots}/workbench.png")
    click("Apply remedy 1")
    expect(part("stale")).to_contain_text("Stale")
    click("Undo")
    expect(part("stale")).to_have_text("")

    click("Save sheet")
    expect(part("message")).to_contain_text("Wrote cards-edited.xlsx")
    changes = sheets.changed_cells(tmp_path / "cards.xlsx", tmp_path / "cards-edited.xlsx")
    assert changes == {"B4": NAME, "L4": "Heal two when this hits.", "E8": 11}
    part("changed", "input").check()
    click("Print PDF")
    expect(part("message")).to_contain_text("Wrote cards-changed.pdf: 2 cards")
    assert not dialogs and not lab.locator(".jp-OutputArea img, .jp-OutputArea mjx-container").count()

    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    run_cell(lab)
    expect(part("name", "input")).to_have_value("Sand Viper")
    part("before", "select").select_option(label="healer")
    click("Restore")
    expect(part("name", "input")).to_have_value(NAME)
    click("Compare with")
    expect(part("answer")).to_contain_text("healer")

import json
import subprocess

from tests.support.clients import RED


def test_the_status_line_shows_the_boss_below_the_users_own_line(client_of, cli, home):
    (settings := home / ".copilot/settings.json").parent.mkdir()
    settings.write_text('{"statusLine": {"type": "command", "command": "echo mine"}}')
    cli("install --agent copilot --yes")
    copilot = client_of("copilot")
    copilot.shell("pytest -q", RED, 1)
    command = json.loads(settings.read_text())["statusLine"]["command"]
    rows = subprocess.check_output(["sh", "-c", command], input=json.dumps(copilot.payload("statusline")), text=True)
    own, pet, boss = rows.splitlines()
    assert ("mine" in own, "CLAWD" in pet, "2/2" in boss) == (True, True, True)

"""Use the hub that .ci/hub has installed as its learners would, by password and over HTTPS."""

import json
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from random import Random

import psutil
import requests
from hub_setup import Account, Hub, account, hub, wait_until

from tests.benchmarks.kernel_client import Client

LESSON = "lessons/04_relu_net_game.ipynb"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Learner(Client):
    def __init__(self, hub: Hub, account: Account) -> None:
        super().__init__(f"{hub.url}user/{account.name}/", certificate=hub.certificate)
        self.hub_url, self.account = f"{hub.url}hub/", account

    def log_in(self, password: str) -> int:
        """The status of the login form's answer: 302 lets one in, and 403 does not."""
        url = f"{self.hub_url}login"
        self.get(url).raise_for_status()
        form = {"username": self.account.name, "password": password, "_xsrf": self.cookies["_xsrf"]}
        return self.post(url, data=form, allow_redirects=False).status_code

    def server(self, method: str) -> None:
        """Press the home page's button: POST starts the server, and DELETE stops it."""
        self.get(f"{self.hub_url}home").raise_for_status()
        self.api(method, f"users/{self.account.name}/server", base=self.hub_url)

        def settled() -> bool:
            user = self.api("GET", f"users/{self.account.name}", base=self.hub_url)
            return not user["pending"] and bool(user["server"]) == (method == "POST")

        wait_until(settled, f"{method} of {self.account.name}'s server")

    def start(self) -> None:
        self.server("POST")
        page = self.get(self.url)
        page.raise_for_status()
        assert "/lab/tree/lessons/00_start_here.ipynb" in page.url, page.url

    def printed(self, code: str) -> str:
        with self.kernel("scratch.ipynb") as kernel:
            return "".join(output.text for output in kernel.execute(code)).strip()


def check_logins(learners: list[Learner], stranger: Learner) -> None:
    print("== A login takes the right password and a name on the list")
    assert stranger.log_in(stranger.account.password) == 403
    assert learners[0].log_in(learners[1].account.password) == 403
    for learner in learners:
        assert learner.log_in(learner.account.password) == 302


def check_lesson(learner: Learner, work: Path) -> None:
    me = learner.account
    print(f"== {me.name} gets the lessons, runs one, moves a slider and saves a note")
    learner.start()
    copies = sorted((me.home / "lessons").iterdir())
    assert [path.name for path in copies] == sorted(p.name for p in Path("lessons").glob("*.ipynb"))
    assert {path.lstat().st_uid for path in [me.home, *me.home.rglob("*")]} == {me.uid}

    notebook = learner.api("GET", f"contents/{LESSON}")["content"]
    with learner.kernel(LESSON) as kernel:
        kernel.run_all(notebook)
        assert kernel.move(kernel.sliders()[0], Random(0)), "the slider changed no picture"
        (said,) = kernel.execute("import os; print(os.getuid(), gn.__file__, end='')")
    assert said.text.startswith(f"{me.uid} {work / 'env'}"), said.text
    assert learner.printed("print(get_ipython().kernel.parent.transport)") == "ipc"

    notebook["cells"][0]["source"] += f"\n\nA note by {me.name}."
    learner.api("PUT", f"contents/{LESSON}", {"type": "notebook", "content": notebook})
    saved = (me.home / LESSON).read_text()
    assert WIDGET_VIEW in json.dumps(notebook) and WIDGET_VIEW not in saved, "no save hook ran"


def check_apart(learner: Learner, other: Learner) -> None:
    print(f"== {learner.account.name} has a copy of their own, and cannot read the other")
    text = json.dumps(learner.api("GET", f"contents/{LESSON}")["content"]["cells"][0])
    assert learner.account.name in text and other.account.name not in text
    assert learner.get(f"{other.url}files/{LESSON}").status_code == requests.codes.forbidden
    paths = [str(each.account.home / LESSON) for each in (learner, other)]
    assert learner.printed(f"import os; print([os.access(p, os.R_OK) for p in {paths}])") == str(
        [True, False]
    )


def check_second_start(learner: Learner) -> None:
    print("== A second start keeps an edited lesson, and brings back a deleted one")
    edited, deleted = learner.account.home / LESSON, "lessons/01_decisions.ipynb"
    before = edited.read_bytes()
    learner.api("DELETE", f"contents/{deleted}")
    assert not (learner.account.home / deleted).exists()
    learner.server("DELETE")
    learner.start()
    assert edited.read_bytes() == before and (learner.account.home / deleted).exists()


def check_services(hub: Hub) -> None:
    print("== Both cullers are at work, and everything listens on loopback")
    log = hub.log.read_text().splitlines()
    assert any("Culling kernels with idle durations > 600" in line for line in log)
    assert any("200 GET /hub/api/users" in line and "culler@" in line for line in log)
    family = [hub.process, *hub.process.children(recursive=True)]
    sockets = [each for process in family for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def main(work: Path) -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):  # so that the accounts are still removed
        signal.signal(ending, signal.default_int_handler)
    with ExitStack() as stack:
        accounts = [stack.enter_context(account(work)) for _ in range(3)]
        running = stack.enter_context(hub(work, accounts[:2]))
        first, second, stranger = (Learner(running, each) for each in accounts)
        check_logins([first, second], stranger)
        check_lesson(first, work)
        check_lesson(second, work)
        check_apart(first, second)
        check_apart(second, first)
        check_second_start(first)
        check_services(running)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

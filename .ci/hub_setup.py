"""Throwaway accounts and a hub on loopback for .ci/hub, each removed when its block ends."""

import os
import pwd
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

# The lecturer's file as it stands, but for its addresses and its temporary folder.
CONFIG = """\
load_subconfig("jupyterhub_config.py")
c.JupyterHub.bind_url = "https://127.0.0.1:{}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{}"
c.Spawner.environment["TMPDIR"] = {!r}
"""


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    home: Path
    password: str = field(repr=False)


@dataclass(frozen=True)
class Hub:
    url: str
    certificate: str
    log: Path
    process: psutil.Process


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)


@contextmanager
def account(work: Path) -> Iterator[Account]:
    """A new account with its home in `work`. useradd fails on a name that is taken."""
    name, password = f"gamenet-throwaway-{secrets.token_hex(4)}", secrets.token_urlsafe(24)
    options = ["--create-home", "--home-dir", work / name, "--shell", "/usr/sbin/nologin"]
    subprocess.run(["useradd", *options, "--no-log-init", name], check=True)
    try:
        subprocess.run(["chpasswd"], input=f"{name}:{password}\n", text=True, check=True)
        yield Account(name, pwd.getpwnam(name).pw_uid, work / name, password)
    finally:
        subprocess.run(["userdel", "--force", name], check=True)


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def hub(work: Path, learners: list[Account]) -> Iterator[Hub]:
    folder, programs, ports = work / "hub", work / "env/bin", free_ports(3)
    (folder / "learners.txt").write_text("".join(f"{learner.name}\n" for learner in learners))
    (work / "tmp").mkdir()
    (work / "tmp").chmod(0o1777)
    (folder / "loopback.py").write_text(CONFIG.format(*ports, str(work / "tmp")))
    node = Path(shutil.which("node")).parent
    log = folder / "log"
    with log.open("w") as output:
        process = psutil.Popen(
            [programs / "jupyterhub", "-f", "loopback.py"],
            cwd=folder,
            env={"PATH": f"{programs}:{node}:{os.defpath}", "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,  # Ctrl+C reaches only this script, which stops the hub
        )

    def started() -> bool:
        assert process.poll() is None, "the hub stopped"
        return "JupyterHub is now running" in log.read_text()

    try:
        wait_until(started, "the hub to start")
        yield Hub(f"https://127.0.0.1:{ports[0]}/", str(folder / "cert.pem"), log, process)
    except Exception:
        print("The end of the hub's log:", *log.read_text().splitlines()[-40:], sep="\n")
        raise
    finally:
        stop(process)


def stop(process: psutil.Process) -> None:
    """Let the hub stop its servers and its proxy, then kill whichever of them is left."""
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        process.terminate()
        psutil.wait_procs([process], timeout=60)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        psutil.wait_procs(family, timeout=5)

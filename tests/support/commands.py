"""Run `dbt` and `rowledger`, each command in its own process, without paying for dbt's imports each time."""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Client
from pathlib import Path

import dbt_2

TESTS = Path(__file__).resolve().parents[1]
PATIENCE_SECONDS = 1200


def plain_environment():
    """This process's variables, less those that would steer dbt, Databricks or rowledger."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DBT_", "DATABRICKS_", "ROWLEDGER_"))}
    quiet = {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DBT_USE_COLORS": "false", "DBT_LOG_LEVEL_FILE": "none"}
    return inherited | quiet | {"COLUMNS": "200"}


@cache
def fork_server(engine):
    """Start the fork server of an engine, and return its address. It ends when this process does."""
    folder = tempfile.mkdtemp(prefix="rowledger-")
    address = f"{folder}/socket"
    # The caller's own path may hold another dbt-core.
    path = os.pathsep.join(filter(None, [str(TESTS), str(TESTS.parent / "src"), os.environ.get("PYTHONPATH")]))
    server = subprocess.Popen(
        [sys.executable, "-u", "-m", "support.fork_server", address, engine],
        cwd=folder,
        env=plain_environment() | {"PYTHONPATH": path, "PYTHONUTF8": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(server.terminate)
    if server.stdout.readline() != b"ready\n":
        raise RuntimeError(f"dbt and its {engine} adapter could not be imported; see the error output.")
    return address


@dataclass(frozen=True, repr=False)
class Result:
    argv: list[str]
    code: int
    stdout: str
    stderr: str
    writes: list[str]
    """dbt's write statements in the order they began, each on one line and with no quotes around names."""

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def killed(self):
        return self.code == -signal.SIGKILL

    def __repr__(self):
        return f"`{' '.join(self.argv)}` ended with {self.code}:\n{self.output}"

    def expect(self, ok):
        """Assert success (True) or failure (False), or neither (None)."""
        __tracebackhide__ = True
        if "BLOCKED NETWORK" in self.stderr or (ok is not None and (self.code == 0) != ok):
            raise AssertionError(repr(self))
        return self


class Command:
    """A running command. `result` is set once it has ended."""

    def __init__(self, engine, argv, *, cwd, env, offline=True, stdin="", moment=None, signal_number=signal.SIGKILL):
        self.argv, self.result = [str(argument) for argument in argv], None
        self.scratch = Path(tempfile.mkdtemp(prefix="rowledger-"))
        for name, text in {"stdin": stdin, "stdout": "", "stderr": "", "writes": ""}.items():
            (self.scratch / name).write_text(text, encoding="utf-8")
        self.server = Client(fork_server(engine))
        request = {"argv": self.argv, "cwd": cwd, "env": env, "scratch": self.scratch, "offline": offline}
        self.server.send(request | {"moment": moment, "signal": signal_number})
        self.pid = self.server.recv()

    def wait(self):
        """Wait until the command ends, and return its result; or until it pauses, and return None."""
        if self.result is not None:
            return self.result
        try:
            if not self.server.poll(PATIENCE_SECONDS):
                raise TimeoutError(f"{self.argv} is still running:\n{self._read('stdout')}")
        except BaseException:
            os.kill(self.pid, signal.SIGKILL)
            raise
        code = self.server.recv()
        if code != "paused":
            writes = [json.loads(line) for line in self._read("writes").splitlines()]
            self.result = Result(self.argv, code, self._read("stdout"), self._read("stderr"), writes)
            self.server.close()
            shutil.rmtree(self.scratch)
        return self.result

    def send(self, signal_number):
        """Signal the command, unless it has ended, and wait for it."""
        if self.result is None:
            os.kill(self.pid, signal_number)
        return self.wait()

    def _read(self, name):
        return (self.scratch / name).read_bytes().decode(errors="replace")


def run_dbt_2(arguments, *, cwd, env):
    """Its writes cannot be watched, so it can be neither killed nor paused at one."""
    arguments = list(map(str, arguments))
    env = env | {"DBT_LOG_LEVEL_FILE": "off"}
    options = {"cwd": cwd, "env": env, "timeout": PATIENCE_SECONDS, "encoding": "utf-8", "errors": "replace"}
    ended = subprocess.run([*dbt_2.command(), *arguments], capture_output=True, stdin=subprocess.DEVNULL, **options)
    return Result(["dbt 2", *arguments], ended.returncode, ended.stdout, ended.stderr, [])

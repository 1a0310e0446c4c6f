"""A process that has imported dbt, and forks once for each command. `commands.py` is its client."""

import gc
import importlib
import inspect
import multiprocessing
import os
import pickle
import socket
import socketserver
import sys
import threading
import time
import traceback
from multiprocessing.connection import Connection

from support import memo, shortcuts
from support.writes import Watcher

DBT = ["dbt.cli.main", "dbt_common.clients.agate_helper"]
PRELOADED = {
    "duckdb": ["dbt.adapters.duckdb", "dbt.adapters.duckdb.environments.local"],
    "databricks": ["dbt.adapters.databricks", "databricks.sql.client"],
}
OURS = ["rowledger.generating.plugin", "rowledger.generating.sync", "rowledger.loading.loader"]
TASKS = ["build", "compile", "docs.generate", "run_operation", "show"]
PROGRAMS = {"dbt": ("dbt.cli.main", "cli"), "rowledger": ("rowledger.cli", "main")}


def connection_class(engine):
    if engine == "duckdb":
        return sys.modules["dbt.adapters.duckdb.environments.local"].DuckDBCursorWrapper
    return sys.modules["dbt.adapters.databricks.handle"].DatabricksHandle


def allow_only_loopback():
    """Fail any Python connection or name look-up that would leave this machine."""
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def check(host):
        if host != "127.0.0.1":
            print(f"BLOCKED NETWORK: {host}", file=sys.stderr)
            raise RuntimeError(f"The tests may not reach {host}.")

    socket.socket.connect = lambda self, address: check(address[0]) or connect(self, address)
    socket.getaddrinfo = lambda host, *rest, **named: check(host) or look_up(host, *rest, **named)


def run(request, engine):
    """Become the command, and return its exit code."""
    for number, name in enumerate(["stdin", "stdout", "stderr"]):
        os.dup2(os.open(request["scratch"] / name, os.O_RDWR), number)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    time.tzset()
    if request["offline"]:
        allow_only_loopback()
    if "ROWLEDGER_TEST_SPARK" in os.environ and engine == "databricks":
        importlib.import_module("support.spark.connector").install()
    log = os.open(request["scratch"] / "writes", os.O_WRONLY | os.O_APPEND)
    Watcher(log, request["moment"], request["signal"]).watch(connection_class(engine))
    sys.argv = request["argv"]
    module, function = PROGRAMS[sys.argv[0]]
    try:
        getattr(importlib.import_module(module), function)(prog_name=sys.argv[0])
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
            return 1
        return stop.code or 0
    return 0


class Handler(socketserver.BaseRequestHandler):
    """Runs one command, and tells the client its pid, then "paused" if it pauses, then its exit code."""

    def handle(self):
        client = Connection(self.request.detach())
        request = pickle.loads(client.recv_bytes())
        pid = os.fork()
        if pid == 0:
            code = 1
            try:
                code = run(request, self.server.engine)
                memo.leave()
            except BaseException:
                traceback.print_exc()
            finally:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(code)
        client.send(pid)
        while os.WIFSTOPPED(status := os.waitpid(pid, os.WUNTRACED)[1]):
            client.send("paused")
        client.send(os.waitstatus_to_exitcode(status))


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    engine = None

    def process_request(self, request, client_address):
        memo.take_in()
        gc.freeze()
        super().process_request(request, client_address)


def exit_with_client():
    os.read(0, 1)
    os._exit(0)


def main(address, engine):
    # With dbt's own choice, "spawn", each command would start a second process just to track its locks.
    importlib.import_module("dbt.mp_context")._MP_CONTEXT = multiprocessing.get_context("fork")
    for module in [*DBT, *PRELOADED[engine], *OURS, *(f"dbt.task.{task}" for task in TASKS)]:
        importlib.import_module(module)
    sys.modules["rowledger.contracts.spec"].ContractSpec.model_rebuild(force=True)
    memo.install()
    shortcuts.install()
    inspect.stack()  # The first call maps every module to its file, and each adapter makes one.
    gc.set_threshold(200_000, 50, 100)
    with Server(address, Handler) as server:
        server.engine = engine
        threading.Thread(target=exit_with_client, daemon=True).start()
        print("ready", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])

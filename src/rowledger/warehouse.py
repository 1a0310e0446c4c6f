"""Reading the warehouse. It goes through dbt, so that every target and profile works as it does in a build."""

import json
import re
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from rowledger.errors import UserError
from rowledger.project import Project

_ANSWER = "rowledger-answer:"


def ask(project: Project, question: str, *, target: str | None = None, **arguments: Any) -> Any:
    """Return what the macro `_ask_<question>` gives for these arguments. Each call starts dbt, so ask once."""
    from dbt.cli.main import dbtRunner

    answers: list[str] = []
    errors: list[str] = []

    def listen(event: Any) -> None:
        if event.info.msg.startswith(_ANSWER):
            answers.append(event.info.msg.removeprefix(_ANSWER))
        elif event.info.level == "error" and event.info.name != "MainStackTrace":
            errors.append(event.info.msg)

    command = ["run-operation", "rowledger.answer", "--project-dir", str(project.root)]
    command += ["--args", json.dumps({"question": question, "arguments": arguments}, ensure_ascii=False)]
    command += ["--log-level", "none", "--log-level-file", "none", "--no-write-json", "--no-send-anonymous-usage-stats"]
    with redirect_stdout(StringIO()):  # dbt shows what a macro prints whatever the log level.
        result = dbtRunner(callbacks=[listen]).invoke([*command, *(["--target", target] if target else [])])
    if not result.success or not answers:
        raise UserError(_explained(str(result.exception or "\n".join(errors))))
    return json.loads(answers[-1])


def _explained(failure: str) -> str:
    from rowledger.lock_message import in_use

    if message := in_use(failure):
        return message
    heading = r"(Encountered an error.*|(Compilation|Runtime|Database) Error.*|> (in|called by) .*)"
    lines = [line.strip() for line in failure.splitlines() if not re.fullmatch(heading, line.strip())]
    return "\n".join(dict.fromkeys(line for line in lines if line)) or failure

"""Start the Spark stand-in.

To keep one running between test runs: `PYTHONPATH=tests python -m support.spark.server FOLDER`, and export what it
prints.
"""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from support.spark.client import ADDRESS_FILE, VARIABLE

SOURCES = Path(__file__).with_name("java")
SETTINGS = {
    "spark.master": "local[2]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.datetime.java8API.enabled": "true",
    "spark.sql.catalog.spark_catalog": "DeltaCatalog",
    "spark.sql.sources.default": "delta",
    "spark.sql.extensions": "TableFunctions",
    "spark.hadoop.fs.dbfs.impl": "Volumes",
    # The tables are tiny, so whatever makes large ones quick only costs time.
    "spark.broadcast.compress": "false",
    "spark.buffer.pageSize": "256k",
    "spark.default.parallelism": "1",
    "spark.shuffle.compress": "false",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.optimizer.dynamicPartitionPruning.enabled": "false",
    "spark.sql.optimizer.runtime.bloomFilter.enabled": "false",
    "spark.sql.optimizer.runtime.rowLevelOperationGroupFilter.enabled": "false",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "100000",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.ui.retainedExecutions": "1",
    "spark.ui.retainedJobs": "10",
    "spark.ui.retainedStages": "10",
    "sun.net.httpserver.nodelay": "true",
    "user.timezone": "UTC",
    "file.encoding": "UTF-8",
}
JVM_FLAGS = ["-Xmx4g", "-Xms1g", "-Xss16m", "-XX:+UseParallelGC", "-XX:-UsePerfData"]
OPENED = ["java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar"]


class CannotStart(Exception):
    def __init__(self, cause):
        super().__init__(
            "The local Spark cannot start. It needs a JDK 17 (java and javac, on the PATH or under JAVA_HOME) "
            f"and pyspark (the `spark` extra).\n{cause}"
        )


def jdk_tool(name):
    home = os.environ.get("JAVA_HOME")
    tool = shutil.which(name, path=Path(home, "bin") if home else None)
    if tool is None:
        raise CannotStart(f"There is no {name}.")
    return tool


def compile_classes(classes):
    """Compile the stand-in, and return the class path that runs it."""
    pyspark = find_spec("pyspark")
    if pyspark is None:
        raise CannotStart("pyspark is not installed.")
    jars = Path(pyspark.origin).with_name("jars") / "*"
    services = classes / "META-INF/services"
    services.mkdir(parents=True, exist_ok=True)
    (services / "org.apache.spark.sql.sources.DataSourceRegister").write_text("DeltaCatalog$Format\n")
    options = ["-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", jars, "-d", classes]
    # Spark 4.0 calls its closure cleaner in another way, and so keeps its own.
    is_4_0 = any(jars.parent.glob("spark-core_*-4.0.*"))
    sources = [path for path in SOURCES.glob("*.java") if not (is_4_0 and "ClosureCleaner" in path.name)]
    javac = subprocess.run([jdk_tool("javac"), *options, *sources], capture_output=True, text=True)
    if javac.returncode:
        raise CannotStart(javac.stderr)
    return f"{classes}{os.pathsep}{jars}"


@contextmanager
def running(folder):
    """Run a server that keeps its address, its log and /Volumes in `folder`. It never outlives this process."""
    (folder / "tmp").mkdir(parents=True, exist_ok=True)
    command = [
        jdk_tool("java"),
        *JVM_FLAGS,
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED),
        *(f"-D{name}={value}" for name, value in (SETTINGS | {"java.io.tmpdir": folder / "tmp"}).items()),
        *["-cp", compile_classes(folder / "classes"), "Server"],
    ]
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "localhost", "LC_ALL": "C.UTF-8"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    log = folder / "server.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=folder, env=environment, stderr=errors, **pipes) as java,
    ):
        address = java.stdout.readline().decode().strip()
        if not address.startswith("http://"):
            raise CannotStart(address + log.read_text())
        (folder / ADDRESS_FILE).write_text(address)
        yield folder


if __name__ == "__main__":
    with running(Path(sys.argv[1]).resolve()) as served:
        print(f"export {VARIABLE}={served}", flush=True)
        signal.pause()

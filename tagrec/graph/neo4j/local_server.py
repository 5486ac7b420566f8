"""A real Neo4j Community server on loopback, run from its Maven artifacts without Docker."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import neo4j
from platformdirs import user_cache_path

from tagrec.errors import InputError, StoreError
from tagrec.shipped import shipped

VERSION = "5.26.30"
BROWSER_VERSION = "5.24.0"
USERNAME = "neo4j"
HOST = "127.0.0.1"

_SHORTEST_PASSWORD = 8
_START_SECONDS = 300
_STOP_SECONDS = 120
_ARGUMENT_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})

_POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>tagrec</groupId><artifactId>local-neo4j</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
      <version>{BROWSER_VERSION}</version>
    </dependency>
  </dependencies>
</project>
"""

# Browser loads other companies' analytics scripts even with telemetry off, unless this forbids it.
BROWSER_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
    "connect-src 'self' ws://localhost:* ws://127.0.0.1:* http://localhost:* http://127.0.0.1:*"
)

_SETTINGS = """\
# Written by tagrec at every start.
server.default_listen_address={host}
server.default_advertised_address={host}
server.bolt.listen_address={host}:{bolt_port}
server.bolt.advertised_address={host}:{bolt_port}
server.http.listen_address={host}:{http_port}
server.http.advertised_address={host}:{http_port}
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
server.bolt.telemetry.enabled=false
client.allow_telemetry=false
dbms.security.http_static_content_security_policy_header={policy}
browser.remote_content_hostname_whitelist=localhost,{host}
# With autoComplete, Browser adds every edge between the nodes that a query returns.
browser.post_connect_cmd=config autoComplete: false; \
style {files}/tagrec.grass; play {files}/guide.html
# Neo4j would keep 2 GB of old logs, and reserve 256 MB for each new one.
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
"""

_JAVA_OPTIONS = (
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    "-XX:+UseParallelGC",
    # Growing from the default sizes takes several full collections during the first load.
    "-XX:InitialRAMPercentage=10",
    "-XX:MetaspaceSize=256m",
)


@dataclass
class LocalNeo4j:
    """A server with its data in `home`. The password of the first start stays with that data."""

    home: Path
    password: str = field(repr=False)
    bolt_port: int = 7687
    http_port: int = 7474
    _process: subprocess.Popen[bytes] | None = field(default=None, init=False, repr=False)

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser_url(self) -> str:
        return f"http://{HOST}:{self.http_port}/browser/"

    @property
    def log(self) -> Path:
        return self.home / "console.log"

    def start(self) -> None:
        """Return once the server answers queries. The first start downloads it."""
        if len(self.password) < _SHORTEST_PASSWORD:
            raise InputError(f"Choose a Neo4j password of {_SHORTEST_PASSWORD} characters or more.")
        _check_free(self.bolt_port, self.http_port)
        java = _program("java", "Java 17 or 21")
        home, jars = self.home.resolve(), jar_folder()
        command = [
            java,
            *_JAVA_OPTIONS,
            f"--class-path={home / 'browser.jar'}{os.pathsep}{jars / '*'}",
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={home}",
            f"--config-dir={home / 'conf'}",
            "--console-mode",
        ]
        self._prepare_home()
        if not (home / "data/databases/system").exists():
            self._set_initial_password(java, jars)
        _add_guide(jars / f"neo4j-browser-{BROWSER_VERSION}.jar", home / "browser.jar")
        with self.log.open("wb") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT
            )
        try:
            self._wait_until_ready(self._process)
        except BaseException:
            self.stop()
            raise

    def wait(self) -> None:
        """Block while the server runs."""
        if self._process:
            self._process.wait()

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            try:
                self._process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
            self._process = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _prepare_home(self) -> None:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Without a `web` folder, even an empty one, the server does not look for Browser.
        for folder in ("conf", "web", "data"):
            (self.home / folder).mkdir(mode=0o700, exist_ok=True)
        (self.home / "conf/neo4j.conf").write_text(
            _SETTINGS.format(
                host=HOST,
                bolt_port=self.bolt_port,
                http_port=self.http_port,
                files=f"{self.browser_url}tagrec",
                policy=BROWSER_POLICY,
            )
        )

    def _set_initial_password(self, java: str, jars: Path) -> None:
        """The password goes in a file of arguments, since every user can read a command line."""
        home = self.home.resolve()
        command = [java, "-Dfile.encoding=UTF-8", f"--class-path={jars / '*'}"]
        command += ["org.neo4j.cli.AdminTool", "dbms", "set-initial-password", "@arguments"]
        environment = os.environ | {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}
        with tempfile.TemporaryDirectory(dir=home) as private, self.log.open("wb") as log:
            Path(private, "arguments").write_bytes(f"-- {_argument(self.password)}".encode())
            if subprocess.call(command, cwd=private, env=environment, stdout=log, stderr=log):
                raise self._did_not_start()

    def _did_not_start(self) -> StoreError:
        return StoreError(
            f"Neo4j did not start. It needs Java 17 or 21, and no other server using "
            f"{self.home}; see {self.log}."
        )

    def _wait_until_ready(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        # HTTP is the last part to come up.
        while not _is_listening(self.http_port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise self._did_not_start()
            time.sleep(0.05)
        try:
            with neo4j.GraphDatabase.driver(self.uri, auth=(USERNAME, self.password)) as driver:
                driver.execute_query("RETURN 1")
        except neo4j.exceptions.AuthError:
            raise StoreError(
                f"The Neo4j data in {self.home} has another password. Set NEO4J_PASSWORD to it."
            ) from None


def jar_folder() -> Path:
    """The folder of Neo4j's jars in the user's cache, which Maven fills the first time."""
    folder = user_cache_path("tagrec") / f"neo4j-{VERSION}-browser-{BROWSER_VERSION}"
    if folder.is_dir():
        return folder
    maven = _program("mvn", "Maven")
    folder.parent.mkdir(parents=True, exist_ok=True)
    log = folder.with_name("maven.log")
    # The folder appears whole or not at all, so a broken download is simply tried again.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, log.open("wb") as output:
        Path(scratch, "pom.xml").write_text(_POM)
        command = [maven, "--batch-mode", "dependency:copy-dependencies", "-DincludeScope=runtime"]
        if subprocess.run(command, cwd=scratch, stdout=output, stderr=output).returncode:
            raise StoreError(f"Maven could not download Neo4j. Check the network, or see {log}.")
        if not folder.is_dir():  # Another process may have finished first.
            Path(scratch, "target/dependency").rename(folder)
    return folder


def _add_guide(browser: Path, copy: Path) -> None:
    """The server serves one folder of files, so cypher/browser goes into a copy of Browser's."""
    # A server that already uses this home keeps the file that it has open.
    draft = shutil.copyfile(browser, copy.with_suffix(".new"))
    with zipfile.ZipFile(draft, "a") as jar:
        for file in (shipped("cypher") / "browser").iterdir():
            jar.writestr(f"browser/tagrec/{file.name}", file.read_bytes())
    draft.replace(copy)


def _argument(text: str) -> str:
    """Text as one argument in the admin tool's file, where a single `@` would name another file."""
    escaped = text.translate(_ARGUMENT_ESCAPES)
    return f'"@{escaped}"' if text.startswith("@") else f'"{escaped}"'


def _program(name: str, package: str) -> str:
    if path := shutil.which(name):
        return path
    raise StoreError(f"Running Neo4j needs `{name}`. Install {package}, or use docker-compose.yml.")


def _check_free(bolt_port: int, http_port: int) -> None:
    if bolt_port == http_port:
        raise InputError("Bolt and HTTP cannot share a port. Choose two different ones.")
    for port in (bolt_port, http_port):
        try:
            socket.create_server((HOST, port)).close()
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise StoreError(f"Neo4j cannot use port {port} ({reason}). Choose another.") from None


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0

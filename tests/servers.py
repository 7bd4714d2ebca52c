"""Real PostgreSQL and SeaweedFS, on loopback with keys of their own, for tests and benchmarks."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psycopg
import pytest
from obstore.exceptions import BaseError
from obstore.store import S3Store

from tests.running import COMMAND, environment, until

LOOPBACK = "127.0.0.1"


class NotInstalled(Exception):
    pass


def free_ports(count):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


class Server:
    stop_signal = signal.SIGTERM
    user = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="exhibit-server-"))
        self.process = None
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdout=output, stderr=output, user=self.user
            )
        until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log.read_text()[-2000:]

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(120)

    @contextmanager
    def away(self):
        """It comes back with its data, at the same address."""
        self.stop()
        try:
            yield
        finally:
            self.start()


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # at once, as in a crash
    user = "nobody" if os.geteuid() == 0 else None  # it will not run as root

    def prepare(self):
        on_debian = map(str, Path("/usr/lib/postgresql").glob("*/bin"))
        initdb = shutil.which("initdb", path=os.pathsep.join([os.environ["PATH"], *on_debian]))
        if not initdb:
            raise NotInstalled("PostgreSQL's initdb is not on PATH or under /usr/lib/postgresql")
        [self.port], self.password = free_ports(1), secrets.token_hex(12)
        (self.folder / "password").write_text(self.password)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = "-D data -U exhibit -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        subprocess.run(
            [initdb, *options.split()],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )
        self.command = [
            Path(initdb).with_name("postgres"),
            *f"-D data -h {LOOPBACK} -p {self.port} -c unix_socket_directories=".split(),
            *("-c", "timezone=Asia/Kolkata"),  # so that a time taken for UTC shows
        ]

    def url(self, name="postgres"):
        return f"postgresql://exhibit:{self.password}@{LOOPBACK}:{self.port}/{name}"

    def answers(self):
        try:
            with psycopg.connect(self.url()):
                return True
        except psycopg.OperationalError:
            return False

    def settings(self):
        """Of a new database."""
        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return {"database_url": self.url(name)}


class Seaweed(Server):
    stop_signal = signal.SIGKILL  # it takes half a minute to stop by itself
    bucket = "exhibit"

    def prepare(self):
        if not (weed := shutil.which("weed")):
            raise NotInstalled("SeaweedFS's weed is not on PATH")
        self.access_key, self.secret_key = secrets.token_hex(10), secrets.token_hex(20)
        identity = {
            "name": "exhibit",
            "credentials": [{"accessKey": self.access_key, "secretKey": self.secret_key}],
            "actions": ["Read", "Write", "List"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = ("master", "volume", "filer", "s3")
        names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.endpoint = f"http://{LOOPBACK}:{ports['s3.port']}"
        self._filer = f"http://{LOOPBACK}:{ports['filer.port']}"
        options = {
            **ports,
            "dir": self.folder,
            "ip": LOOPBACK,
            "ip.bind": LOOPBACK,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 256,
            "volume.max": 16,
            "filer.localSocket": self.folder / "filer.sock",
            "s3": "true",
            "s3.config": self.folder / "s3.json",
            "s3.localSocket": self.folder / "s3.sock",
            "s3.port.iceberg": 0,
        }
        self.command = [weed, "server", *(f"-{name}={value}" for name, value in options.items())]

    def answers(self):
        store = S3Store(
            self.bucket,
            endpoint=self.endpoint,
            access_key_id=self.access_key,
            secret_access_key=self.secret_key,
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )
        try:
            httpx.post(f"{self._filer}/buckets/{self.bucket}/", trust_env=False)  # makes it
            store.put("probe", bytes(5000))
            return len(store.get("probe").bytes()) == 5000
        except (httpx.TransportError, BaseError, OSError):
            return False

    def settings(self):
        """Of an empty part of its bucket."""
        return {
            "s3_url": f"s3://{self.bucket}/{secrets.token_hex(6)}",
            "s3_endpoint": self.endpoint,
            "s3_access_key": self.access_key,
            "s3_secret_key": self.secret_key,
        }


class Worker:
    """A real `exhibit worker`, whose log can be read while it runs."""

    def __init__(self, home, settings):
        self._environment = environment(home, **{"log_level": "info", **settings})

    def __enter__(self):
        self._log = tempfile.NamedTemporaryFile()
        self.process = subprocess.Popen(
            [*COMMAND, "worker"], env=self._environment, stderr=self._log
        )
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(60)
        finally:
            self.process.kill()
            self._log.close()

    def logged(self, message, **fields):
        lines = Path(self._log.name).read_text().splitlines()
        records = (json.loads(line) for line in lines if line.startswith("{") and line[-1] == "}")
        return [each for each in records if each.items() >= {"message": message, **fields}.items()]


_started = {}


def shared(request, kind):
    """The one server of this kind that the whole run uses."""
    if kind not in _started:
        try:
            _started[kind] = kind().__enter__()
        except NotInstalled as error:
            pytest.skip(str(error))
        request.config.add_cleanup(_started[kind].__exit__)
    return _started[kind]


def on_servers(request):
    """The settings of a new installation on PostgreSQL and S3."""
    return {**shared(request, Postgres).settings(), **shared(request, Seaweed).settings()}

"""A server of the test's own on the loopback, and clients for it."""
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

import websocket

ROOT = Path(__file__).resolve().parents[2]
TUTOR = os.environ.get("TUTOR", str(ROOT / "build/bin/cuda-tutor"))
PATIENCE = 90
# No proxy may stand between a test and its own server.
os.environ["no_proxy"] = "127.0.0.1,localhost"


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited in vain for {what() if callable(what) else what}")
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def get(url, context=None, **headers):
    try:
        request = urllib.request.Request(url, headers=headers)
        with urllib.request.urlopen(request, timeout=PATIENCE, context=context) as response:
            return response.status, response.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()


class Server:
    def __init__(self, *options, **variables):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.options = options if "--on" in options else (*options, "--on", "simulator")
        self.environment = {**os.environ, "XDG_STATE_HOME": str(self.folder), **variables}
        self.port = 0
        self.start()

    def start(self):
        port = [] if "--port" in self.options else ["--port", str(self.port)]
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen([TUTOR, "serve", *port, *self.options], env=self.environment,
                                            cwd=self.folder, stdout=subprocess.PIPE, stderr=log, text=True)
        lines = [self.process.stdout.readline().strip() for _ in range(3)]
        assert lines[0].startswith("http"), self.log()
        self.link, self.lecturers_link = lines[0], lines[2]
        self.key = self.lecturers_link.split("=")[1]
        self.port = urllib.parse.urlsplit(self.link).port

    def log(self):
        return (self.folder / "log").read_text()

    def can_confine(self):
        wait_until(lambda: "visitors'" in self.log() or "only the lessons" in self.log(), self.log)
        return "run in a sandbox" in self.log()

    def descendants(self):
        """Each process below the server, by its id, with its command line."""
        listing = subprocess.check_output(["ps", "-e", "-ww", "-o", "pid=,ppid=,args="], text=True,
                                          errors="replace")
        rows = [line.split(None, 2) for line in listing.splitlines()]
        found, parents = {}, {self.process.pid}
        while parents:
            children = {int(row[0]): row[-1] for row in rows if int(row[1]) in parents}
            found.update(children)
            parents = set(children)
        return found

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.stdout.close()
        return self.process.wait(PATIENCE)

    def close(self):
        if self.process.poll() is None:
            self.stop()
        self.scratch.cleanup()


class Client:
    def __init__(self, link, route="runs", **options):
        self.socket = websocket.create_connection("ws" + link[4:] + route, timeout=PATIENCE,
                                                  skip_utf8_validation=True, **options)
        self.last_id = 0

    def send(self, *parts, **fields):
        self.socket.send("\t".join(json.dumps(part) for part in [{"version": 1, **fields}, *parts]))

    def receive(self):
        head, *rest = [json.loads(part) for part in self.socket.recv().split("\t")]
        return {**head, "body": rest[0] if rest else None}

    def await_reply(self, *kinds):
        while (reply := self.receive()).get("kind") not in kinds:
            pass
        return reply

    def start(self, *parts, **fields):
        self.last_id += 1
        self.send(*parts, id=self.last_id, **fields)

    def request(self, *parts, **fields):
        self.start(*parts, **fields)
        return self.await_reply("result", "refused", "verdict", "answer")

    def run(self, text, **fields):
        return self.request(**program(text), **fields)

    def close(self):
        self.socket.shutdown()


def program(text):
    return {"sources": [{"name": "a.cu", "text": text}]}


def lesson(n):
    """The job that the window makes of the lesson symbol-fix, with n elements."""
    text = (ROOT / "kernels/symbol_fix.cu").read_text()
    return {"lesson": "symbol-fix", "settings": [f"n={n}"],
            "sources": [{"name": "symbol_fix.cu", "text": text}],
            "arguments": [str(n), "1", "254", "1", *"01234567"]}


class Served(unittest.TestCase):
    def serve(self, *options, **variables):
        server = Server(*options, **variables)
        self.addCleanup(server.close)
        return server

    def connect(self, link, route="runs", **options):
        client = Client(link, route, **options)
        self.addCleanup(client.close)
        return client

    def require_sandbox(self, server):
        if not server.can_confine():
            self.skipTest(server.log())


def main():
    """Exits with 77, which CTest reports as skipped, if any test was."""
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)

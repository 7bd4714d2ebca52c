"""An OpenAI-compatible server on loopback that records requests and plays replies and faults.

with ScriptedModel(Fault(503), "It was 42 [1].") as server:
    reply = asyncio.run(server.client().complete(request))
assert len(server.requests) == 2
"""

import base64
import json
import select
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from generation.model import VisionModel


@dataclass
class Received:
    path: str
    headers: dict
    body: dict

    def _parts(self):
        for message in self.body["messages"]:
            content = message["content"] or ""
            yield from [{"type": "text", "text": content}] if isinstance(content, str) else content

    @property
    def text(self):
        return "\n".join(part["text"] for part in self._parts() if part["type"] == "text")

    @property
    def images(self):
        urls = [part["image_url"]["url"] for part in self._parts() if part["type"] == "image_url"]
        return [base64.b64decode(url.partition(",")[2]) for url in urls]


@dataclass
class Say:
    content: str | None
    finish_reason: str = "stop"
    reasoning: str | None = None
    delay: float = 0.0
    tool_calls: list | None = None
    extra: dict = field(default_factory=dict)  # top-level fields of the completion


def calls(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return Say(None, "tool_calls", tool_calls=[{"id": "c1", "function": function}])


@dataclass
class Fault:
    status: int
    message: str = "scripted fault"
    headers: dict = field(default_factory=dict)


class Hang:
    """Never replies. Sets the server's `hung_up` when the client goes away."""


class Drop:
    """Closes the connection with no reply."""


class ScriptedModel:
    """Plays its steps in order, and the last one from then on.

    A step is a text, a Say, Fault, Hang or Drop, or a function from the Received to one of these.
    """

    def __init__(self, *steps):
        self.requests = []
        self.loaded = {}  # what Ollama says at /api/ps
        self.most_at_once = 0
        self.called = threading.Event()
        self.hung_up = threading.Event()
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._in_flight = 0
        self.play(*steps)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def play(self, *steps):
        self._steps = list(steps) or [Fault(500, "nothing was scripted")]

    def client(self, **options):
        return VisionModel(self.url, "scripted", **{"backoff": 0.0, **options})

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def _outcome(self, received, connection):
        with self._lock:
            self.requests.append(received)
            self._in_flight += 1
            self.most_at_once = max(self.most_at_once, self._in_flight)
            step = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        self.called.set()
        try:
            step = step(received) if callable(step) else step
            step = Say(step) if isinstance(step, str) else step
            if isinstance(step, Say):
                self._closed.wait(step.delay)
            while isinstance(step, Hang) and not self._closed.is_set():
                if select.select([connection], [], [], 0.01)[0]:
                    self.hung_up.set()
                    break
            return step
        finally:
            with self._lock:
                self._in_flight -= 1


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        received = Received(self.path, headers, body)
        step = self.server.model._outcome(received, self.connection)
        if isinstance(step, Fault):
            self._send(step.status, {"error": {"message": step.message}}, step.headers)
        elif isinstance(step, Say):
            message = {"role": "assistant", "content": step.content, "reasoning": step.reasoning}
            message["tool_calls"] = step.tool_calls
            usage = {
                "prompt_tokens": len(received.text) // 4,
                "completion_tokens": len((step.content or "").split()),
            }
            choice = {"index": 0, "message": message, "finish_reason": step.finish_reason}
            self._send(200, {"choices": [choice], "usage": usage, **step.extra}, {})

    def do_GET(self):
        self._send(200, self.server.model.loaded, {})

    def _send(self, status, payload, headers):
        content = json.dumps(payload).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

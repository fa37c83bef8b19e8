"""Serves Python functions to the engine, which asks and records them as it does any model."""

import json
import re
import secrets
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from ._command import ThrongError, to_json


@dataclass(frozen=True)
class Decision:
    """One question to one agent, in the words that a model would get."""

    run: int
    step: int
    agent: int
    kind: str
    """Such as twitter.visit."""
    instructions: str
    text: str
    """The agent's persona, its state, and then what it sees."""
    fields: Mapping[str, Any]
    """The JSON Schema of each field of the answer."""

    @property
    def items(self) -> dict[int, str]:
        """The numbered things that it sees, such as the posts of a feed."""
        return {
            int(number): item
            for number, item in re.findall(r"^(\d+)\. (.*(?:\n(?:“|on “|Warning |With a picture).*)*)", self.text, re.M)
        }


Policy = Callable[[Decision], object]
"""Returns a dict of the answer's fields, or the bare value if there is only one."""

_COMPLAINT = "\n\nYour last reply could not be used: "


def _check_names(answer: object, fields: Mapping[str, Any]) -> None:
    """Refuses a key that would be dropped."""
    for name, value in answer.items() if isinstance(answer, Mapping) else ():
        if name not in fields:
            raise ValueError(f"the policy answered with {name!r}, and the fields are {', '.join(fields)}")
        _check_names(value, fields[name].get("properties", {}))


class Policies(ThreadingHTTPServer):
    """A loopback server of functions by name."""

    def __init__(self, functions: Mapping[str, Policy]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.functions, self.key = functions, secrets.token_urlsafe()
        self.failure: BaseException | None = None
        self.asked: set[str] = set()
        self.turn = threading.Lock()
        self.env = {"THRONG_PYTHON_URL": f"http://127.0.0.1:{self.server_port}/v1", "THRONG_PYTHON_KEY": self.key}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def answer(self, request: Mapping[str, Any]) -> str:
        name, (instructions, text) = request["model"], (message["content"] for message in request["messages"])
        if name not in self.functions:
            raise ThrongError(f"the study's model python/{name} has no function; pass policies={{{name!r}: FUNCTION}}")
        self.asked.add(name)
        text, _, complaint = text.partition(_COMPLAINT)
        if complaint:
            warnings.warn(f"an answer of policy {name} could not be used: {complaint.rpartition('. Reply')[0]}", stacklevel=1)
        fields = request["response_format"]["json_schema"]["schema"]["properties"]
        answer = self.functions[name](Decision(**request["metadata"], instructions=instructions, text=text, fields=fields))
        if not isinstance(answer, Mapping):
            if len(fields) > 1:
                raise TypeError(
                    f"policy {name} returned {answer!r} for {request['metadata']['kind']}; return a dict of {', '.join(fields)}"
                )
            answer = dict.fromkeys(fields, answer)
        _check_names(answer, fields)
        return to_json(answer)

    def warn_of_unasked(self) -> None:
        for name in sorted(self.functions.keys() - self.asked):
            warnings.warn(f"policy {name} was never asked; the study or a route needs the model python/{name}", stacklevel=1)

    @contextmanager
    def raising(self) -> Iterator[None]:
        """Raises a function's own exception in place of the pause that it causes."""
        self.failure = None
        try:
            yield
        except ThrongError:
            if self.failure:
                raise self.failure from None
            raise


class _Handler(BaseHTTPRequestHandler):
    server: Policies
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # the study was paused meanwhile
            super().handle()

    def do_POST(self) -> None:
        if not secrets.compare_digest(self.headers.get("Authorization", "").encode(), f"Bearer {self.server.key}".encode()):
            return self.send_error(HTTPStatus.UNAUTHORIZED)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            with self.server.turn:
                message = {"content": self.server.answer(request)}
        except BaseException as failure:
            self.server.failure = self.server.failure or failure
            return self.send_error(HTTPStatus.FORBIDDEN)  # which pauses the study, with no retry
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass

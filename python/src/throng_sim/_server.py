"""A private `throng serve`, and calls of its HTTP API."""

import http.client
import json
import secrets
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from ._command import InputError, Paused, ThrongError, relay, start, to_json


def _relay_all(lines: Iterable[str]) -> None:
    for line in lines:
        relay(line.rstrip())


class Server:
    """Serves a results file's folder until it is closed, or this process ends."""

    def __init__(self, file: Path, flags: Sequence[str], env: Mapping[str, str]) -> None:
        self._query, token = urlencode({"file": file.name}), secrets.token_urlsafe()
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._process = start(
            ["serve", "--addr=127.0.0.1:0", "--with-stdin", *flags, str(file.parent)], {**env, "THRONG_TOKEN": token}
        )
        assert self._process.stdout and self._process.stderr
        if not (serving := self._process.stdout.readline()):
            raise InputError(self._process.communicate()[1].removeprefix("throng: ").strip())
        self.link = serving.split()[-1]
        self._connection = http.client.HTTPConnection(urlsplit(self.link).netloc)
        self._relay = threading.Thread(target=_relay_all, args=[self._process.stderr], daemon=True)
        self._relay.start()

    def call(self, route: str, body: object = None) -> Any:
        """Posts a body to a route of the API, or gets it if there is none."""
        try:
            method, content = ("GET", None) if body is None else ("POST", to_json(body).encode())
            self._connection.request(method, f"/api/{route}?{self._query}", content, self._headers)
            response = self._connection.getresponse()
            reply = json.load(response)
        except BaseException as failure:
            self._connection.close()  # an interrupted one cannot be used again
            if isinstance(failure, ConnectionError | http.client.HTTPException):
                raise ThrongError("throng has ended; close the Env, and go on with its results.resume()") from failure
            raise
        if response.status != 200:
            reason = "; ".join(
                [reply["detail"], *(f"{fault['location']}: {fault['message']}" for fault in reply.get("errors", []))]
            )
            raise {409: InputError, 413: InputError, 422: InputError, 503: Paused}.get(response.status, ThrongError)(reason)
        return reply

    def close(self) -> None:
        """Pauses the study, and waits until it is saved."""
        self._connection.close()
        with self._process as process:
            assert process.stdin
            process.stdin.close()
            self._relay.join()

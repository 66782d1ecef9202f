"""A real HTTP server on loopback, with a request log, ETags and scripted faults."""

import hashlib
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@dataclass
class Answer:
    body: str | bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    status: int = 0


def redirect(target, status=301):
    return Answer(status=status, headers={"Location": target})


def sitemap(*urls):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def html(title, body):
    return (
        f"<!doctype html><html><head><title>{title}</title></head><body>"
        f"<nav><a href='/'>Menu</a></nav><main><h1>{title}</h1>{body}</main></body></html>"
    )


class Site:
    """Serves `pages` within a `with` block.

    A page is text, bytes, an Answer, or a function that takes the request handler and either
    returns one of those or writes its own reply. The key "*" answers every other path.
    """

    def __init__(self, pages=None, tls: ssl.SSLContext | None = None):
        self.pages = dict(pages or {})
        self.requests: list[Request] = []
        self.closing = threading.Event()  # what a hanging reply waits for
        self._faults = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._server.request_queue_size = 64
        self._server.server_bind()
        self._server.server_activate()
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def publish(self, pages):
        """Serve Markdown pages, given by id, and an llms.txt that lists them. Returns its URL."""
        self.pages |= {f"/{name}.md": text for name, text in pages.items()}
        self.pages["/llms.txt"] = "# Docs\n\n" + "".join(f"- [{n}](/{n}.md)\n" for n in pages)
        return f"{self.url}/llms.txt"

    def serve_folder(self, folder: Path, base="/"):
        for file in filter(Path.is_file, folder.rglob("*")):
            path = base + file.relative_to(folder).as_posix()
            self.pages[path] = self.pages[path.removesuffix("index.html")] = file.read_bytes()

    def fail(self, path, *answers):
        """Give these answers to the next requests for a path, and then the page again."""
        self._faults[path] = list(answers)

    def statuses(self, path):
        return [request.status for request in self.requests if request.path == path]

    def answer_to(self, path):
        if self._faults.get(path):
            return self._faults[path].pop(0)
        return self.pages.get(path, self.pages.get("*", Answer(status=404)))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # clients hang up on purpose
            super().handle()

    def do_GET(self):
        site, request = self.server.site, Request(self.path, dict(self.headers))
        site.requests.append(request)
        answer = site.answer_to(self.path)
        if callable(answer) and (answer := answer(self)) is None:
            self.close_connection = True
            return
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        request.status, etag = answer.status, f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        if answer.status == 200 and self.headers.get("If-None-Match") == etag:
            request.status, body = 304, b""
        self.send_response(request.status)
        usual = {"ETag": etag, "Content-Type": "text/plain", "Content-Length": str(len(body))}
        for name, value in (usual | answer.headers).items():
            if value:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format, *args):
        pass

"""A real HTTP server on loopback, with a request log, ETags and scripted faults."""

import hashlib
import select
import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer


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


def without_length(body):
    """An answer that ends where the connection does, so that a cut in it does not show."""
    return Answer(body, headers={"Content-Length": "", "ETag": "", "Connection": "close"})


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
        self.address = self._server.server_address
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


class SocksProxy(ThreadingTCPServer):
    """A SOCKS5 proxy that leads every name to one site. `asked` has the names."""

    daemon_threads = True

    def __init__(self, site: Site):
        super().__init__(("127.0.0.1", 0), _SocksHandler)
        self.site_address = site.address
        self.asked: list[str] = []
        self.place = f"127.0.0.1:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _SocksHandler(StreamRequestHandler):
    def handle(self):
        _version, methods = self.rfile.read(2)
        self.rfile.read(methods)
        self.wfile.write(b"\x05\x00")  # no login
        *_, name_length = self.rfile.read(5)
        self.server.asked.append(self.rfile.read(name_length).decode())
        self.rfile.read(2)  # the port
        with socket.create_connection(self.server.site_address) as far, suppress(OSError):
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            other_end = {self.connection: far, far: self.connection}
            while True:
                [ready, *_], _, _ = select.select(list(other_end), [], [])
                data = ready.recv(65536)
                if not data:
                    return
                other_end[ready].sendall(data)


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

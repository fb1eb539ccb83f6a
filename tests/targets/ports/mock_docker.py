"""The Engine API of an Arm host with containerd's image store, on a Unix socket.

It has that store's ways with a name that stands for several platforms: inspecting it describes the
host's, and the classic builder cannot build on it for another (moby's issue 47823).
"""

import json
import re
import socketserver
import struct
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

HOST = "arm64"


class Image(NamedTuple):
    architectures: tuple[str, ...]
    is_index: bool = False


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict


class MockEngine(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, path):
        super().__init__(str(path), _Handler)
        self.address = f"unix://{path}"
        self.images, self.containers, self.requests = {}, {}, []
        self.pull_error = self.build_error = None

    def asked(self, ending):
        return [request for request in self.requests if request.path.endswith(ending)]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *arguments):
        pass

    def serve(self):
        url = urlsplit(self.path)
        path, query = re.sub(r"^/v[\d.]+", "", unquote(url.path)), dict(parse_qsl(url.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        engine = self.server
        engine.requests.append(Request(path, query, dict(self.headers)))
        wanted = query.get("platform", f"linux/{HOST}").removeprefix("linux/")
        if path == "/version":
            self.answer({"ApiVersion": "1.47", "Os": "linux", "Arch": HOST})
        elif found := re.fullmatch("/images/(.+)/json", path):
            self.inspect(engine.images.get(found[1]))
        elif path == "/images/create":
            self.pull_or_import(query, wanted)
        elif path == "/build":
            self.build(query, wanted)
        elif path == "/commit":
            made = Image((engine.containers[query["container"]],))
            engine.images[f"{query['repo']}:{query['tag']}"] = made
            self.answer({"Id": "committed"})
        elif path == "/containers/create":
            self.create(engine.images.get(json.loads(body)["Image"]), wanted)
        elif path.endswith("/attach"):
            self.echo()
        else:
            if self.command == "DELETE":
                del engine.containers[path.rpartition("/")[2]]
            self.answer([])

    do_GET = do_POST = do_DELETE = serve  # noqa: N815

    def answer(self, value, status=200):
        data = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(data), data))

    def inspect(self, image):
        if not image:
            return self.answer({"message": "No such image"}, 404)
        if image.is_index:
            return self.answer({"Architecture": HOST if HOST in image.architectures else ""})
        return self.answer({"Architecture": image.architectures[0]})

    def pull_or_import(self, query, wanted):
        images = self.server.images
        if "fromSrc" in query:
            images[f"{query['repo']}:{query['tag']}"] = Image((wanted,))
        elif self.server.pull_error:
            return self.answer({"errorDetail": {"message": self.server.pull_error}})
        else:
            name = f"{query['fromImage']}:{query['tag']}"
            present = images[name].architectures if name in images else ()
            images[name] = Image((*present, wanted), is_index=True)
        return self.answer({"status": "done"})

    def build(self, query, wanted):
        base = self.server.images.get(json.loads(query["buildargs"])["BASE"])
        if base != Image((wanted,)):
            return self.answer({"error": "no match for platform in manifest"})
        if self.server.build_error:
            return self.answer({"stream": self.server.build_error, "error": "non-zero code: 1"})
        self.server.images[query["t"]] = base
        return self.answer({"stream": "built"})

    def create(self, image, wanted):
        if not image or wanted not in image.architectures:
            return self.answer({"message": "No such image"}, 404)
        name = f"container{len(self.server.requests)}"
        self.server.containers[name] = wanted
        return self.answer({"Id": name}, 201)

    def echo(self):
        """A container that repeats its input, and ends when told to."""
        self.send_response(101)
        self.end_headers()
        self.close_connection = True
        while (data := self.connection.recv(4096)) not in (b"", b"exit"):
            self.wfile.write(struct.pack(">B3xI", 1, len(data)) + data)

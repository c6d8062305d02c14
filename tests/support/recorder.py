"""An endpoint on loopback that records what it is sent."""

import ssl
import subprocess
import threading
from collections import namedtuple
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

Request = namedtuple("Request", "path body headers")


def self_signed(folder):
    pem = folder / "server.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    end_entity = ["-addext", "basicConstraints=critical,CA:FALSE"]
    subprocess.run([*make.split(), *end_entity, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    return pem


@contextmanager
def serving(status_of, certificate=None):
    """Answers with `status_of(body, headers)`. Gives the URL, and the list that requests are added to."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            requests.append(Request(self.path, body, self.headers.items()))
            self.send_response(status_of(body, self.headers))
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", "0")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}/hooks", requests
        server.shutdown()

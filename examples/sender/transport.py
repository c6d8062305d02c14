"""Posts to a merchant's URL: over HTTPS, to a public address, and never on to a redirect."""

import http.client
import ipaddress
import socket
import ssl
from contextlib import closing
from urllib.parse import urlsplit, urlunsplit

TIMEOUT = 10


class ForbiddenUrlError(Exception):
    pass


def check_address(scheme: str, address: str, allow_loopback: bool) -> None:
    """A merchant chooses the URL, so it must not reach the sender's own network."""
    parsed = ipaddress.ip_address(address)
    if allow_loopback and parsed.is_loopback and scheme in ("http", "https"):
        return
    if scheme != "https" or not parsed.is_global:
        raise ForbiddenUrlError("deliveries go only over HTTPS, to a public address")


def post(url: str, body: bytes, headers: dict[str, str], allow_loopback: bool) -> int:
    parts = urlsplit(url)
    host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    # Resolved once, so that the address that is checked is the one that is used.
    address = socket.gethostbyname(host)
    check_address(parts.scheme, address, allow_loopback)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    with closing(kind(host, port)) as connection:
        connection.sock = socket.create_connection((address, port), TIMEOUT)
        if parts.scheme == "https":
            connection.sock = ssl.create_default_context().wrap_socket(connection.sock, server_hostname=host)
        connection.request("POST", urlunsplit(("", "", parts.path or "/", parts.query, "")), body, headers)
        return connection.getresponse().status

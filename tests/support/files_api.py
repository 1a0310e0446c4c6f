"""A stand-in for the Databricks Files API, on loopback, that keeps /Volumes/... under a local folder.

    with FilesApi(folder) as api:       # /Volumes/a/b is folder/Volumes/a/b
        ...                             # the target's host is api.url, and its token api.token

Like the real one, it shows a file only once all of it has arrived. It knows listing, ranged reads, and uploads in one
request or in parts, and gives its token for the secret of SERVICE_PRINCIPAL. It shows nothing of real sign-in,
permissions or cloud storage.
"""

import base64
import json
import re
import socket
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

SERVICE_PRINCIPAL = ("loader", "dose-of-nothing")
PAGE = 3
"""Entries in one page of a listing: few, so that every client has to turn pages."""


class FilesApi:
    def __init__(self, folder, token="dummy"):
        self.folder, self.token = Path(folder), token
        self.requests = []
        """(method, path) of every request."""
        self.faults = []
        """What befalls the next uploads or parts, in turn: None, "cut" midway, "refused", or "answer lost"."""
        self.sessions = {}
        self.lock = threading.Lock()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def local(self, path):
        return self.folder / path.lstrip("/")


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def route(self):
        self.api = self.server.api
        address = urlsplit(self.path)
        path, self.query = unquote(address.path), dict(parse_qsl(address.query))
        self.api.requests.append((self.command, path))
        is_upload = self.command == "PUT" and "/directories/" not in path
        self.fault = self.api.faults.pop(0) if is_upload and self.api.faults else None
        length = int(self.headers.get("Content-Length", 0))
        self.body = self.rfile.read(length // 2 if self.fault == "cut" else length)
        if len(self.body) < length:
            return self.connection.shutdown(socket.SHUT_RDWR)
        if self.fault == "refused":
            return self.fail(403, "PERMISSION_DENIED", "User does not have WRITE VOLUME")
        if path.startswith("/parts/"):
            return self.part(*path.split("/")[2:])
        if path.startswith(("/.well-known/", "/oidc/")):
            return self.sign_in(path)
        if self.headers.get("Authorization") != f"Bearer {self.api.token}":
            return self.fail(401, "UNAUTHENTICATED", "Invalid access token")
        if path.startswith("/api/2.0/fs/create-"):
            return self.signed_urls(json.loads(self.body))
        found = re.fullmatch(r"/api/2\.0/fs/(files|directories)(/Volumes/.+)", path)
        action = found and ".." not in path and getattr(self, f"{self.command.lower()}_{found[1]}", None)
        return action(self.api.local(found[2])) if action else self.fail(404, "ENDPOINT_NOT_FOUND", path)

    do_GET = do_PUT = do_POST = do_DELETE = route

    def answer(self, content=b"", status=200):
        if self.fault == "answer lost":
            return self.connection.shutdown(socket.SHUT_RDWR)
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Type", "application/octet-stream" if body is content else "application/json")
        self.send_header("ETag", "part")
        self.end_headers()
        return self.wfile.write(body)

    def fail(self, status, code, message):
        self.answer({"error_code": code, "message": message}, status)

    def sign_in(self, path):
        oidc = f"{self.api.url}/oidc"
        if path == "/.well-known/databricks-config":
            return self.answer({"oidc_endpoint": oidc, "workspace_id": "1"})
        if path.endswith("/oauth-authorization-server"):
            return self.answer({"authorization_endpoint": f"{oidc}/v1/authorize", "token_endpoint": f"{oidc}/v1/token"})
        if (
            self.headers.get("Authorization")
            != "Basic " + base64.b64encode(":".join(SERVICE_PRINCIPAL).encode()).decode()
        ):
            return self.answer({"errorCode": "invalid_client", "errorSummary": "Client authentication failed"}, 401)
        return self.answer({"access_token": self.api.token, "token_type": "Bearer", "expires_in": 3600})

    def put_directories(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.answer(status=204)

    def get_directories(self, folder):
        if not folder.is_dir():
            return self.fail(404, "NOT_FOUND", "The directory being accessed is not found.")
        start, paths = int(self.query.get("page_token", 0)), sorted(folder.iterdir())
        entries = [
            {"name": path.name, "is_directory": path.is_dir(), "file_size": path.stat().st_size}
            for path in paths[start : start + PAGE]
        ]
        more = {"next_page_token": str(start + PAGE)} if start + PAGE < len(paths) else {}
        return self.answer({"contents": entries} | more)

    def get_files(self, file):
        if not file.is_file():
            return self.fail(404, "NOT_FOUND", "The file being accessed is not found.")
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            return self.answer(file.read_bytes()[int(wanted[1]) : int(wanted[2]) + 1], 206)
        return self.answer(file.read_bytes())

    def put_files(self, file):
        self.store(file, self.body, self.query.get("overwrite"))

    def post_files(self, file):
        if self.query["action"] == "initiate-upload":
            session = uuid.uuid4().hex
            self.api.sessions[session] = {"overwrite": self.query.get("overwrite")}
            return self.answer({"multipart_upload": {"session_token": session}})
        parts = self.api.sessions.pop(self.query["session_token"])
        content = b"".join(parts[str(part["part_number"])] for part in json.loads(self.body)["parts"])
        return self.store(file, content, parts["overwrite"])

    def signed_urls(self, request):
        base = f"{self.api.url}/parts/{request['session_token']}"
        if "count" not in request:
            return self.answer({"abort_upload_url": {"url": f"{base}/all"}})
        numbers = range(request["start_part_number"], request["start_part_number"] + request["count"])
        return self.answer({"upload_part_urls": [{"url": f"{base}/{n}", "part_number": n} for n in numbers]})

    def part(self, session, number):
        if self.command == "DELETE":
            del self.api.sessions[session]
        else:
            self.api.sessions[session][number] = self.body
        self.answer()

    def store(self, file, content, overwrite):
        with self.api.lock:
            if file.exists() and overwrite == "false":
                return self.fail(409, "ALREADY_EXISTS", "The file being created already exists.")
            file.parent.mkdir(parents=True, exist_ok=True)
            arriving = self.api.folder / f".{uuid.uuid4().hex}"
            arriving.write_bytes(content)
            arriving.rename(file)
        return self.answer(status=204)

"""A real SMTP server and a real HTTP server on loopback, which keep what they are sent."""

import asyncio
import email
import email.policy
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.smtp import SMTP

SECRET = "s3cr3t-t0ken"


class MailServer:
    def __init__(self):
        self.mails, self.is_down = [], False

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        serving = self._loop.create_server(lambda: SMTP(self, hostname="localhost", loop=self._loop), "127.0.0.1", 0)
        self._server = self._loop.run_until_complete(serving)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._server.close()

    async def handle_DATA(self, _server, _session, envelope):
        if self.is_down or "gone@example.com" in envelope.rcpt_tos:
            return "451 Try again later"
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def url(self, to):
        return f"mailto://127.0.0.1:{self._server.sockets[0].getsockname()[1]}?from=ledger@example.com&to={to}"

    def take(self):
        """The mails since the last call, each as (subject, text)."""
        mails, self.mails = self.mails, []
        return [(mail["Subject"], "\n".join(mail.get_body("plain").get_content().splitlines())) for mail in mails]


class WebServer:
    def __init__(self):
        self.posts, self.is_down = [], False

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Hook)
        self._server.keeper, self.address = self, f"127.0.0.1:{self._server.server_port}"
        self.url = f"json://{self.address}/{SECRET}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def take(self):
        posts, self.posts = self.posts, []
        return [(post["title"], post["message"]) for post in posts]


class _Hook(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        keeper, post = self.server.keeper, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not keeper.is_down:
            keeper.posts.append(post)
        answer = self.path.encode() if keeper.is_down else b"ok"
        self.send_response(500 if keeper.is_down else 200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

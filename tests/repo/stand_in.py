import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


def runs(*conclusions):
    """Each is a workflow's id and a conclusion, newest first."""
    return json.dumps({"workflow_runs": [{"workflow_id": n, "conclusion": c} for n, c in conclusions]}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        self.send_response(self.server.status)
        self.send_header("Location", "/moved")
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@contextmanager
def github_api(monkeypatch):
    """A stand-in for GitHub's API on loopback, named by GITHUB_API_URL."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.status, server.body = [], 200, runs((1, "success"))
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")
        monkeypatch.delenv("GH_TOKEN", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()

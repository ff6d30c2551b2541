import json
import os
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


def run(workflow, conclusion, source="owner/name"):
    repositories = {"repository": {"full_name": "owner/name"}, "head_repository": source and {"full_name": source}}
    return {"workflow_id": workflow, "conclusion": conclusion, **repositories}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers["Authorization"]))
        moved = server.moved_to is not None and self.path.startswith("/repos/")
        self.send_response(301 if moved else server.status)
        if moved:
            self.send_header("Location", self.path.replace("/repos/owner/name", f"{server.moved_to}/repositories/7"))
        self.end_headers()
        self.wfile.write(server.body or json.dumps(self._page()).encode())

    def _page(self):
        address, key, items = urlsplit(self.path), "workflow_runs", self.server.runs
        if one := re.search(r"/workflows/(\d+)/runs", address.path):
            items = [each for each in items if each["workflow_id"] == int(one[1])]
        elif address.path.endswith("/workflows"):
            ids = {each["workflow_id"] for each in items} - self.server.deleted
            key, items = "workflows", [{"id": number, "state": "active"} for number in ids]
        query = dict(parse_qsl(address.query))
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        return {"total_count": len(items), key: items[(page - 1) * size : page * size]}

    def log_message(self, *_):
        pass


@contextmanager
def github_api(monkeypatch):
    """A stand-in for GitHub's API on loopback, named by GITHUB_API_URL. Its `runs` are newest first."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.runs, server.deleted = [], [run(1, "success")], set()
        server.status, server.body, server.moved_to = 200, None, None
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")
        monkeypatch.delenv("GH_TOKEN", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()

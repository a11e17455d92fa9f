"""A registry of both kinds on loopback, and the settings that point pip and npm at it alone."""

import base64
import gzip
import hashlib
import io
import json
import os
import tarfile
import threading
import zipfile
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class Server:
    """Serves `pages` by their paths, and notes each path that is asked for."""

    def __init__(self):
        self.pages, self.requests = {}, []
        self.status_of_others = 404
        self.failures = {}
        """By the start of a path: a status, or "drop" or "cut" for a connection that breaks."""
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server.requests.append(path := unquote(self.path))
                kind, content = server.pages.get(path, ("text/plain", b""))
                status = 200 if path in server.pages else server.status_of_others
                failure = next(
                    (f for at, f in server.failures.items() if path.startswith(at)), None
                )
                if failure == "drop":
                    return
                if isinstance(failure, int):
                    status, kind, content = failure, "text/plain", b""
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content[: len(content) // 2] if failure == "cut" else content)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def file(self, name, content):
        self.pages[f"/files/{name}"] = ("application/octet-stream", content)
        return f"{self.address}/files/{name}"

    @property
    def downloads(self):
        return [path.removeprefix("/files/") for path in self.requests if "/files/" in path]

    def close(self):
        self._http.shutdown()
        self._http.server_close()


class Registry(Server):
    def __init__(self):
        super().__init__()
        self._links, self._versions = defaultdict(dict), defaultdict(dict)

    def use(self, monkeypatch, folder):
        """Switches the machine's own settings off, for this process and those that it starts."""
        for key in list(os.environ):
            if key.lower().startswith(("pip_", "npm_")) or key.lower().endswith("_proxy"):
                monkeypatch.delenv(key)
        settings = {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{self.address}/simple",
            "PIP_NO_CACHE_DIR": "1",
            "PIP_RETRIES": "0",
            "npm_config_registry": f"{self.address}/npm/",
            "npm_config_userconfig": folder / "no-user-settings",
            "npm_config_globalconfig": folder / "no-global-settings",
            "npm_config_cache": folder / "npm-cache",
            "npm_config_fetch_retries": "0",
        }
        for key, value in settings.items():
            monkeypatch.setenv(key, str(value))

    def wheel(self, name, version, files=None, requires=(), tag="py3-none-any"):
        """By default it holds one module, whose VERSION is the wheel's."""
        file = f"{name.replace('-', '_')}-{version}-{tag}.whl"
        self.python_file(name, file, wheel(name, version, files, requires, tag))
        return file

    def python_file(self, name, file, content):
        address = f"{self.file(file, content)}#sha256={hashlib.sha256(content).hexdigest()}"
        self._links[name][file] = f'<a href="{address}">{file}</a>'
        page = "<!DOCTYPE html>" + "".join(self._links[name].values())
        self.pages[f"/simple/{name}/"] = ("text/html", page.encode())

    def npm(self, name, version, files=None, **manifest):
        """By default it holds one module, which exports the package's version."""
        manifest = {"name": name, "version": version, **manifest}
        files = {"index.js": f"module.exports = '{version}'", **(files or {})}
        files["package.json"] = json.dumps(manifest)
        content = tarball({f"package/{path}": text for path, text in files.items()})
        digest = base64.b64encode(hashlib.sha512(content).digest()).decode()
        address = self.file(f"{name}-{version}.tgz", content)
        manifest["dist"] = {"tarball": address, "integrity": f"sha512-{digest}"}
        manifest["_hasShrinkwrap"] = "npm-shrinkwrap.json" in files
        self._versions[name][version] = manifest
        page = {"name": name, "dist-tags": {"latest": version}, "versions": self._versions[name]}
        self.pages[f"/npm/{name}"] = ("application/json", json.dumps(page).encode())


def wheel(name, version, files=None, requires=(), tag="py3-none-any"):
    module = name.replace("-", "_")
    info = f"{module}-{version}.dist-info"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = {
        **({f"{module}.py": f"VERSION = '{version}'"} if files is None else files),
        f"{info}/METADATA": "\n".join([*lines, *(f"Requires-Dist: {r}" for r in requires), ""]),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/RECORD": "",
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def tarball(files):
    """A path as a file's content makes it a symbolic link."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            if isinstance(text, os.PathLike):
                member.type, member.linkname, text = tarfile.SYMTYPE, str(text), ""
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return gzip.compress(content.getvalue(), 1, mtime=0)

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from omigraph.core.errors import InputError
from omigraph.reading import download
from reading_stage import matrix


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


ARCHIVE = zipped({"aml/exp": matrix().T.to_csv(sep=" ", index_label=False)})


@pytest.fixture
def server():
    """A loopback server that sends `bodies` in turn, each as if whole. None is an error."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = listener.bodies.pop(0)
            self.send_response(200 if body else 503)
            self.send_header("Content-Length", str(len(ARCHIVE) if body else 0))
            self.end_headers()
            self.wfile.write(body or b"")

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        address = f"http://127.0.0.1:{listener.server_port}"
        listener.settings = {"base_url": address, "attempts": 3, "sha256": {}}
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        yield listener
        listener.shutdown()


@pytest.fixture(autouse=True)
def no_waiting_and_no_proxy(monkeypatch):
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_failed_and_cut_transfers_are_tried_again(server, tmp_path):
    server.bodies = [None, ARCHIVE[:100], ARCHIVE]
    assert (
        download.obtain(tmp_path / "aml.zip", server.settings)
        == hashlib.sha256(ARCHIVE).hexdigest()
    )
    assert [path.name for path in tmp_path.iterdir()] == ["aml.zip"]


def test_a_wrong_archive_leaves_no_file(server, tmp_path):
    server.bodies = [ARCHIVE] * 3
    with pytest.raises(InputError, match=r"SHA-256.*fetch the archive yourself"):
        download.obtain(tmp_path / "aml.zip", {**server.settings, "sha256": {"aml": "0" * 64}})
    assert not list(tmp_path.iterdir())


def test_a_damaged_archive_placed_by_hand_is_kept(server, tmp_path):
    (tmp_path / "aml.zip").write_bytes(ARCHIVE[:100])
    with pytest.raises(InputError, match="Replace it"):
        download.obtain(tmp_path / "aml.zip", server.settings)
    assert (tmp_path / "aml.zip").read_bytes() == ARCHIVE[:100]


def test_the_workflow_fetches_one_archive_and_uses_another_placed_by_hand(server, workflow):
    server.bodies, folder = [ARCHIVE], workflow.folder / "resources/downloads"
    folder.mkdir(parents=True)
    (folder / "clinical.zip").write_bytes(zipped({"clinical/aml": "id\tage\ns1\t50\ns2\t61\n"}))
    dataset = {
        "views": {"rna": {"path": "resources/downloads/aml/exp"}},
        "samples": "resources/downloads/clinical/aml",
        "clinical": ["age"],
    }
    printed = workflow.run({"downloads": server.settings, "datasets": {"AML": dataset}}, "check")
    assert "AML: 6 samples" in printed

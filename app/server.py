"""Serves a site: claims its folder and its port, says where it is, and runs uvicorn."""

import errno
import logging
import signal
import socket
import sys
from contextlib import closing, suppress

import segno
import uvicorn
from filelock import FileLock, Timeout

from app.errors import Unavailable
from app.main import create_app
from app.settings import Settings
from app.site import Site

EVERYWHERE = "0.0.0.0"
OPEN_FILES = 10_240  # a hall's streams; the most that macOS grants


def serve(settings: Settings) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    _allow_open_files()
    with _claim_folder(settings), _listen(settings) as listener, closing(Site(settings)) as site:
        host = _lan_address() if settings.host == EVERYWHERE else settings.host
        host = f"[{host}]" if ":" in host else host
        site.address = f"http://{host}:{listener.getsockname()[1]}{settings.root_path}"
        config = uvicorn.Config(
            create_app(site),
            root_path=settings.root_path,
            log_config=None,
            access_log=False,  # personal links are secrets, and they are addresses
            server_header=False,
            ws="none",
            backlog=4096,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        _announce(site)
        # uvicorn raises the signal again once it has stopped. By default that would skip `close`.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _claim_folder(settings: Settings) -> FileLock:
    settings.data.mkdir(parents=True, exist_ok=True, mode=0o700)
    lock = FileLock(settings.data / "server.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise Unavailable(
            f"Another server is using {settings.data}. Stop it, or choose a folder with --data."
        ) from None
    return lock


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=4096)
    except OSError as error:
        advice = " Choose another with --port." if error.errno == errno.EADDRINUSE else ""
        raise Unavailable(f"Cannot listen on port {settings.port}: {error}.{advice}") from None


def _lan_address() -> str:
    """The address of the interface that leads outward. Connecting over UDP sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()


def _announce(site: Site) -> None:
    print(f"Mistake Bound is at {site.address}")
    print(f"Its data is in {site.settings.data}")
    if site.settings.host == EVERYWHERE:
        unicode = sys.stdout.encoding.lower().startswith("utf")
        segno.make_qr(site.address).terminal(compact=unicode)
    elif site.settings.host == "127.0.0.1":
        print("Only this computer can reach it. Start it with --lan to let phones in.")
    sys.stdout.flush()


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))

"""A proxy that holds an event stream back until it ends, as some on a campus do."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

END_OF_REPLY = b"0\r\n\r\n"


@contextmanager
def buffering_proxy(port):
    """Gives its own port."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            held = b""
            with socket.create_connection(("127.0.0.1", port)) as site, suppress(OSError):
                while True:
                    [source, *_], _, _ = select.select([self.request, site], [], [])
                    if not (data := source.recv(65536)):
                        return
                    if source is self.request:
                        site.sendall(data)
                        continue
                    held += data
                    if b"text/event-stream" not in held or held.endswith(END_OF_REPLY):
                        self.request.sendall(held)
                        held = b""

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        yield proxy.server_address[1]
        proxy.shutdown()

"""The service in this process, on a loopback port."""

import threading

from werkzeug.serving import WSGIRequestHandler, make_server


class Silent(WSGIRequestHandler):
    def log(self, *_):
        pass


class Wire:
    """A web server for the club. Set `app` to put something else between it and the client."""

    def __init__(self, club):
        self.app, self.requests = club.app, []
        self.server = make_server("127.0.0.1", 0, self, threaded=True, request_handler=Silent)
        self.url = f"http://127.0.0.1:{self.server.port}"
        self.thread = threading.Thread(target=self.server.serve_forever, args=[0.01])
        self.thread.start()

    def __call__(self, environ, start_response):
        self.requests.append(environ)
        return self.app(environ, start_response)

    def close(self):
        self.server.shutdown()
        self.thread.join()

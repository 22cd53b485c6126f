"""A small OpenID Connect provider on loopback. Its login page asks only for a name."""
import base64
import json
import secrets
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "judge", "the-client-secret"
FORM = b'<link rel="icon" href="data:,"><form method=post><input name=user aria-label="School login"></form>'


def new_key():
    return rsa.generate_private_key(65537, 2048)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *words):
        pass

    def reply(self, status, body=b"", **headers):
        kind = "application/json" if isinstance(body, dict) else "text/html"
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        provider, path = self.server, urlsplit(self.path).path
        if path == "/.well-known/openid-configuration":
            self.reply(200, {
                "issuer": provider.url, "authorization_endpoint": provider.url + "/authorize",
                "token_endpoint": provider.url + "/token", "jwks_uri": provider.url + "/keys",
                "response_types_supported": ["code"], "subject_types_supported": ["public"],
                "id_token_signing_alg_values_supported": ["RS256"],
                "token_endpoint_auth_methods_supported": ["client_secret_basic"]})
        elif path == "/keys":
            key = json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(provider.published_key))
            self.reply(200, {"keys": [{**key, "kid": "1"}]})
        else:
            self.reply(200 if path == "/authorize" else 404, FORM)

    def do_POST(self):
        provider, address = self.server, urlsplit(self.path)
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        client = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if address.path == "/authorize":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            provider.codes[code] = {"sub": "id-" + form["user"], "preferred_username": form["user"],
                                    "nonce": asked["nonce"]}
            answer = urlencode({"code": code, "state": asked["state"]})
            self.reply(303, Location=f"{asked['redirect_uri']}?{answer}")
        elif self.headers["Authorization"] == f"Basic {client}" and form["code"] in provider.codes:
            now = int(time.time())
            claims = {**provider.codes.pop(form["code"]), "iss": provider.url, "aud": CLIENT_ID,
                      "iat": now, "exp": now + 300}
            self.reply(200, {"access_token": "unused", "token_type": "Bearer",
                             "id_token": jwt.encode(claims, provider.signing_key, "RS256", {"kid": "1"})})
        else:
            self.reply(400, {"error": "invalid_grant"})


class Provider(ThreadingHTTPServer):
    """It is at localhost, so a browser counts it as another site than 127.0.0.1."""

    def __init__(self, certificate, key):
        super().__init__(("127.0.0.1", 0), Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url, self.codes, self.signing_key = f"https://localhost:{self.server_port}", {}, new_key()
        self.published_key = self.signing_key.public_key()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *failure):
        self.shutdown()
        self.server_close()

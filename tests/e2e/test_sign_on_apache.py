"""The recipe of docs/operators.md, run by Debian's Apache and mod_auth_openidc. All of it is on loopback."""
import json
import os
import re
import socket
import ssl
import subprocess
import urllib.error
import urllib.request

import pytest
from server import BOT, PROGRAM, ROOT, Server, problem_files, wait_for, write_files
from visitor import Visitor

if not os.environ.get("TILEJUDGE_SIGN_ON"):
    pytest.skip("needs Apache: `make test-sign-on` runs it", allow_module_level=True)

import openid  # noqa: E402

pytest_plugins = ["browser"]

MODULES = "mpm_event authn_core authz_core authz_user ssl headers proxy proxy_http auth_openidc".split()


def make_certificate(folder):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost",
                    "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1", "-days", "2",
                    "-out", folder / "judge.pem", "-keyout", folder / "judge.key"],
                   check=True, capture_output=True)
    (folder / "judge.pem").chmod(0o644)
    return folder / "judge.pem", folder / "judge.key"


def configure(folder, port, server, provider):
    recipe = re.search(r"```apache\n(.*?)```", (ROOT / "docs/operators.md").read_text(), re.S)[1]
    for old, new in {"*:443": f"127.0.0.1:{port}", "judge.example.edu": f"127.0.0.1:{port}",
                     "/etc/ssl": str(folder), "http://127.0.0.1:8048": server.url,
                     "https://login.example.edu": provider.url, "CLIENT_ID": openid.CLIENT_ID,
                     "CLIENT_SECRET": openid.CLIENT_SECRET,
                     "SIGN_ON_SECRET": (server.data / "sign-on-secret").read_text(),
                     "    OIDCScope": f"    OIDCCABundlePath {folder}/judge.pem\n    OIDCScope"}.items():
        assert old in recipe
        recipe = recipe.replace(old, new)
    lines = [f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so" for name in MODULES]
    lines += ["ServerName localhost", f"Listen 127.0.0.1:{port}", f"PidFile {folder}/pid", "User nobody",
              "Group nogroup", f"ErrorLog {folder}/error.log", f"DefaultRuntimeDir {folder}", recipe]
    return write_files(folder, {"apache.conf": "\n".join(lines)}) / "apache.conf"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def site(public_folder, tmp_path):
    certificate, key = make_certificate(public_folder)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with openid.Provider(certificate, key) as provider, \
            Server(tmp_path, "--workers", "0", "--behind-proxy", "--sign-on",
                   problems={"play": problem_files()}) as server:
        command = ["/usr/sbin/apache2", "-X", "-f", configure(public_folder, port, server, provider)]
        with subprocess.Popen(command, start_new_session=True) as apache:
            try:
                wait_for(lambda: apache.poll() is not None or is_listening(port), "Apache", 60)
                assert apache.poll() is None
                server.public, server.provider, server.certificate = \
                    f"https://127.0.0.1:{port}", provider, certificate
                yield server
            finally:
                apache.kill()
                print((public_folder / "error.log").read_text())


class Person:
    """Keeps cookies and follows redirects."""

    def __init__(self, site, **headers):
        tls = ssl.create_default_context(cafile=site.certificate)
        self.site, self.opener = site, urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls),
            urllib.request.HTTPCookieProcessor())
        self.opener.addheaders = [("Accept", "text/html"), *headers.items()]

    def open(self, url, data=None):
        try:
            return self.opener.open(url, data, timeout=60)
        except urllib.error.HTTPError as refusal:
            return refusal

    def sign_on(self, name):
        form = self.open(self.site.public + "/sign-on")
        assert form.url.startswith(self.site.provider.url + "/authorize") and "prompt=login" in form.url
        return self.open(form.url, f"user={name}".encode())

    def who(self):
        me = json.load(self.open(self.site.public + "/api/v1/session"))["me"]
        return me and me["name"]


def test_only_the_provider_says_who_logs_in(site):
    site.add_user("s001")
    site.add_user("t001", "--role", "instructor")
    student = Person(site, **{"X-Sign-On-User": "t001"})
    assert student.who() is None
    assert student.sign_on("s001").url == site.public + "/" and student.who() == "s001"
    for name, words in (("s999", b"knows you as s999"), ("admin", b"logs in with a password")):
        person = Person(site)
        answer = person.sign_on(name)
        assert answer.status == 403 and words in answer.read() and person.who() is None
    site.provider.signing_key = openid.new_key()
    person = Person(site)
    assert "/sign-on/callback" in person.sign_on("s001").url and person.who() is None
    assert person.open(site.public + "/metrics").status == 403


def test_a_token_submits_through_the_proxy(site, tmp_path):
    student = site.add_user("s001")
    folder = write_files(tmp_path / "bot", {"main.py": BOT, "weights.bin": os.urandom(3 << 20)})
    done = subprocess.run([PROGRAM, "submit", "play", folder, "--no-wait"], capture_output=True, text=True,
                          env={
        **os.environ, "TILEJUDGE_SERVER": site.public, "TILEJUDGE_TOKEN": student.token,
        "SSL_CERT_FILE": str(site.certificate)})
    assert done.returncode == 0, done.stderr
    assert [one["size"] for one in student.get("/courses/default/submissions")["submissions"]] == \
        [len(BOT) + (3 << 20)]


def test_a_browser_comes_back_to_the_page_that_it_asked_for(site, browser):
    site.add_user("s001")
    browser.driver.execute_cdp_cmd("Security.setIgnoreCertificateErrors", {"ignore": True})
    student = Visitor(browser, site.public)
    student.open("#/courses/default/problems/play")
    student.find("a", "Log in with your school account")
    student.look("sign-on")
    student.press("Log in with your school account")
    student.fill({"School login": "s001"})
    browser.press("ENTER")
    student.see("A quick one", "h1")
    student.see("s001", ".bar")
    student.press("Log out")
    student.find("input", "Password")
    browser.driver.get("about:blank")

"""What the tests of the OpenSSL provider share. Every server is theirs, and on loopback."""

import os
import re
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from litepqc._apps.tls import build
from litepqc._apps.tls.site import LOOPBACK, Server, Site
from litepqc._build import toolchain
from support import library_builds

PATIENCE = 120
PAGE = "10240"
SANITIZER_STATUS = 99
SANITIZED = library_builds.SANITIZED.compiler


@cache
def module(sanitized=False):
    return build.module(SANITIZED if sanitized else None)


@cache
def address_sanitizer():
    return toolchain.run(["gcc", "-print-file-name=libasan.so"], "Looking for ASan").strip()


def loading(site, sanitized=False, **settings):
    """An environment in which Debian's programs load the provider."""
    path = site.folder / f"openssl-{len(list(site.folder.glob('*.cnf')))}.cnf"
    path.write_text(build.configuration(module(sanitized), **settings))
    environment = os.environ | {"OPENSSL_CONF": str(path)}
    if sanitized:
        options = f"exitcode={SANITIZER_STATUS}"
        environment |= {"ASAN_OPTIONS": f"{options}:detect_leaks=1", "UBSAN_OPTIONS": options}
        environment["LD_PRELOAD"] = address_sanitizer()
    return environment


@dataclass(frozen=True)
class OpenSsl:
    """An `openssl` command. Any finding of a sanitizer in it fails the test."""

    site: Site
    program: str
    environment: dict

    def fetch(self, port, groups, *options):
        """What s_client printed, and whether it got the page."""
        command = [self.program, "s_client", "-connect", f"{LOOPBACK}:{port}", "-ign_eof"]
        command += ["-CAfile", self.site.certificate, "-verify_return_error", *options]
        done = subprocess.run(
            [*command, *(["-groups", groups] if groups else [])],
            input=f"GET /{PAGE} HTTP/1.0\r\n\r\n".encode(),
            env=self.environment,
            capture_output=True,
            timeout=PATIENCE,
        )
        printed = (done.stdout + done.stderr).decode(errors="replace")
        assert done.returncode in (0, 1), printed
        return printed, (self.site.pages / PAGE).read_bytes() in done.stdout

    def fetches(self, port, groups, *options):
        printed, got_page = self.fetch(port, groups, *options)
        assert got_page, printed
        return printed

    def fails(self, port, groups, *options):
        printed, got_page = self.fetch(port, groups, *options)
        assert not got_page
        return printed

    @contextmanager
    def serve(self, groups, connections, version="-tls1_3"):
        """s_server, which must end by itself after so many connections. It looks for leaks then."""
        command = [self.program, "s_server", "-accept", f"{LOOPBACK}:0", "-WWW", version]
        command += ["-cert", self.site.certificate, "-key", self.site.key, "-groups", groups]
        log = self.site.folder / f"s_server-{len(list(self.site.folder.glob('*.log')))}.log"
        with (
            log.open("w") as errors,
            subprocess.Popen(
                [*command, "-naccept", str(connections)],
                cwd=self.site.pages,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            ) as process,
        ):
            try:
                accepting = (re.match(r"ACCEPT .*:(\d+)", line) for line in process.stdout)
                started = next(filter(None, accepting), None)
                assert started, log.read_text()
                yield Server(self.site, int(started[1]), process.pid, log)
                process.communicate(timeout=PATIENCE)
                assert process.returncode == 0, log.read_text()
            finally:
                process.kill()


def ours(site, **settings):
    """Debian's OpenSSL 3.0 with the provider, under the sanitizers."""
    program = toolchain.find(toolchain.SYSTEM_OPENSSL)
    return OpenSsl(site, program, loading(site, sanitized=True, **settings))


def theirs(site):
    """conda-forge's OpenSSL, which has ML-KEM of its own."""
    return OpenSsl(site, toolchain.find("openssl"), os.environ | {"OPENSSL_CONF": os.devnull})


def both(site, **settings):
    """conda-forge's OpenSSL with the provider, so that it has ML-KEM twice."""
    return OpenSsl(site, toolchain.find("openssl"), loading(site, **settings))


@contextmanager
def in_background(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    try:
        yield
    finally:
        thread.join(PATIENCE)
    assert not thread.is_alive()

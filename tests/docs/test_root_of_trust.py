"""The commands of docs/guides/root-of-trust.md, run in one shell as they are printed."""

import re
import subprocess

from dilithium_py.ml_dsa import ML_DSA_44

from litepqc._base import paths
from support.key_tools import der_of, openssl, read

PAGE = (paths.ROOT / "docs" / "guides" / "root-of-trust.md").read_text()
STEPS = re.findall(r"^```sh\n([^`]*)```\n(?:\n```text\n([^`]*)```)?", PAGE, re.MULTILINE)


def test_a_device_is_provisioned_updated_and_answers_a_challenge(empty_folder):
    script = "".join(
        f"{{\n{commands}}}{' && exit 9 || [ $? = 1 ]' * shown.startswith('Error')}\necho =====\n"
        for commands, shown in STEPS
    )
    done = subprocess.run(
        ["sh", "-ec", f"exec 2>&1\n{script}"], input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    assert len(STEPS) == PAGE.count("```sh")
    printed = done.stdout.split("=====\n")[:-1]
    for (_, shown), output in zip(STEPS, printed, strict=True):
        assert re.search(re.escape(shown).replace(r"\.\.\.", ".*") + r"\Z", output), output

    public = der_of(openssl("x509 -in sensor-7.pem -noout -pubkey"))[-1312:]
    assert ML_DSA_44.verify(public, read("challenge"), read("answer"), ctx=b"Example login")

"""`make m4-lib` and `make m4-image`: what a Cortex-M4 project takes from us."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from litepqc import _catalog
from litepqc._api import listing
from litepqc._base import paths
from litepqc._build import images, programs
from litepqc._build.library import archive
from litepqc._catalog import Algorithm
from litepqc._catalog.boards import DEFAULT_FLASHED, FLASHED
from litepqc._cli import Command
from litepqc._cli.options import AlgorithmName, options_for, order_option, variant_option, writing

# By kind: the header that has NIST's functions, and the property behind each of its sizes.
_KEYS = {"PUBLICKEYBYTES": "public_key", "SECRETKEYBYTES": "secret_key"}
_NIST = {
    "kem": ("kem.h", _KEYS | {"CIPHERTEXTBYTES": "ciphertext", "BYTES": "shared_secret"}),
    "signature": ("sign.h", _KEYS | {"BYTES": "signature"}),
}
_MOST_ON_STACK = 12 * 1024
"""The largest workspace that NIST's functions put on the stack, unless the program allows more."""


def _api_header(algorithm: Algorithm, facts: Mapping[str, int]) -> Iterator[str]:
    header, sizes = _NIST[algorithm.kind]
    warning = " A research algorithm: protect nothing with it." if facts["tier"] else ""
    yield f"/* {algorithm.name} under NIST's names.{warning} */"
    yield f"#define LPQC_NIST_ALGORITHM_ (&{algorithm.symbol})"
    if algorithm.entry.get("model") == "ml_dsa":
        yield f"#define LPQC_NIST_LEAN_ {algorithm.symbol}_lean_"
    elif (room := algorithm.sizes["fastest_workspace"]) - facts[
        "secret_key_bytes"
    ] > _MOST_ON_STACK:
        yield f"#define LPQC_NIST_STATIC_LEN_ {room}"
    yield f'#define CRYPTO_ALGNAME "{algorithm.name}"'
    for macro, size in sizes.items():
        yield f"#define CRYPTO_{macro} {facts[f'{size}_bytes']}"
    yield f'#include "../{header}"'


def write_headers(folder: Path, described: Mapping[Algorithm, Mapping[str, int]]) -> None:
    for name in ("include", "nist"):
        shutil.rmtree(folder / name, ignore_errors=True)
        shutil.copytree(paths.LIBRARY / name, folder / name)
    for algorithm, facts in described.items():
        # NIST's functions could not stop a second use of a key.
        if algorithm.kind in _NIST and not facts.get("one_use"):
            (own := folder / "nist" / algorithm.name).mkdir()
            (own / "api.h").write_text("\n".join(_api_header(algorithm, facts)) + "\n")


def write_library(
    folder: Path, *, small: bool = False, verify_only: bool = False, float_abi: str = "hard"
) -> None:
    """liblitepqc.a, include/ and nist/. Whatever had those names is replaced."""
    options = ["-DLPQC_SMALL=1"] * small + ["-DLPQC_VERIFY_ONLY=1"] * verify_only
    compiler = programs.compiler_for("m4").plus(*options)
    if (flag := f"-mfloat-abi={float_abi}") not in compiler.flags:
        compiler = compiler.plus(flag)
    built = archive(compiler)
    write_headers(folder, listing.described())
    (folder / built.name).unlink(missing_ok=True)
    shutil.copyfile(built, folder / built.name)


@click.group(cls=Command)
def main() -> None:
    pass


@main.command()
@click.option("--small", is_flag=True)
@click.option("--verify-only", is_flag=True)
@click.option("--float-abi", type=click.Choice(["hard", "softfp", "soft"]), default="hard")
def library(small: bool, verify_only: bool, float_abi: str) -> None:
    with writing(folder := paths.build_dir() / "m4"):
        write_library(folder, small=small, verify_only=verify_only, float_abi=float_abi)
    click.echo(f"Wrote liblitepqc.a, include/ and nist/ in {folder}.")


@main.command()
@click.argument("algorithm", type=AlgorithmName())
@variant_option
@order_option
@click.option("--board", type=click.Choice(FLASHED), default=DEFAULT_FLASHED.name)
def image(algorithm: Algorithm, board: str, **given: int | str | None) -> None:
    options = options_for([algorithm], given)
    built = images.image(_catalog.family_for(algorithm.name, options), board)
    with writing(path := paths.build_dir() / board / "firmware.bin"):
        path.parent.mkdir(parents=True, exist_ok=True)
        for suffix in (".bin", ".elf"):
            shutil.copyfile(built.with_suffix(suffix), path.with_suffix(suffix))
    command = FLASHED[board].how_to_flash(path)
    click.echo(f"Wrote {path} and its ELF file. This stores it: {command}")


if __name__ == "__main__":
    main()

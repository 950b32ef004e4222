"""`python -m litepqc_programs FILE` compiles the programs in a file, for loading."""

import runpy
import traceback
from pathlib import Path

import click

from litepqc_programs import CompileError, Program, Shape, compile_program
from litepqc_programs._listing import c_header, identifier, listing, summary

_DEFAULT = Shape()
_POSITIVE = click.IntRange(min=1)


def _explained(error: Exception, file: Path) -> click.ClickException:
    """The error, with the last line of the file that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(file)]
    return click.ClickException(f"{file}{''.join(lines[-1:])}: {error}")


@click.command(context_settings={"show_default": True})
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--lanes", type=_POSITIVE, default=_DEFAULT.lanes)
@click.option("--width", type=_POSITIVE, default=_DEFAULT.width)
@click.option("--coefficients", type=_POSITIVE, default=_DEFAULT.coefficients)
@click.option("--twiddles", type=_POSITIVE, default=_DEFAULT.twiddles)
@click.option("--program-words", type=_POSITIVE, default=_DEFAULT.program_words)
def main(file: Path, out: Path, **parameters: int) -> None:
    """Compile each program in FILE for an engine with these parameters.

    For a program NAME, this writes the listing NAME.program.txt and the C header NAME.program.h to
    the folder --out.
    """
    try:
        found = [p for p in runpy.run_path(str(file)).values() if isinstance(p, Program)]
        programs = [compile_program(p, Shape(**parameters)) for p in dict.fromkeys(found)]
    except CompileError as error:
        raise _explained(error, file) from None
    names = [identifier(program.name) for program in programs]
    if not names:
        raise click.ClickException(f"{file} has no function with @program(ring) above it")
    if len(set(names)) < len(names):
        raise click.ClickException(f"two programs in {file} have the same name")
    try:
        out.mkdir(parents=True, exist_ok=True)
        for name, program in zip(names, programs, strict=True):
            (out / f"{name}.program.txt").write_text("\n".join(listing(program)) + "\n", "utf-8")
            (out / f"{name}.program.h").write_text("\n".join(c_header(program)) + "\n", "utf-8")
            click.echo(f"{name}: {summary(program)}")
    except OSError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()

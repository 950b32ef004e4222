"""`python -m litepqc_programs FILE` compiles the programs in a file, for loading."""

import runpy
import traceback
from pathlib import Path

import click

from litepqc._catalog.engines import DEFAULT, ENGINES
from litepqc_programs import CompileError, Program, compile_program
from litepqc_programs._listing import c_header, identifier, listing, summary

_POSITIVE = click.IntRange(min=1)


def _explained(error: Exception, file: Path) -> click.ClickException:
    """The error, with the last line of the file that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(file)]
    return click.ClickException(f"{file}{''.join(lines[-1:])}: {error}")


@click.command(context_settings={"show_default": True})
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--engine", type=click.Choice(list(ENGINES), case_sensitive=False), default=DEFAULT)
@click.option("--lanes", type=_POSITIVE)
@click.option("--width", type=_POSITIVE)
@click.option("--coefficients", type=_POSITIVE)
@click.option("--twiddles", type=_POSITIVE)
@click.option("--program-words", type=_POSITIVE)
def main(file: Path, out: Path, engine: str, **parameters: int | None) -> None:
    """Compile each program in FILE for an engine. The later options replace its parameters.

    For a program NAME, this writes the listing NAME.program.txt and the C header NAME.program.h to
    the folder --out.
    """
    try:
        found = [p for p in runpy.run_path(str(file)).values() if isinstance(p, Program)]
        shape = ENGINES[engine].changed(**parameters)
        programs = [compile_program(p, shape) for p in dict.fromkeys(found)]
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

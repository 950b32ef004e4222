"""What the subcommands share: the types of their arguments, and where their work runs."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from litepqc import _catalog
from litepqc._base import device_secrets, files
from litepqc._base.errors import LitePQCError
from litepqc._catalog import Algorithm, Options, engines, sealed
from litepqc._catalog.masked import MOST_ORDER
from litepqc._cli.boot_options import boot_options
from litepqc._device import secure_boot, soc_simulator
from litepqc._device.targets import TARGETS

if TYPE_CHECKING:
    from litepqc._device.device import Device

Handler = Callable[..., None]

TARGET = click.Choice(list(TARGETS), case_sensitive=False)
WHERE = (
    "soc: the SoC with the engine; soc-sw: the SoC in software; m4: a Cortex-M4; "
    "host: this machine."
)
# A file that cannot be read is invalid input, not wrong usage, so click does not check these.
INPUT = click.Path(readable=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)

force_option = click.option("--force", is_flag=True, help="Let an output replace any file.")
port_option = click.option(
    "--port",
    metavar="DEVICE",
    help="The serial port of a board, such as /dev/ttyUSB0. Without it the board is simulated.",
)
order_option = click.option(
    "--order",
    type=click.IntRange(0, MOST_ORDER),
    metavar="N",
    help="Mask the secrets in N + 1 shares, against power analysis; 0 is unmasked.",
)
variant_option = click.option(
    "--variant", metavar="V", help="A parameter set or build other than the default."
)
_source_alone_option = click.option(
    "--source-alone",
    is_flag=True,
    help="Trust the board's unassessed noise source alone, with no seed from this machine.",
)


def _choose_engine(context: click.Context, _: click.Parameter, engine: str | None) -> None:
    if engine is not None:
        context.with_resource(soc_simulator.simulating(engine))


def _choose_device(context: click.Context, _: click.Parameter, file: str | None) -> None:
    if file is not None:
        if not engines.seals(engine := soc_simulator.named(sealed.ENGINE)):
            raise click.UsageError(
                f"--engine {engine} seals no keys, so it takes no --device-secret"
            )
        context.with_resource(soc_simulator.being(file))
        context.with_resource(files.in_use([device_secrets.path_of(file)]))


_secret_option = click.option(
    "--device-secret",
    metavar="FILE",
    callback=_choose_device,
    expose_value=False,
    help="32 raw bytes: which device the simulated `soc` is. It implies --engine "
    f"{sealed.ENGINE}.  [default: the secret that is kept for you]",
)
_engine_option = click.option(
    "--engine",
    type=click.Choice(list(engines.ENGINES), case_sensitive=False),
    callback=_choose_engine,
    is_eager=True,  # --device-secret is checked against it.
    expose_value=False,
    help=f"The engine of the simulated `soc`.  [default: {engines.DEFAULT}, "
    f"and {engines.default_for(1)} for --order 1]",
)


def engine_option(handler: Handler) -> Handler:
    """Adds --engine and --device-secret, which hold for every SoC that the command simulates."""
    return _engine_option(_secret_option(handler))


def names_engine() -> str | None:
    """The option that the user gave to choose the simulated SoC, if any."""
    for name in ("boot_key", "device_secret", "engine"):
        source = click.get_current_context().get_parameter_source(name)
        if source == click.core.ParameterSource.COMMANDLINE:
            return f"--{name.replace('_', '-')}"
    return None


def check_engine(places: Iterable[tuple[str, str | None]]) -> None:
    """Refuse a choice of engine that has no effect on any of these targets with their ports."""
    places = list(places)
    if (option := names_engine()) and ("soc", None) not in places:
        raise click.UsageError(f"{option} needs the simulated engine: --on soc, and no --port")
    if secure_boot.chosen().images and "soc" not in dict(places):
        raise click.UsageError("--image needs --on soc")


class AlgorithmName(click.ParamType[Algorithm]):
    name = "algorithm"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Algorithm:
        try:
            return _catalog.find(value)
        except LitePQCError as error:
            self.fail(str(error), param, ctx)


@dataclass(frozen=True)
class Place:
    """Where the user asked for the work to run."""

    target: str
    port: str | None = None
    source_alone: bool = False

    def __post_init__(self) -> None:
        if self.port is not None and self.target == "host":
            raise click.UsageError("--port names a board, so it cannot go with --on host")
        if self.source_alone and self.port is None:
            raise click.UsageError("--source-alone needs a board: name its --port")

    def open(self) -> "Device":
        from litepqc._device.device import Device

        return Device(self.target, port=self.port, source_alone=self.source_alone)


def on(default: str, *, random: bool = False) -> Callable[[Handler], Handler]:
    """Adds `engine_option`, `boot_options`, and --on and --port as the argument `place`.

    `random` adds --source-alone, for a command that draws randomness.
    """
    shown = default if default == "soc" else f"{default}, or soc with --port or --engine"
    on_option = click.option("--on", "target", type=TARGET, help=f"{WHERE}  [default: {shown}]")

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def placed(
            target: str | None, port: str | None, source_alone: bool = False, **others: Any
        ) -> None:
            implied = port is not None or names_engine() or secure_boot.chosen().images
            target = target or ("soc" if implied else default)
            check_engine([(target, port)])
            handler(place=Place(target, port, source_alone), **others)

        with_source = _source_alone_option(placed) if random else placed
        return on_option(engine_option(port_option(boot_options(with_source))))

    return decorate


def options_for(algorithms: Iterable[Algorithm], given: Mapping[str, int | str | None]) -> Options:
    """Those of a benchmark's options that were given. Each algorithm must take them all."""
    options = {name: value for name, value in given.items() if value is not None}
    for algorithm in algorithms:
        if unknown := sorted(options.keys() - algorithm.options):
            raise click.UsageError(f"{algorithm.name} takes no --{unknown[0]}")
    return options


def refuse_others(subject: str, *allowed: str) -> None:
    """Refuse each parameter of the running command that was given, unless it is among `allowed`."""
    context = click.get_current_context()
    for parameter in context.command.params:
        source = context.get_parameter_source(str(parameter.name))
        if parameter.name not in allowed and source == click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{subject} takes no {parameter.get_error_hint(context)}")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LitePQCError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def research_warnings() -> Iterator[None]:
    """Shows each once, on standard error."""
    from litepqc._api.key_checks import ResearchWarning

    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            click.echo(f"Warning: {message}", err=True)

    with warnings.catch_warnings():
        warnings.simplefilter("always", ResearchWarning)
        warnings.showwarning = show
        yield


def warn_if_research(*algorithms: str) -> None:
    from litepqc._api import key_checks

    with Place("host").open() as host:
        for name in algorithms:
            key_checks.warn_if_research(name, host.describe(name))

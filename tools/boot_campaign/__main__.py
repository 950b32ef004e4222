"""Run the whole campaign, and rewrite its tables. It fails if the defence does."""

import sys
import tempfile
from pathlib import Path

from marked_block import replace_block, table

from boot_campaign import images, on_soc, skips
from boot_campaign.engine import RememberedEngine
from litepqc._base import paths
from litepqc._build import programs
from litepqc._catalog.boot_image import SIGNATURE_TYPES
from litepqc._catalog.engines import ENGINES

FAULTS_PAGE = paths.ROOT / "docs" / "design" / "faults.md"
SOC_PAGE = paths.ROOT / "docs" / "reference" / "soc.md"
MEASURED_BYTES = 100 * 1024


def campaign(rom: bytes, weak: bytes) -> tuple[list[str], int]:
    """The table, and how many trials got past the real ROM."""
    payload, engine = on_soc.probe(), RememberedEngine()
    rows: dict[str, tuple[int, ...]] = {}
    cases = {name: (forgery.image, None) for name, forgery in images.forgeries(payload).items()}
    for name, (image, genuine) in {**cases, "Genuine": (images.signed(payload), payload)}.items():
        print(name, file=sys.stderr)
        ways = skips.over_uart(image, times=2), skips.in_flash(image)
        real, planted = (
            [skips.skip_each(each, engine, way, genuine) for way in ways] for each in (rom, weak)
        )
        rows[name] = (
            sum(tally.trials for tally in real),
            sum(tally.hung for tally in real),
            sum(len(tally.breaches) for tally in real),
            sum(len(tally.breaches) for tally in planted),
        )
    rows["All"] = _, _, breaches, _ = tuple(map(sum, zip(*rows.values(), strict=True)))
    header = "Image", "Skips", "Hangs", "Forged starts", "Forged starts with one pass"
    lines = ([name, *(f"{count:,}" for count in counts)] for name, counts in rows.items())
    return table(header, lines, 1), breaches


def cycles(rom: bytes, algorithm: str, engine: str) -> str:
    payload = on_soc.probe().ljust(MEASURED_BYTES, b"\xa5")
    return f"{on_soc.check_cycles(rom, images.signed(payload, by=images.key(algorithm)), engine):,}"


def cost(rom: bytes, weak: bytes) -> list[str]:
    engines = "fast", "protected"
    rows = [
        [name, f"{len(each):,}", *(cycles(each, "ML-DSA-44", engine) for engine in engines)]
        for name, each in (("Two passes", rom), ("One pass", weak))
    ]
    return table(["ROM", "Bytes", *(f"Cycles on `{engine}`" for engine in engines)], rows, 1)


def each_key() -> list[str]:
    rows = []
    for algorithm in SIGNATURE_TYPES:
        rom = programs.boot_rom(images.policy(algorithm)).read_bytes()
        rows.append([algorithm, f"{len(rom):,}", *(cycles(rom, algorithm, e) for e in ENGINES)])
    header = ["Key", "Bytes of ROM", *(f"Cycles on `{engine}`" for engine in ENGINES)]
    return table(header, rows, 1)


def rewrite(page: Path, block: str, lines: list[str]) -> None:
    page.write_text(replace_block(page.read_text(), block, lines))


def main() -> None:
    rom = programs.boot_rom(images.policy()).read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        weak = skips.undefended_rom(images.policy(), Path(scratch)).read_bytes()
    counts, breaches = campaign(rom, weak)
    rewrite(FAULTS_PAGE, "boot-faults", counts)
    rewrite(FAULTS_PAGE, "boot-cost", cost(rom, weak))
    rewrite(SOC_PAGE, "boot-cycles", each_key())
    if breaches:
        sys.exit(f"error: {breaches} skips started forged firmware")


if __name__ == "__main__":
    main()

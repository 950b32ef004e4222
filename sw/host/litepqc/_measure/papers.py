"""The comparisons that papers print, with our own cycles and bytes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any

from litepqc._device.targets import TARGETS
from litepqc._measure.sampler_papers import SAMPLER_PAPERS, SamplerPaper

_Columns = Mapping[str, Mapping[str, tuple[str, ...]]]
"""By title and then by the kind of algorithm, the figures that add up to a cell."""


@dataclass(frozen=True)
class Paper:
    source: str
    lines: Mapping[str, int | None]
    """One or more algorithms, joined by " + ", and the bytes that the paper has them send."""
    cycles: _Columns
    """Operations, or the roles of one."""
    sizes: _Columns
    note: str
    gain_of: str | None = None
    """A line to compare the others' bytes with."""

    @property
    def algorithms(self) -> list[str]:
        return list({name: None for line in self.lines for name in line.split(" + ")})

    def show(self, rows: Sequence[Mapping[str, Any]], note: str) -> None:
        """From the rows of a benchmark of `algorithms`."""
        from litepqc._base import tables

        header = ["Algorithm", "On", *self.cycles, "Security", *self.sizes, "Paper sent"]
        tables.show(
            header + ["Gain"] * bool(self.gain_of),
            self._cells(rows),
            left=2,
            note=f"After {self.source}. Cycles, then core-SVP bits, then bytes.\n"
            f"{fill(self.note, 100)}\n{fill(note, 100)}",
        )

    def _cells(self, rows: Sequence[Mapping[str, Any]]) -> Iterator[list[str]]:
        from litepqc._api import listing

        entries = {entry["name"]: entry for entry in listing.entries()}
        sizes = {name: entry["sizes"] for name, entry in entries.items()}
        targets: dict[str, dict[str, dict[str, int]]] = {}
        for row in rows:
            counts = targets.setdefault(row["target"], {}).setdefault(row["algorithm"], {})
            counts |= {row["operation"]: row["cycles"], **row.get("roles", {})}

        def totals(line: str, columns: _Columns, figures: Mapping[str, Any]) -> dict[str, int]:
            return {
                title: sum(
                    figures[name].get(key, 0)
                    for name in line.split(" + ")
                    for key in keys[entries[name]["kind"]]
                )
                for title, keys in columns.items()
            }

        for line, published in self.lines.items():
            own = totals(line, self.sizes, sizes)
            bits = min(entries[name]["security_bits"] for name in line.split(" + "))
            facts = [f"{number:,}" if number else "" for number in (bits, *own.values(), published)]
            if self.gain_of not in (None, line):
                sent = totals(str(self.gain_of), self.sizes, sizes)["Sent"]
                facts.append(f"{1 - sent / own['Sent']:.0%}")
            for index, (target, figures) in enumerate(targets.items()):
                cycles = [f"{count:,}" for count in totals(line, self.cycles, figures).values()]
                title = TARGETS[target].title
                yield [line, title, *cycles, *facts] if index == 0 else ["", title, *cycles]


def _bytes_of(bits: Mapping[str, int]) -> dict[str, int]:
    return {name: -(-count // 8) for name, count in bits.items()}


_BINDEL = "Bindel et al. (2017)"
_COMPOSED = ("kem", "signature", "signcryption")

PAPERS: dict[str, Paper | SamplerPaper] = {
    "bindel-7": Paper(
        f"{_BINDEL}, Table 7",
        _bytes_of(
            {
                "DXL-76": 31_232,
                "BCNS-91": 27_136,
                "NewHope-106": 15_360,
                "LPR-100": 36_864,
                "DXL-150": 66_560,
                "BCNS-180": 56_320,
                "NewHope-229": 30_720,
                "LPR-192": 79_872,
            }
        ),
        cycles={name.capitalize(): {"kem": (name,)} for name in ("keygen", "encaps", "decaps")},
        sizes={"Sent": {"kem": ("public_key", "ciphertext")}},
        note="What is sent is a public key and a ciphertext.",
    ),
    "bindel-9": Paper(
        f"{_BINDEL}, Table 9",
        _bytes_of(
            {
                "FSXY-106": 32_768,
                "2-ZZDSD-100": 91_136,
                "1-ZZDSD-81": 14_848,
                "Peikert-106": 27_341,
                "Peikert-106-BLISS": 27_341,
                "FSXY-229": 64_512,
                "2-ZZDSD-210": 210_944,
                "1-ZZDSD-160": 31_744,
                "Peikert-192": 44_544,
                "Peikert-192-BLISS": 44_544,
            }
        ),
        cycles={
            "Keygen": {"ake": ("keygen",)},
            "Receiver": {"ake": ("responder",)},
            "Sender": {"ake": ("initiator",)},
        },
        sizes={
            "Public key": {"ake": ("public_key",)},
            "Secret key": {"ake": ("secret_key",)},
            "Sent": {"ake": ("message1", "message2", "message3")},
        },
        note="The paper's Peikert signs with BLISS, and ours with ML-DSA unless its name says "
        "BLISS. Our FSXY has another long-term KEM than the paper's.",
    ),
    "gerard-5.2": Paper(
        "Gerard's thesis (2020), Table 5.2",
        {
            "ML-DSA-44 + ML-KEM-768": 3852,
            "qTESLA-III + NewHope1024-CPA": 4896,
            "SETLA-KEX": 1972,
            "SETLA-KEM": None,
        },
        cycles={
            "Send": {"signature": ("sign",), "kem": ("encaps",), "signcryption": ("signcrypt",)},
            "Receive": {
                "signature": ("verify",),
                "kem": ("decaps",),
                "signcryption": ("unsigncrypt",),
            },
        },
        sizes={
            "Secret key": dict.fromkeys(_COMPOSED, ("secret_key",)),
            "Public key": dict.fromkeys(_COMPOSED, ("public_key",)),
            "Sent": {
                "signature": ("signature",),
                "kem": ("ciphertext",),
                "signcryption": ("overhead",),
            },
        },
        note="The message's own bytes are left out, and the gain is what SETLA-KEX saves. The "
        "thesis has the 2018 forms of these schemes, and TESLA# and GLP, which we lack.",
        gain_of="SETLA-KEX",
    ),
    **SAMPLER_PAPERS,
}

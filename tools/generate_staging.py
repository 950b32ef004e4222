"""Write which arguments each built-in program may write, for a driver that stages its buffers."""

import json

from generated import ROOT, emit


def header() -> list[str]:
    catalog = json.loads((ROOT / "sw/host/litepqc/_catalog/programs.json").read_text())
    rows = []
    for name, program in catalog.items():
        if name.endswith("masked"):  # These are never staged.
            continue
        outputs = sum(one["output"] << i for i, one in enumerate(program["arguments"]))
        rows.append(f"    [{program['number']}] = {outputs:#04x}, /* {name} */")
    return [
        "/* Generated from sw/programs by `make generate`. */",
        "/* clang-format off */",
        "#ifndef LPQC_PROGRAM_OUTPUTS_H",
        "#define LPQC_PROGRAM_OUTPUTS_H\n",
        "#include <stdint.h>\n",
        "/* By the program's number. Bit i is set if argument i is an output. */",
        "static const uint8_t program_outputs[] = {",
        *rows,
        "};\n",
        "#endif",
    ]


if __name__ == "__main__":
    emit({"sw/lib/generated/program_outputs.h": header()})

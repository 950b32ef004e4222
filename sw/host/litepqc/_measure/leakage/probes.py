"""The signals that make up a simulated power trace, by the unit that they belong to."""

from collections.abc import Iterator
from typing import NamedTuple

from litepqc._catalog.engines import shape_of


class Probe(NamedTuple):
    """A register or a bus. With an `address`, a memory that is written there."""

    unit: str
    module: str
    instance: str
    name: str
    address: str | None = None

    @property
    def title(self) -> str:
        return f"{self.instance}.{self.name}".lstrip(".")

    @property
    def member(self) -> str:
        """Its name in Verilator's C++."""
        path = f"soc.{self.title}".replace(".", "__DOT__")
        return path.replace("[", "__BRA__").replace("]", "__KET__")


def _probes(unit: str, module: str, instance: str, names: str) -> list[Probe]:
    return [Probe(unit, module, instance, name) for name in names.split()]


_CPU = """
    RegFilePlugin_regFile _zz_RegFilePlugin_regFile_port0 _zz_RegFilePlugin_regFile_port1
    decode_to_execute_RS1 decode_to_execute_RS2 execute_to_memory_REGFILE_WRITE_DATA
    execute_to_memory_MEMORY_STORE_DATA_RF execute_to_memory_SHIFT_RIGHT
    execute_to_memory_BRANCH_CALC execute_to_memory_MUL_LL execute_to_memory_MUL_LH
    execute_to_memory_MUL_HL execute_to_memory_MUL_HH memory_to_writeBack_REGFILE_WRITE_DATA
    memory_to_writeBack_MEMORY_STORE_DATA_RF memory_to_writeBack_MUL_HH memory_to_writeBack_MUL_LOW
    HazardSimplePlugin_writeBackBuffer_payload_data memory_DivPlugin_rs1 memory_DivPlugin_rs2
"""
_CPU_PORTS = """
    dataCache_1_io_mem_cmd_rData_data dataCache_1_io_mem_cmd_s2mPipe_rData_data
    dataCache_1_io_mem_cmd_rData_address dataCache_1_io_mem_cmd_s2mPipe_rData_address
    dBusWishbone_DAT_MISO_regNext
"""
_CACHE = "_zz_ways_0_data_port0 stageB_dataReadRsp_0 stageB_mmuRsp_physicalAddress"
_SOC = [
    *_probes("cpu", "VexRiscv", "VexRiscv", _CPU),
    *_probes("bus", "VexRiscv", "VexRiscv", _CPU_PORTS),
    *_probes("bus", "DataCache", "VexRiscv.dataCache_1", _CACHE),
    *_probes("bus", "soc", "", "shared_dat_r shared_dat_w simulatedsoc_ram_dat_r"),
    Probe("bus", "soc", "", "main_ram", "simulatedsoc_ram_adr"),
]


def _inside(unit: str, module: str, instance: str, names: str) -> list[Probe]:
    return _probes(unit, f"litepqc_{module}", f"engine_1.u_core.u_datapath.{instance}", names)


def _ntt_core(core: str, lanes: int) -> Iterator[Probe]:
    yield from _inside("lanes", "ntt_core", core, "rows_q second_row_q early_u_q u_q v_q")
    for lane in range(lanes):
        names = "u_q v_q w_q product_q high_q low_q kept_q cancelled_q t_q x_o y_o"
        yield from _inside("lanes", "butterfly", f"{core}.gen_lane[{lane}].u_butterfly", names)
    yield from _inside("slots", "poly_memory", f"{core}.u_memory", "read_data_o write_data_q")
    for bank in range(2):
        (port,) = _inside("slots", "ram", f"{core}.u_memory.gen_bank[{bank}].u_ram", "words_q")
        yield port._replace(address="write_addr_i")
        yield port._replace(name="read_data_o")


def _streams() -> Iterator[Probe]:
    names = "bits_q field_q left_q right_q coefficient_q spare_q store_data_o"
    yield from _inside("codec", "decoder", "u_decoder", names)
    names = "next_q row_q value_q field_q joined_q waiting_q"
    yield from _inside("codec", "encoder", "u_encoder", names)
    yield from _inside("codec", "gearbox", "u_decoder.u_gearbox", "words_q")
    for end in ("u_inlet", "u_outlet"):
        yield from _inside("codec", "packer", f"{end}.u_packer", "held_q")
        yield from _inside("codec", "fifo", f"{end}.u_fifo", "beats_q")
    yield from _inside("codec", "inlet", "u_inlet", "beat_q")
    yield from _inside("codec", "fifo", "u_outlet.u_wide", "beats_q")
    yield from _probes("bus", "litepqc_bus_master", "engine_1.u_bus_master", "reply_q wbm_dat_o")
    yield from _inside("sponge", "keccak", "u_sponge.gen_whole.u_keccak", "state_q")
    yield from _inside("sponge", "sponge", "u_sponge.gen_whole", "buffer_q")


def _fast() -> Iterator[Probe]:
    yield from _ntt_core("gen_plain.u_ntt_core", shape_of("fast").lanes)
    yield from _streams()


def _slices(unit: str, instance: str) -> Iterator[Probe]:
    yield from _inside(unit, "slices", instance, "before_q wrapped_q")
    for lane in range(25):
        yield from _inside(unit, "slices", f"{instance}.gen_lane[{lane}]", "parts_q")


def _gates(unit: str, instance: str) -> list[Probe]:
    return _inside(unit, "masked_and", instance, "own_q a_q blinded_q")


def _gadgets(at: str) -> Iterator[Probe]:
    yield from _inside("operands", "gadgets", at, "whole_a_q whole_b_q a_q b_q uniform_q")
    yield from _inside("operands", "split", f"{at}.u_uniform", "given_q")
    yield from _inside("keccak", "masked_sponge", f"{at}.u_sponge", "window_o")
    yield from _gates("chi", f"{at}.u_sponge.u_chi")
    yield from _gates("adder", f"{at}.u_adder.u_gates")
    yield from _inside("adder", "masked_adder", f"{at}.u_adder", "sum_q")
    for share in "gen_share[0]", "gen_share[1]":
        yield from _inside("operands", "operands", f"{at}.u_operands.{share}", "a_q b_q")
        yield from _inside("keccak", "masked_sponge", f"{at}.u_sponge.{share}", "held_q")
        yield from _slices("keccak", f"{at}.u_sponge.{share}.u_slices")
        for word in "a", "b", "result":
            for stage in range(5):
                line = f"{at}.u_adder.{share}.u_{word}.gen_stage[{stage}]"
                yield from _inside("delays", "skew", line, "line_q")
    yield from _inside("verdict", "verdict", f"{at}.u_verdict", "fails_q other_q raised_o")
    yield from _gates("verdict", f"{at}.u_verdict.u_loop")
    yield from _gates("verdict", f"{at}.u_verdict.u_both")
    yield from _inside("joins", "join", f"{at}.u_join", "taken_q")
    yield from _inside("joins", "join", f"{at}.u_skipped", "taken_q")
    yield from _inside("joins", "split", f"{at}.u_opened", "given_q")
    yield from _inside("rows", "gadgets", at, "shared_q store_data_o")


_SHARED = "gen_masked.u_shared_core"
GADGETS_BUSY, JOINED_TO, GADGETS_JOB, SCRATCH = (
    *_inside("busy", "gadgets", f"{_SHARED}.u_gadgets", "busy_o"),
    *_inside("joined", "split", f"{_SHARED}.u_gadgets.u_opened", "give_i"),
    *_inside("job", "gadgets", f"{_SHARED}.u_gadgets", "job_q"),
    *_inside("codec", "scratch", "u_scratch", "words_q"),
)
"""These tell how far a masked program has come, and what it has made public."""


def _protected() -> Iterator[Probe]:
    """A channel has both shares of its unit, so a register that meets the two shows in it."""
    at = _SHARED
    for share in range(2):
        yield from _ntt_core(f"{at}.gen_share[{share}].u_ntt_core", shape_of("protected").lanes)
    yield from _streams()
    yield from _inside("codec", "split", f"{at}.u_decoded", "given_q")
    yield from _inside("codec", "join", f"{at}.u_encoded", "taken_q")
    yield from _inside("codec", "scratch", "u_scratch", "words_q read_data_q")
    yield from _gadgets(f"{at}.u_gadgets")


def probes(engine: str | None) -> list[Probe]:
    """Of the SoC with the engine `fast` or `protected`, or with none."""
    return [*_SOC, *({"fast": _fast, "protected": _protected}[engine]() if engine else ())]


def configuration(engine: str | None) -> str:
    """What tells Verilator to keep these signals, and the two that the harness reads itself."""
    kept = {("soc", "simulatedsoc_scratch_storage"), ("VexRiscv", "execute_to_memory_PC")}
    steering = (GADGETS_BUSY, JOINED_TO, GADGETS_JOB) if engine == "protected" else ()
    kept |= {
        (p.module, name)
        for p in (*probes(engine), *steering)
        for name in (p.name, p.address)
        if name
    }
    lines = (f'public_flat_rd -module "{module}" -var "{name}"' for module, name in sorted(kept))
    return "\n".join(["`verilator_config", *lines, ""])

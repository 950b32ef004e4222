"""The signals that make up a simulated power trace, by the unit that they belong to."""

from collections.abc import Iterator
from typing import NamedTuple

LANES = 8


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


def _engine() -> Iterator[Probe]:
    def inside(unit: str, module: str, instance: str, names: str) -> list[Probe]:
        scope = f"engine_1.u_core.u_datapath.{instance}"
        return _probes(unit, f"litepqc_{module}", scope, names)

    yield from inside(
        "lanes", "ntt_core", "gen_plain.u_ntt_core", "rows_q second_row_q early_u_q u_q v_q"
    )
    for lane in range(LANES):
        names = "u_q v_q w_q product_q high_q low_q kept_q cancelled_q t_q x_o y_o"
        yield from inside(
            "lanes", "butterfly", f"gen_plain.u_ntt_core.gen_lane[{lane}].u_butterfly", names
        )
    yield from inside(
        "slots", "poly_memory", "gen_plain.u_ntt_core.u_memory", "read_data_o write_data_q"
    )
    for bank in range(2):
        (port,) = inside(
            "slots", "ram", f"gen_plain.u_ntt_core.u_memory.gen_bank[{bank}].u_ram", "words_q"
        )
        yield port._replace(address="write_addr_i")
        yield port._replace(name="read_data_o")
    names = "bits_q field_q left_q right_q coefficient_q spare_q store_data_o"
    yield from inside("codec", "decoder", "u_decoder", names)
    names = "next_q row_q value_q field_q joined_q waiting_q"
    yield from inside("codec", "encoder", "u_encoder", names)
    yield from inside("codec", "gearbox", "u_decoder.u_gearbox", "words_q")
    for end in ("u_inlet", "u_outlet"):
        yield from inside("codec", "packer", f"{end}.u_packer", "held_q")
        yield from inside("codec", "fifo", f"{end}.u_fifo", "beats_q")
    yield from inside("codec", "inlet", "u_inlet", "beat_q")
    yield from inside("codec", "fifo", "u_outlet.u_wide", "beats_q")
    yield from _probes("bus", "litepqc_bus_master", "engine_1.u_bus_master", "reply_q wbm_dat_o")
    yield from inside("sponge", "keccak", "u_sponge.gen_whole.u_keccak", "state_q")
    yield from inside("sponge", "sponge", "u_sponge.gen_whole", "buffer_q")


def probes(engine: bool) -> list[Probe]:
    return [*_SOC, *(_engine() if engine else ())]


def configuration(engine: bool) -> str:
    """What tells Verilator to keep these signals, and the two that the harness reads itself."""
    kept = {("soc", "simulatedsoc_scratch_storage"), ("VexRiscv", "execute_to_memory_PC")}
    kept |= {(p.module, name) for p in probes(engine) for name in (p.name, p.address) if name}
    lines = (f'public_flat_rd -module "{module}" -var "{name}"' for module, name in sorted(kept))
    return "\n".join(["`verilator_config", *lines, ""])

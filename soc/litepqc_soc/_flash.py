"""The pins of the SPI flash that holds the bitstream. The boot ROM drives them bit by bit."""

from litex.gen import LiteXModule, Reduce
from litex.soc.interconnect.csr import CSRStatus, CSRStorage
from migen import If, Instance, Record, Signal

from litepqc._catalog import boot_rom

_READ = 0x03
_REQUEST_BITS = 32
# More than any RAM holds, and too few to pass the end of a flash, where a read wraps to address 0.
_MOST_BITS = 8 * 512 * 1024


class Guard(LiteXModule):
    """Makes every transfer a read from the start of the stored firmware, whatever the CPU does.

    Otherwise firmware could read the device secret in the bitstream, or replace the bitstream. The
    CPU sets only the pace. The clock and the select never change together, so the flash sees
    exactly the edges that are counted here.
    """

    def __init__(self, wants_clock: Signal, wants_select: Signal, most: int = _MOST_BITS) -> None:
        self.mosi, self.clock, self.select = Signal(), Signal(), Signal()
        sent, rested = Signal(max=most + 1), Signal()
        request = f"{_READ << 24 | boot_rom.FLASH_OFFSET:0{_REQUEST_BITS}b}"
        next_bit = Reduce("OR", [sent == at - 1 for at, bit in enumerate(request) if bit == "1"])
        self.sync += [
            rested.eq(~self.select),  # A flash might miss a pause of one cycle.
            If(
                ~self.select,
                sent.eq(0),
                self.mosi.eq(int(request[0])),
                self.select.eq(wants_select & rested),
            )
            .Elif(
                self.clock,
                If(
                    ~(wants_clock & wants_select),
                    self.clock.eq(0),
                    self.mosi.eq(next_bit),
                    sent.eq(sent + 1),
                ),
            )
            .Elif(~wants_select, self.select.eq(0))
            .Else(self.clock.eq(wants_clock & (sent != most))),
        ]


class FlashPins(LiteXModule):
    """`drive` has MOSI in bit 0, the clock in bit 1 and the select in bit 2. `sense` is MISO."""

    def __init__(self, guarded: bool) -> None:
        self._guarded = guarded
        self.drive = CSRStorage(3, name="drive")
        self.sense = CSRStatus(name="sense")

    def connect(self, pads: Record) -> None:
        """Use a `spiflash` resource. If it has no clock pin, the clock is the ECP5's own."""
        mosi, clock, select = self.drive.storage
        if self._guarded:
            self.guard = Guard(clock, select)
            mosi, clock, select = self.guard.mosi, self.guard.clock, self.guard.select
        miso = Signal(reset_less=True)
        self.sync += miso.eq(pads.miso)
        self.comb += [pads.mosi.eq(mosi), pads.cs_n.eq(~select), self.sense.status.eq(miso)]
        self.comb += [getattr(pads, pin).eq(1) for pin in ("wp", "hold") if hasattr(pads, pin)]
        if hasattr(pads, "clk"):
            self.comb += pads.clk.eq(clock)
        else:
            self.specials += Instance("USRMCLK", i_USRMCLKI=clock, i_USRMCLKTS=0)

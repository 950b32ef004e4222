// The SoC inside the caller's process, with simulated power traces. tracer.py is its user.
//
// LiteX's scratch register is the trigger. Firmware raises it by writing the address of a mailbox,
// and lowers it by writing 0. Every trace starts from one saved state, with new bytes in the
// mailbox, so traces are independent of each other and need no start-up.
#include <cstdint>
#include <cstring>
#include <vector>

#include "Vsoc.h"
#include "Vsoc___024root.h"
#include "generated/mem.h"
#include "verilated.h"

// NOLINTBEGIN(misc-non-private-member-variables-in-classes): records that only this file sees.
namespace {

constexpr int kResetCycles = 8;

template <typename Word> Word word_at(const void *bytes) {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

struct Sample {
    int weight = 0, distance = 0;
};

template <typename Word> struct Register {
    const uint8_t *bytes;
    Word last;

    void add_to(Sample &sample) {
        const Word now = word_at<Word>(bytes);
        sample.weight += __builtin_popcountll(now);
        sample.distance += __builtin_popcountll(now ^ last);
        last = now;
    }
};

// Only the row that a clock edge may write is looked at, and only for the bits that change.
struct Memory {
    const uint8_t *rows;
    const SData *address;
    std::vector<uint32_t> before;
    const uint8_t *row = nullptr;

    void add_to(Sample &sample) {
        for (size_t i = 0; row != nullptr && i < before.size(); i++) {
            sample.distance += __builtin_popcount(word_at<uint32_t>(row + 4 * i) ^ before[i]);
        }
        row = rows + 4 * before.size() * *address;
        for (size_t i = 0; i < before.size(); i++) {
            before[i] = word_at<uint32_t>(row + 4 * i);
        }
    }
};

struct Channel {
    std::vector<Register<uint64_t>> wide;
    std::vector<Register<uint32_t>> narrow;
    std::vector<Register<uint8_t>> small;
    std::vector<Memory> memories;

    Sample sample() {
        Sample sum;
        for (auto &part : wide) {
            part.add_to(sum);
        }
        for (auto &part : narrow) {
            part.add_to(sum);
        }
        for (auto &part : small) {
            part.add_to(sum);
        }
        for (auto &part : memories) {
            part.add_to(sum);
        }
        return sum;
    }
};

} // namespace

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the context must come first.
struct Tracer {
    VerilatedContext context;
    Vsoc soc{&context};
    std::vector<Channel> channels;
    std::vector<uint8_t> saved;

    void clock() {
        soc.pin_clk = 0;
        soc.eval();
        soc.pin_clk = 1;
        soc.eval();
    }

    uint32_t mailbox() const {
        const uint32_t trigger = soc.rootp->soc__DOT__simulatedsoc_scratch_storage;
        return trigger >= MAIN_RAM_BASE && trigger < MAIN_RAM_BASE + MAIN_RAM_SIZE ? trigger : 0;
    }

    Channel &channel(size_t index) {
        channels.resize(index < channels.size() ? channels.size() : index + 1);
        return channels[index];
    }
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

extern "C" {

Tracer *tracer_open() {
    auto *const tracer = new Tracer;
    Vsoc &soc = tracer->soc;
    soc.rootp->soc__DOT__rom[0] = MAIN_RAM_BASE | 0x2b7; // lui t0, MAIN_RAM_BASE
    soc.rootp->soc__DOT__rom[1] = 0x28067;               // jr t0
    soc.host_ram_bytes = MAIN_RAM_SIZE;
    soc.serial_source_ready = 1;
    soc.pin_rst = 1;
    for (int i = 0; i < kResetCycles; i++) {
        tracer->clock();
    }
    soc.pin_rst = 0;
    return tracer;
}

void tracer_close(Tracer *tracer) {
    Verilated::threadContextp(&tracer->context);
    delete tracer;
}

void *tracer_ram(Tracer *tracer) {
    return &tracer->soc.rootp->soc__DOT__main_ram[0];
}

// Adds a signal to a channel. With an `address` of 9 to 16 bits it is a memory, whose rows have
// this size. Both are given by their offsets in the model's root.
void tracer_watch(Tracer *tracer, size_t index, size_t offset, size_t size, size_t address) {
    const auto *const root = reinterpret_cast<const uint8_t *>(tracer->soc.rootp);
    const uint8_t *bytes = root + offset;
    Channel &channel = tracer->channel(index);
    if (address != 0) {
        channel.memories.push_back({bytes, reinterpret_cast<const SData *>(root + address),
                                    std::vector<uint32_t>(size / 4)});
        return;
    }
    for (; size >= 8; size -= 8, bytes += 8) {
        channel.wide.push_back({bytes, 0});
    }
    for (; size >= 4; size -= 4, bytes += 4) {
        channel.narrow.push_back({bytes, 0});
    }
    for (; size != 0; size--, bytes++) {
        channel.small.push_back({bytes, 0});
    }
}

// Runs until the trigger next rises, and saves the state. Returns the mailbox's offset in RAM, or
// -1 if the firmware has exited or the cycles have run out.
int tracer_advance(Tracer *tracer, uint32_t cycles) {
    for (bool was_low = false; cycles != 0 && tracer->soc.host_exit == 0; cycles--) {
        was_low |= tracer->mailbox() == 0;
        tracer->clock();
        if (was_low && tracer->mailbox() != 0) {
            // The model is flattened, so its root holds all of its state.
            const auto *const state = reinterpret_cast<const uint8_t *>(tracer->soc.rootp);
            tracer->saved.assign(state, state + sizeof *tracer->soc.rootp);
            return static_cast<int>(tracer->mailbox() - MAIN_RAM_BASE);
        }
    }
    return -1;
}

const void *tracer_saved(Tracer *tracer) {
    return tracer->saved.data();
}

void tracer_rewind(Tracer *tracer) {
    std::memcpy(static_cast<void *>(tracer->soc.rootp), tracer->saved.data(), tracer->saved.size());
}

// Runs until the trigger falls, and returns the cycles, or 0 if it stops after `most` of them. A
// cycle gives a weight and a distance for each channel, and the CPU's address if `addresses` is not
// null.
uint32_t tracer_record(Tracer *tracer, int16_t *samples, uint32_t *addresses, uint32_t most) {
    for (Channel &channel : tracer->channels) {
        (void)channel.sample();
    }
    for (uint32_t cycle = 0; cycle < most; cycle++) {
        tracer->clock();
        for (Channel &channel : tracer->channels) {
            const Sample sample = channel.sample();
            *samples++ = static_cast<int16_t>(sample.weight);
            *samples++ = static_cast<int16_t>(sample.distance);
        }
        if (addresses != nullptr) {
            addresses[cycle] = tracer->soc.rootp->soc__DOT__VexRiscv__DOT__execute_to_memory_PC;
        }
        if (tracer->mailbox() == 0) {
            return cycle + 1;
        }
    }
    return 0;
}
}

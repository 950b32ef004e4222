// The engine alone, as a shared object for _native.py: its register port, and a bus on which its
// master reaches this process's memory. Time passes only inside these functions.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <deque>
#include <random>

#include "Vtop.h"
#include "controls.h"
#include "verilated.h"
#include "verilated_syms.h"

namespace {

struct Window {
    uint32_t address;
    uint8_t *memory;
    size_t len;
};

// More than a full queue can name.
constexpr size_t kWindows = 1024;
constexpr uint32_t kFirstAddress = 0x40000000;
constexpr uint32_t kGuardBytes = 8;

VerilatedContext *scrambled(VerilatedContext &context, uint32_t seed) {
    context.threads(1);
    context.randReset(2);
    context.randSeed(static_cast<int>(seed + 1));
    return &context;
}

// The functions below are its interface, and the model needs its context first.
// NOLINTBEGIN(*.Padding,misc-non-private-*)
struct Engine {
    sim_controls controls{};
    VerilatedContext context;
    Vtop top;
    std::minstd_rand random;
    std::deque<Window> windows; // the newest first
    uint32_t next_address = kFirstAddress;
    // NOLINTEND(*.Padding,misc-non-private-*)

    Engine(uint32_t seed, const uint8_t *secret)
        : top(scrambled(context, seed), ""), random(seed + 1) {
        top.wbs_cyc_i = top.wbs_stb_i = top.wbm_ack_i = top.wbm_err_i = top.clk_i = 0;
        top.rst_i = 1;
        // Until the reset has spread, the master's outputs are noise.
        for (int i = 0; i < 4; i++) {
            edge();
        }
        std::memcpy(top.secret_i.data(), secret, sizeof top.secret_i);
    }

    void edge() {
        top.clk_i = 0;
        top.eval();
        top.clk_i = 1;
        top.eval();
    }

    bool due(uint64_t cycle) const {
        return cycle != 0 && controls.cycle >= cycle;
    }

    // Bytes that are not selected read as noise, and are never touched.
    bool transfer() {
        uint32_t data = top.wbm_dat_i;
        for (uint32_t i = 0; i < 4; i++) {
            if ((top.wbm_sel_o >> i & 1) == 0) {
                continue;
            }
            const uint32_t address = top.wbm_adr_o * 4 + i;
            const auto window = std::find_if(windows.begin(), windows.end(), [&](const Window &w) {
                return address - w.address < w.len;
            });
            if (window == windows.end()) {
                controls.strays++;
                return false;
            }
            uint8_t &byte = window->memory[address - window->address];
            if (top.wbm_we_o != 0) {
                byte = static_cast<uint8_t>(top.wbm_dat_o >> 8 * i);
            } else {
                data = (data & ~(0xFFU << 8 * i)) | uint32_t{byte} << 8 * i;
            }
        }
        top.wbm_dat_i = data;
        return true;
    }

    void tick() {
        controls.cycle++;
        top.rst_i = static_cast<CData>(controls.cycle == controls.reset_at);
        top.wbm_ack_i = top.wbm_err_i = 0;
        top.wbm_dat_i = static_cast<uint32_t>(controls.cycle * 0x9E3779B1U);
        if (top.wbm_cyc_o != 0 && top.wbm_stb_o != 0 && !due(controls.hang_at) &&
            random() % 100 >= controls.wait_percent) {
            if (due(controls.error_at)) {
                controls.error_at = 0;
                top.wbm_err_i = 1;
            } else {
                (transfer() ? top.wbm_ack_i : top.wbm_err_i) = 1;
            }
        }
        edge();
        controls.irq = top.irq_o;
    }

    uint32_t access(uint32_t word, bool write, uint32_t value, uint32_t select) {
        top.wbs_cyc_i = top.wbs_stb_i = 1;
        top.wbs_we_i = static_cast<CData>(write);
        top.wbs_adr_i = word & 63;
        top.wbs_sel_i = select & 15;
        top.wbs_dat_i = value;
        // Only a reset delays the answer.
        for (int i = 0; i < 4 && top.wbs_ack_o == 0; i++) {
            tick();
        }
        const uint32_t answer = top.wbs_dat_o;
        tick();
        top.wbs_cyc_i = top.wbs_stb_i = 0;
        return answer;
    }
};

} // namespace

#pragma GCC visibility push(default)
extern "C" {

Engine *engine_open(uint32_t seed, const uint8_t *secret) {
    return new Engine(seed, secret);
}

void engine_close(Engine *engine) {
    Verilated::threadContextp(&engine->context);
    delete engine;
}

sim_controls *engine_controls(Engine *engine) {
    return &engine->controls;
}

void engine_run(Engine *engine, uint32_t cycles) {
    for (uint32_t i = 0; i < cycles; i++) {
        engine->tick();
    }
}

uint32_t engine_read(Engine *engine, uint32_t word) {
    return engine->access(word, false, 0, 15);
}

void engine_write(Engine *engine, uint32_t word, uint32_t value) {
    engine->access(word, true, value, 15);
}

void engine_write_part(Engine *engine, uint32_t word, uint32_t value, uint32_t select) {
    engine->access(word, true, value, select);
}

// Gives these bytes, and no others, a bus address of the same alignment.
uint32_t engine_address(Engine *engine, uint8_t *memory, size_t len) {
    const uint32_t address = engine->next_address + (reinterpret_cast<uintptr_t>(memory) & 3);
    engine->next_address = (address + static_cast<uint32_t>(len) + kGuardBytes) & ~3U;
    engine->windows.push_front({address, memory, len});
    engine->windows.resize(std::min(engine->windows.size(), kWindows));
    return address;
}

void engine_unmap(Engine *engine, uint32_t next_address) {
    engine->windows.clear();
    engine->next_address = next_address;
}

#if VM_COVERAGE
void engine_write_coverage(Engine *engine, const char *file) {
    engine->context.coveragep()->write(file);
}
#endif

void engine_walk(Engine *engine, void (*visit)(const char *, const char *, const void *, size_t)) {
    for (const auto &[name, scope] : *engine->context.scopeNameMap()) {
        if (scope->varsp() == nullptr) {
            continue;
        }
        for (const auto &[signal, variable] : *scope->varsp()) {
            if (!variable.isParam()) {
                visit(name, signal, variable.datap(), variable.totalSize());
            }
        }
    }
}
}
#pragma GCC visibility pop

// The engine with a RAM, and a CPU that writes a list of registers and then polls STATUS.
// machine.py copies and changes the state of all three from outside.
#include <cstddef>
#include <cstdint>

#include "Vtop.h"
#include "Vtop__Syms.h"
#include "verilated.h"
#include "verilated_syms.h"

// It evaluates all combinational logic, as at power-up.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
bool Vtop___024root___eval_stl(Vtop___024root *root, CData first_iteration);

namespace {

constexpr uint32_t kRamWords = 2048;
constexpr uint32_t kLoggedWrites = 1024;
constexpr uint32_t kSteps = 48;
constexpr uint32_t kPollCycles = 32;

// machine.py has the same fields.
struct World {
    uint32_t cycle;
    uint32_t status_register;
    uint32_t working;    // STATUS while the outcome is open,
    uint32_t final_bits; // as far as these bits go
    uint32_t ended;
    uint32_t status;
    uint32_t step;
    uint32_t steps;
    uint32_t script[kSteps][2]; // a register, and its value
    uint32_t writes;
    uint32_t log[kLoggedWrites][3]; // a word's address, its selected bytes, and its data
    uint32_t ram[kRamWords];
};

// NOLINTBEGIN(*.Padding,misc-non-private-*)
struct Machine {
    World world{};
    VerilatedContext context;
    Vtop top{alone(context), ""};
    uint8_t *held = nullptr; // a register that gets its value again after every edge
    uint8_t held_value = 0;
    // NOLINTEND(*.Padding,misc-non-private-*)

    static VerilatedContext *alone(VerilatedContext &context) {
        context.threads(1);
        return &context;
    }

    void cpu() {
        const bool writes = world.step < world.steps;
        if (top.wbs_stb_i == 0 && (writes || world.cycle % kPollCycles == 0)) {
            top.wbs_cyc_i = top.wbs_stb_i = 1;
            top.wbs_we_i = static_cast<CData>(writes);
            top.wbs_adr_i = writes ? world.script[world.step][0] : world.status_register;
            top.wbs_dat_i = writes ? world.script[world.step][1] : 0;
        }
        if (top.wbs_stb_i == 0 || top.wbs_ack_o == 0) {
            return;
        }
        top.wbs_cyc_i = top.wbs_stb_i = 0;
        if (writes) {
            world.step++;
        } else if (world.ended == 0 && ((top.wbs_dat_o ^ world.working) & world.final_bits) != 0) {
            world.ended = 1;
            world.status = top.wbs_dat_o;
        }
    }

    // Every address answers, so that no bus error helps the engine to notice a fault.
    void memory() {
        top.wbm_ack_i = top.wbm_cyc_o & top.wbm_stb_o;
        uint32_t nowhere = 0;
        uint32_t &word = top.wbm_adr_o < kRamWords ? world.ram[top.wbm_adr_o] : nowhere;
        top.wbm_dat_i = top.wbm_ack_i != 0 ? word : 0;
        if (top.wbm_ack_i == 0 || top.wbm_we_o == 0) {
            return;
        }
        for (uint32_t i = 0; i < 4; i++) {
            word ^= (word ^ top.wbm_dat_o) & (top.wbm_sel_o >> i & 1U) * 0xFFU << 8 * i;
        }
        if (world.writes < kLoggedWrites) {
            uint32_t *entry = world.log[world.writes++];
            entry[0] = top.wbm_adr_o;
            entry[1] = top.wbm_sel_o;
            entry[2] = top.wbm_dat_o;
        }
    }

    void edge() {
        top.clk_i = 0;
        top.eval();
        top.clk_i = 1;
        top.eval();
        if (held != nullptr) {
            *held = held_value;
        }
    }
};

} // namespace

#pragma GCC visibility push(default)
extern "C" {

Machine *machine_open(const uint32_t *secret) {
    auto *machine = new Machine;
    machine->top.eval(); // which gives the secret its default
    for (size_t i = 0; i < 8; i++) {
        machine->top.secret_i[i] = secret[i];
    }
    machine->top.wbs_sel_i = 15;
    machine->top.rst_i = 1;
    for (int i = 0; i < 8; i++) {
        machine->edge();
    }
    machine->top.rst_i = 0;
    return machine;
}

World *machine_world(Machine *machine, size_t *size) {
    *size = sizeof(World);
    return &machine->world;
}

// Every variable of the model lies in this one object.
void *machine_state(Machine *machine, size_t *size) {
    *size = sizeof(Vtop__Syms);
    return machine->top.rootp->vlSymsp;
}

void machine_walk(Machine *machine, void (*visit)(const char *, const char *, void *, size_t)) {
    for (const auto &[name, scope] : *machine->context.scopeNameMap()) {
        if (scope->varsp() != nullptr) {
            for (const auto &[signal, variable] : *scope->varsp()) {
                visit(name, signal, variable.datap(), variable.totalSize());
            }
        }
    }
}

void machine_hold(Machine *machine, uint8_t *held, uint8_t value) {
    machine->held = held;
    machine->held_value = value;
}

void machine_settle(Machine *machine) {
    for (CData first = 1; Vtop___024root___eval_stl(machine->top.rootp, first);) {
        first = 0;
    }
}

void machine_run(Machine *machine, uint32_t cycles) {
    for (uint32_t i = 0; i < cycles; i++) {
        machine->cpu();
        machine->memory();
        machine->edge();
        machine->world.cycle++;
    }
}
}
#pragma GCC visibility pop

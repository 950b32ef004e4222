// Runs a program of program.py on many traces at once, and samples their power. machine.py is its
// user.
//
// What is the same in all traces is computed here, once. The rest goes on a tape, which is played
// at the end of a run, or sooner if an address depends on it.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "tape.h"
#include "value.h"

// NOLINTBEGIN(misc-non-private-member-variables-in-classes): records that only this file sees.
namespace {

struct Instruction {
    Op op;
    Word result, a, b, c, target;
};

// A memory's words count only when they are overwritten. A register has a slot for its last value.
struct Probe {
    size_t channel;
    Word slot, words_or_last;
};

} // namespace

struct Machine {
    size_t traces;
    Tape tape;
    std::vector<Instruction> code;
    std::vector<Value> slots;
    size_t state_end, program_end; // between the two, slots hold nothing from one cycle to the next
    std::vector<Word> shared;      // what this cycle adds to each channel in all traces
    std::vector<Probe> registers{}, memories{};
    Output output{};
    bool diverged = false;

    template <Op op> __attribute__((noinline)) Value on_vectors(const Value &a, const Value &b) {
        Value result;
        return follows<op>(a, b, result) ? result : tape.note(op, outline<op>(a, b), a, b);
    }

    template <Op op> Value binary(const Instruction &step) {
        const Value &a = slots[step.a], &b = slots[step.b];
        return (a.mask | b.mask) != 0 ? on_vectors<op>(a, b) : Value{compute<op>(a.bits, b.bits)};
    }

    __attribute__((noinline)) Value blend(const Value &a, const Value &b, const Value &c) {
        if (a.least() != 0 || b == c) {
            return b;
        }
        const Word mask = b.mask | c.mask | (b.bits ^ c.bits);
        return tape.note(Select, {b.bits & ~mask, mask}, a, b, c);
    }

    Value select(const Instruction &step) {
        const Value &condition = slots[step.a];
        return condition.varies() ? blend(condition, slots[step.b], slots[step.c])
                                  : slots[condition.bits != 0 ? step.b : step.c];
    }

    // A trace that has taken the other branch may have any index.
    const Value &slot_at(Word index, const Instruction &step) const {
        return slots[std::min<size_t>(size_t{index} + slots[step.b].bits, program_end - 1)];
    }

    __attribute__((noinline)) Value gather(const Instruction &step) {
        const Value &index = slots[step.a];
        const auto entry = [&](size_t i) { return slot_at(tape.in_trace(index, i), step); };
        bool ready = !index.pending();
        for (size_t i = 0; ready && i < traces; i++) {
            ready = !entry(i).pending();
        }
        if (!ready) {
            tape.play(slots, output);
        }
        return index.varies() ? tape.fill([&](size_t i) { return tape.in_trace(entry(i), i); })
                              : entry(0);
    }

    __attribute__((noinline)) void store(const Instruction &step) {
        if (slots[step.a].pending()) {
            tape.play(slots, output);
        }
        const size_t slot = size_t{slots[step.a].bits} + slots[step.b].bits;
        if (slots[step.a].varies() || slot >= program_end) {
            diverged = true;
            return;
        }
        for (const Probe &memory : memories) {
            if (slot - memory.slot < memory.words_or_last) {
                add(Overwrite, memory.channel, slots[slot], slots[step.c]);
            }
        }
        slots[slot] = slots[step.c];
    }

    void clock() {
        const Instruction *const first = code.data(), *const end = first + code.size();
        Value *const results = slots.data();
        for (const Instruction *next = first; next != end;) {
            const Instruction &step = *next++;
            Value result;
            switch (step.op) {
            case And:
                result = binary<And>(step);
                break;
            case Or:
                result = binary<Or>(step);
                break;
            case Xor:
                result = binary<Xor>(step);
                break;
            case Add:
                result = binary<Add>(step);
                break;
            case Sub:
                result = binary<Sub>(step);
                break;
            case Mul:
                result = binary<Mul>(step);
                break;
            case Mulh:
                result = binary<Mulh>(step);
                break;
            case Shl:
                result = binary<Shl>(step);
                break;
            case Shr:
                result = binary<Shr>(step);
                break;
            case Less:
                result = binary<Less>(step);
                break;
            case Equal:
                result = binary<Equal>(step);
                break;
            case Count:
                result = binary<Count>(step);
                break;
            case Select:
                result = select(step);
                break;
            case Branch:
                result = select(step);
                next = result.most() == 0 ? first + step.target : next;
                break;
            case Load:
                result = slots[step.a].varies() ? gather(step) : slot_at(slots[step.a].bits, step);
                break;
            default:
                store(step);
            }
            results[step.result] = result;
        }
    }

    void add(Op op, size_t channel, const Value &before, const Value &now) {
        if (before.varies() || now.varies()) {
            tape.watch(op, channel, before, now);
            return;
        }
        const auto weight = [](Word x) { return compute<Count>(x, 0); };
        shared[channel] += op != Weigh ? weight(before.bits ^ now.bits) << 16 : 0;
        shared[channel] += op != Overwrite ? weight(now.bits) - weight(before.bits) : 0;
    }

    void sample(size_t cycle) {
        for (const Probe &probe : registers) {
            Value &before = slots[probe.words_or_last];
            if (!(before == slots[probe.slot])) {
                add(Change, probe.channel, before, slots[probe.slot]);
                before = slots[probe.slot];
            }
        }
        for (size_t channel = 0; channel < shared.size(); channel++) {
            tape.sample(channel, shared[channel], cycle);
            shared[channel] = 0;
        }
    }
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

extern "C" {

// The first `state` slots hold the model's state. Each trace has the class 0 or 1.
Machine *machine_open(const Instruction *code, size_t steps, const Word *initial, size_t slots,
                      size_t state, const uint16_t *classes, size_t traces, size_t channels) {
    auto *const machine = new Machine{
        traces, {traces, channels, classes}, {code, code + steps}, std::vector<Value>(slots), state,
        slots,  std::vector<Word>(channels)};
    std::transform(initial, initial + slots, machine->slots.begin(),
                   [](Word x) { return Value{x}; });
    return machine;
}

void machine_close(Machine *machine) {
    delete machine;
}

// `values` has a row of all traces for each slot.
void machine_set(Machine *machine, Word slot, Word words, const Word *values) {
    for (Word i = 0; i < words; i++, values += machine->traces) {
        machine->slots[slot + i] = machine->tape.fill([&](size_t trace) { return values[trace]; });
    }
}

// The value on which all traces agree, or -1.
int64_t machine_get(const Machine *machine, Word slot) {
    return machine->slots[slot].varies() ? -1 : int64_t{machine->slots[slot].bits};
}

void machine_watch(Machine *machine, size_t channel, Word slot, Word words, int is_memory) {
    if (is_memory != 0) {
        machine->memories.push_back({channel, slot, words});
        return;
    }
    for (const Word end = slot + words; slot != end; slot++) {
        const Value now = machine->slots[slot];
        machine->registers.push_back({channel, slot, static_cast<Word>(machine->slots.size())});
        machine->slots.push_back(now);
        machine->add(Weigh, channel, {}, now);
    }
}

// Output explains the arrays, of which `sums` must be zeros. Returns 0 if the traces no longer keep
// step.
int machine_run(Machine *machine, size_t cycles, int64_t *sums, Word *samples, size_t kept) {
    machine->output = {sums, samples, kept};
    for (size_t cycle = 0; cycle < cycles && !machine->diverged; cycle++) {
        machine->clock();
        machine->sample(cycle);
    }
    for (size_t slot = machine->state_end; slot < machine->program_end; slot++) {
        if (machine->slots[slot].varies()) {
            machine->slots[slot] = {};
        }
    }
    machine->tape.play(machine->slots, machine->output);
    return machine->diverged ? 0 : 1;
}
}

// A word of the model in all traces at once, and what can be said of an operation without doing it.
#ifndef LITEPQC_TRACER_VALUE_H
#define LITEPQC_TRACER_VALUE_H

#include <cstdint>

using Word = uint32_t;

// Shifts by 32 or more give 0. Select gives a ? b : c, and Branch also jumps if all of that is 0.
// Load reads the slot a + b, and Store writes c there. The last four exist only on a tape.
enum Op : Word {
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    Mulh,
    Shl,
    Shr,
    Less,
    Equal,
    Count,
    Select,
    Branch,
    Load,
    Store,
    Change,    // a register went from a to b
    Overwrite, // a memory's word did
    Weigh,     // a register starts as b
    Sample,
};

constexpr Word rotated(Word x, Word left) {
    return x << (left & 31) | x >> (-left & 31);
}

// In each trace it is rotated(x, turn()) & mask ^ bits, where x is that trace's word of a vector.
// So the bits outside the mask are the same in all traces, and cutting out a field computes
// nothing. NOLINTBEGIN(misc-non-private-member-variables-in-classes): a record.
struct Value {
    Word bits = 0, mask = 0;
    Word source = 0; // from the top: whether the vector is pending, its number, and the turn

    static constexpr Word kPending = 1U << 31;

    static Value of(Word bits, Word mask, Word source) {
        return {bits, mask, mask != 0 ? source : 0};
    }
    bool varies() const {
        return mask != 0;
    }
    bool pending() const {
        return (source & kPending) != 0;
    }
    Word vector() const {
        return (source & ~kPending) >> 5;
    }
    Word turn() const {
        return source & 31;
    }
    Word least() const {
        return bits & ~mask;
    }
    Word most() const {
        return bits | mask;
    }
    bool operator==(const Value &other) const {
        return ((bits ^ other.bits) | (mask ^ other.mask) | (source ^ other.source)) == 0;
    }
    // The bits `kept` of this, rotated.
    Value moved(Word left, Word kept) const {
        return of(rotated(bits, left) & kept, rotated(mask, left) & kept,
                  (source & ~31U) | ((source + left) & 31));
    }
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

template <Op op> Word compute(Word a, Word b) {
    switch (op) {
    case And:
        return a & b;
    case Or:
        return a | b;
    case Xor:
        return a ^ b;
    case Add:
        return a + b;
    case Sub:
        return a - b;
    case Mul:
        return a * b;
    case Mulh:
        return static_cast<Word>(uint64_t{a} * b >> 32);
    case Shl:
        return a << (b & 31) & (b < 32 ? ~0U : 0);
    case Shr:
        return a >> (b & 31) & (b < 32 ? ~0U : 0);
    case Less:
        return a < b ? 1 : 0;
    case Equal:
        return a == b ? 1 : 0;
    default:
        return __builtin_popcount(a);
    }
}

// Whether the result needs no new vector. If so it is `result`.
template <Op op> bool follows(const Value &a, const Value &b, Value &result) {
    if (op <= Xor && (!a.varies() || !b.varies() || a.source == b.source)) {
        const Word low = compute<op>(a.bits, b.bits);
        const Word high = compute<op>(a.bits ^ a.mask, b.bits ^ b.mask);
        result = Value::of(low, low ^ high, a.source | b.source);
        return true;
    }
    if ((op == Shl || op == Shr) && !b.varies()) {
        result = a.moved(op == Shl ? b.bits : -b.bits, compute<op>(~0U, b.bits));
        return true;
    }
    result = a.most() == 0 ? b : a;
    return (op == Add && a.most() == 0) || ((op == Add || op == Sub) && b.most() == 0);
}

// The bits of the result that may vary, and the values of the others.
template <Op op> Value outline(const Value &a, const Value &b) {
    const auto up_to = [](uint64_t most) {
        return Value{0, most == 0 ? 0 : static_cast<Word>(~0ULL >> __builtin_clzll(most))};
    };
    const Word least = compute<op>(a.least(), b.least()), either = a.mask | b.mask;
    switch (op) {
    case And:
    case Or:
        return {least, least ^ compute<op>(a.most(), b.most())};
    case Xor:
        return {least & ~either, either};
    case Add:
        return up_to(uint64_t{a.most()} + b.most());
    case Mul:
        return up_to(uint64_t{a.most()} * b.most());
    case Mulh:
        return up_to(compute<op>(a.most(), b.most()));
    case Shl:
        return up_to(a.most() == 0 ? 0 : ~0U);
    case Shr:
        return up_to(a.most());
    case Less:
        return a.most() < b.least() ? Value{1} : up_to(a.least() < b.most() ? 1 : 0);
    case Equal:
        return a == b ? Value{1} : up_to(((a.bits ^ b.bits) & ~either) == 0 ? 1 : 0);
    default:
        return up_to(~0U);
    }
}

#endif

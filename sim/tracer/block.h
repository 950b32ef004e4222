// Arithmetic on one block of traces, in the widest instructions that the processor has.
#ifndef LITEPQC_TRACER_BLOCK_H
#define LITEPQC_TRACER_BLOCK_H

#include <array>
#include <cstddef>

#include "value.h"

#ifdef __AVX512VPOPCNTDQ__
#include <immintrin.h>

using Lanes = Word __attribute__((vector_size(64)));

inline Lanes weights(Lanes x) {
    return (Lanes)_mm512_popcnt_epi32((__m512i)x);
}

inline Lanes turned(Lanes x, Word left) {
    return (Lanes)_mm512_rolv_epi32((__m512i)x, (__m512i)(Lanes{} + left));
}
#else
#ifdef __AVX2__
using Lanes = Word __attribute__((vector_size(32)));
#else
using Lanes = Word __attribute__((vector_size(16)));
#endif

inline Lanes weights(Lanes x) {
    x -= x >> 1 & 0x55555555U;
    x = (x & 0x33333333U) + (x >> 2 & 0x33333333U);
    return ((x + (x >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

inline Lanes turned(Lanes x, Word left) {
    return x << (left & 31) | x >> (-left & 31);
}
#endif

constexpr size_t kBlock = 256, kLanes = sizeof(Lanes) / sizeof(Word), kParts = kBlock / kLanes;
using LongLanes = uint64_t __attribute__((vector_size(sizeof(Lanes))));
using Block = std::array<Lanes, kParts>;

// The products of the even lanes, and of the odd ones.
inline std::array<LongLanes, 2> products(Lanes a, Lanes b) {
    const auto x = (LongLanes)a, y = (LongLanes)b;
    return {(x & 0xFFFFFFFFU) * (y & 0xFFFFFFFFU), (x >> 32) * (y >> 32)};
}

// `c` is Select's third operand, or else what the result held.
template <Op op> Lanes compute(Lanes a, Lanes b, Lanes c) {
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
        return (Lanes)(products(a, b)[0] >> 32 | (products(a, b)[1] & ~0ULL << 32));
    case Shl:
        return b < 32 ? a << (b & 31) : Lanes{};
    case Shr:
        return b < 32 ? a >> (b & 31) : Lanes{};
    case Less:
        return (Lanes)(a < b) & 1;
    case Equal:
        return (Lanes)(a == b) & 1;
    case Count:
        return weights(a);
    case Select:
        return a != 0 ? b : c;
    case Change:
        return c + (weights(a ^ b) << 16) + weights(b) - weights(a);
    case Overwrite:
        return c + (weights(a ^ b) << 16);
    default:
        return c + weights(b);
    }
}

// The result may be an operand's vector too.
template <Op op>
void apply(Block &result, const Block *vectors, const Value &a, const Value &b, const Value &c) {
    const auto reader = [vectors](const Value &value) {
        return [value, &block = vectors[value.vector()]](size_t i) {
            return (turned(block[i], value.source) & value.mask) ^ value.bits;
        };
    };
    const auto x = reader(a), y = reader(b), z = reader(c);
#pragma GCC unroll 16
    for (size_t i = 0; i < kParts; i++) {
        result[i] = compute<op>(x(i), y(i), op == Select ? z(i) : result[i]);
    }
}

inline void apply(Op op, Block &result, const Block *vectors, const Value &a, const Value &b,
                  const Value &c) {
    static constexpr std::array kRules = {
        apply<And>,    apply<Or>,     apply<Xor>,       apply<Add>,    apply<Sub>,
        apply<Mul>,    apply<Mulh>,   apply<Shl>,       apply<Shr>,    apply<Less>,
        apply<Equal>,  apply<Count>,  apply<Select>,    apply<Select>, apply<Select>,
        apply<Select>, apply<Change>, apply<Overwrite>, apply<Weigh>};
    kRules[op](result, vectors, a, b, c);
}

// The bits in which any word differs from `first`.
inline Word differences(const Block &block, Word first) {
    Lanes all{};
    for (const Lanes &part : block) {
        all |= part ^ first;
    }
    Word bits = 0;
    for (size_t i = 0; i < kLanes; i++) {
        bits |= all[i];
    }
    return bits;
}

// Takes a channel's samples. The weights carry over to the next cycle, and the distances do not.
inline Block sampled(Block &channel, Word shared) {
    Block samples;
    for (size_t i = 0; i < kParts; i++) {
        samples[i] = channel[i] + shared;
        channel[i] = samples[i] & 0xFFFFU;
    }
    return samples;
}

// Adds to the sums of the samples and of their squares, by model, class and power.
inline void add_powers(int64_t *sums, const Block &samples, const Block *classes) {
    for (const int shift : {0, 16}) {
        for (size_t group = 0; group < 2; group++, sums += 2) {
            Lanes first{}, second{};
            LongLanes both{}; // the sum has the low 24 bits
            for (size_t i = 0; i < kParts; i++) {
                const Lanes x = samples[i] >> shift & 0xFFFFU & classes[group][i];
                first += x;
                second += x * x;
                if (i % 16 == 15) { // so a channel may have 16,383 bits
                    const auto once = (LongLanes)first, twice = (LongLanes)second;
                    both += (once & 0xFFFFFFFFU) + (once >> 32);
                    both += ((twice & 0xFFFFFFFFU) + (twice >> 32)) << 24;
                    first = second = Lanes{};
                }
            }
            uint64_t total = 0;
            for (size_t i = 0; i < kLanes / 2; i++) {
                total += both[i];
            }
            sums[0] += static_cast<int64_t>(total & 0xFFFFFFU);
            sums[1] += static_cast<int64_t>(total >> 24);
        }
    }
}

#endif

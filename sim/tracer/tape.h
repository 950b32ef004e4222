// Operations on vectors, which have a word for each trace. They are noted as the model runs, and
// done later for one block of traces after another. So a result that nothing uses is never
// computed, and the others stay in the processor's cache.
#ifndef LITEPQC_TRACER_TAPE_H
#define LITEPQC_TRACER_TAPE_H

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "block.h"
#include "value.h"

// Where samples go, by cycle and channel. A sample has the weight in its low half, and the distance
// in its high half.
struct Output {
    int64_t *sums = nullptr; // then by model, class and power
    Word *samples = nullptr; // then by trace: the first `kept`, and the last
    size_t kept = 0;
};

// The first vectors are the channels' running samples, and a mask for each of the two classes.
class Tape {
  public:
    Tape(size_t traces, size_t channels, const uint16_t *classes)
        : traces_(traces), channels_(channels), blocks_((traces + kBlock - 1) / kBlock) {
        for (size_t i = 0; i < channels + 2; i++) {
            (void)take();
        }
        grow();
        for (size_t i = 0; i < traces; i++) {
            word(channels + classes[i], i) = ~0U;
        }
    }

    // A step that was noted a short while ago is not noted again.
    Value note(Op op, Value outline, const Value &a, const Value &b, const Value &c = {}) {
        if (!outline.varies()) {
            return outline;
        }
        const auto mixed = [](const Value &x) {
            return x.source * 0x2C1B3C6DU + x.mask + 3 * x.bits;
        };
        const Word key = ((mixed(a) * 0x297A2D39U + mixed(b)) * 0x68E31DA5U + mixed(c) + op);
        Word &index = recent_[key * 0x9E3779B1U >> (32 - kRecentBits)];
        if (index >= steps_.size() || steps_[index].op != op ||
            !(steps_[index].a == a && steps_[index].b == b && steps_[index].c == c)) {
            index = static_cast<Word>(steps_.size());
            steps_.push_back({op, kNowhere, a, b, c});
        }
        outline.source = Value::kPending | index << 5;
        return outline;
    }

    void watch(Op op, size_t channel, const Value &before, const Value &now) {
        steps_.push_back({op, static_cast<Word>(channel), before, now, {}});
    }

    // `shared` is the part that all traces have in common.
    void sample(size_t channel, Word shared, size_t cycle) {
        const auto index = static_cast<Word>(cycle * channels_ + channel);
        steps_.push_back({Sample, static_cast<Word>(channel), {shared}, {index}, {}});
    }

    // Does all that is noted. Only `values` outlive this, and lose the bits that turn out not to
    // vary.
    void play(std::vector<Value> &values, const Output &output) {
        std::vector<Word> made;
        for (Value &value : values) {
            if (value.pending() && steps_[value.vector()].result == kNowhere) {
                made.push_back(steps_[value.vector()].result = take());
            }
        }
        place_results();
        grow();
        std::vector<Word> varying(vectors_, ~0U);
        for (const Word vector : made) {
            varying[vector] = 0;
        }
        for (size_t block = 0; block < blocks_.size(); block++) {
            play_block(block, output);
            for (const Word vector : made) {
                varying[vector] |= differences(blocks_[block][vector], word(vector, 0));
            }
        }
        std::vector<bool> used(vectors_);
        for (Value &value : values) {
            if (value.pending()) {
                const Word vector = steps_[value.vector()].result;
                value = narrowed(placed(value, vector), varying[vector]);
            }
            used[value.vector()] = true;
        }
        free_.clear();
        for (Word vector = vectors_; vector-- > channels_ + 2;) {
            if (!used[vector]) {
                free_.push_back(vector);
            }
        }
        steps_.clear();
    }

    template <typename Source> Value fill(Source word_of) {
        const Word vector = take();
        Word varying = 0;
        grow();
        for (size_t i = 0; i < kBlock * blocks_.size(); i++) {
            word(vector, i) = word_of(std::min(i, traces_ - 1));
            varying |= word(vector, i) ^ word(vector, 0);
        }
        return narrowed({0, ~0U, vector << 5}, varying);
    }

    // It must not be pending.
    Word in_trace(const Value &value, size_t trace) {
        return (rotated(word(value.vector(), trace), value.turn()) & value.mask) ^ value.bits;
    }

  private:
    struct Step {
        Op op;
        Word result;
        Value a, b, c;
    };
    static constexpr Word kNowhere = ~0U, kRecentBits = 15;

    Word &word(size_t vector, size_t trace) {
        return reinterpret_cast<Word *>(blocks_[trace / kBlock][vector].data())[trace % kBlock];
    }

    Word take() {
        if (free_.empty()) {
            return vectors_++;
        }
        const Word vector = free_.back();
        free_.pop_back();
        return vector;
    }

    void grow() {
        for (std::vector<Block> &block : blocks_) {
            block.resize(vectors_);
        }
    }

    static Value placed(const Value &value, Word vector) {
        return {value.bits, value.mask, vector << 5 | value.turn()};
    }

    Value narrowed(const Value &value, Word varying) {
        const Word mask = value.mask & rotated(varying, value.turn());
        return Value::of((value.bits & mask) | (in_trace(value, 0) & ~mask), mask, value.source);
    }

    // From the end backwards: a vector is taken at its last use, and is free before it is computed.
    void place_results() {
        needed_.clear();
        for (size_t i = steps_.size(); i-- > 0;) {
            if (steps_[i].result == kNowhere) {
                continue;
            }
            Step &step = needed_.emplace_back(steps_[i]);
            if (step.op < Change) {
                free_.push_back(step.result);
            }
            for (Value *operand : {&step.a, &step.b, &step.c}) {
                if (operand->pending()) {
                    Word &vector = steps_[operand->vector()].result;
                    vector = vector == kNowhere ? take() : vector;
                    *operand = placed(*operand, vector);
                }
            }
        }
        std::reverse(needed_.begin(), needed_.end());
    }

    void play_block(size_t block, const Output &output) {
        Block *const vectors = blocks_[block].data();
        for (const Step &step : needed_) {
            if (step.op != Sample) {
                apply(step.op, vectors[step.result], vectors, step.a, step.b, step.c);
                continue;
            }
            const size_t index = step.b.bits, first = block * kBlock;
            const Block taken = sampled(vectors[step.result], step.a.bits);
            add_powers(output.sums + 8 * index, taken, vectors + channels_);
            Word *const kept = output.samples + (output.kept + 1) * index;
            const auto *const words = reinterpret_cast<const Word *>(taken.data());
            if (first < output.kept) {
                std::copy_n(words, std::min(kBlock, output.kept - first), kept + first);
            }
            if (block + 1 == blocks_.size()) {
                kept[output.kept] = words[traces_ - 1 - first];
            }
        }
    }

    size_t traces_, channels_;
    std::vector<std::vector<Block>> blocks_; // by block and vector
    Word vectors_ = 0;
    std::vector<Word> free_;
    std::vector<Step> steps_, needed_;
    std::vector<Word> recent_ = std::vector<Word>(size_t{1} << kRecentBits);
};

#endif

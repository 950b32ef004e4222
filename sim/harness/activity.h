// What each unit does in the cycles that firmware times. Reading mcycle starts or stops the record.
//
// A cycle is two bytes: the busy units, in the order of their counters, and then the number of the
// engine's register that the CPU accessed, or 255.
#ifndef LITEPQC_HARNESS_ACTIVITY_H
#define LITEPQC_HARNESS_ACTIVITY_H

#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>

#include "Vsoc___024root.h"
#include "private_file.h"

class Activity {
  public:
    // No path records nothing.
    explicit Activity(const std::string &path) {
#ifdef LITEPQC_ACTIVITY
        if (!path.empty()) {
            file_.open(private_file(path), std::ios::binary);
        }
#endif
        if (!path.empty() && !file_.is_open()) {
            throw std::runtime_error("cannot write the activity to " + path);
        }
    }

    void note([[maybe_unused]] const Vsoc___024root &soc) {
#ifdef LITEPQC_ACTIVITY
#define REGISTERS(name)                                                                            \
    soc.soc__DOT__engine_1__DOT__u_core__DOT__u_control__DOT__u_registers__DOT__##name
        constexpr uint32_t kReadMcycle = 0xb0002073, kDestination = 0xf80;
        if (timing_) {
            file_.put(static_cast<char>(REGISTERS(units_busy_q)));
            const bool accessed = soc.soc__DOT__engine_1__DOT__wbs_ack_o != 0;
            file_.put(static_cast<char>(accessed ? REGISTERS(register_q) : 255));
        }
        if (soc.soc__DOT__VexRiscv__DOT__lastStageIsFiring != 0 &&
            (soc.soc__DOT__VexRiscv__DOT__lastStageInstruction & ~kDestination) == kReadMcycle) {
            timing_ = !timing_;
            if (!file_.flush()) {
                throw std::runtime_error("cannot write the activity");
            }
        }
#endif
    }

  private:
    std::ofstream file_;
    [[maybe_unused]] bool timing_ = false;
};

#endif

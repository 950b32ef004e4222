// Runs the SoC: simulator [--OPTION=VALUE]... docs/reference/soc.md lists the options.
//
// Standard input and output are the UART. The exit status is the firmware's, or one of the two
// below. Input is read only when the firmware waits for it, so the host's timing never changes a
// cycle count between two reads. With a boot ROM it is also read now and then, so that the host can
// restart firmware that hangs.
#include <sys/resource.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "Vsoc.h"
#include "Vsoc___024root.h"
#include "activity.h"
#include "flash.h"
#include "generated/mem.h"
#include "link.h"
#include "noise.h"
#include "private_file.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

namespace {

constexpr int kStatusCycleLimit = 124;
constexpr int kStatusFailure = 125;

constexpr uint64_t kRamGranule = 4096;
constexpr int kResetCycles = 8;
// Longer than a byte takes through a UART FIFO, or `expire` to clear `waiting`.
constexpr int kSettleCycles = 8;
constexpr uint64_t kFlushCycles = 1 << 17;
constexpr uint64_t kDeafCycles = 1 << 21;
constexpr uint64_t kHalfPeriodPicoseconds = 10000;

using Options = std::map<std::string, std::string>;

Options parse(int argc, char **argv) {
    Options options{
        {"--ram", ""},
        {"--rom", ""},
        {"--device-secret", ""},
        {"--argument", "0"},
        {"--max-cycles", "0"},
        {"--waveform", ""},
        {"--activity", ""},
        {"--flash", ""},
        {"--noise", "0.5"},
        {"--noise-seed", "0"},
        {"--ram-bytes", std::to_string(MAIN_RAM_SIZE)},
    };
    for (int i = 1; i < argc; i++) {
        const std::string word = argv[i];
        const size_t equals = word.find('=');
        const auto option = options.find(word.substr(0, equals));
        if (equals == std::string::npos || option == options.end()) {
            throw std::runtime_error("unknown option " + word);
        }
        option->second = word.substr(equals + 1);
    }
    return options;
}

// No path gives no bytes.
std::vector<uint8_t> contents(const std::string &path) {
    if (path.empty()) {
        return {};
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot read " + path);
    }
    return {std::istreambuf_iterator<char>(file), {}};
}

template <size_t Words> void load(VlUnpacked<IData, Words> &memory, const std::string &path) {
    const std::vector<uint8_t> bytes = contents(path);
    if (bytes.size() > 4 * Words) {
        throw std::runtime_error(path + " is larger than the memory's " +
                                 std::to_string(4 * Words) + " bytes");
    }
    for (size_t at = 0; at < bytes.size(); at++) {
        memory[at / 4] |= IData{bytes[at]} << (8 * (at % 4));
    }
}

// Byte i of the file is bits 8i+7:8i. No path leaves all zeros, which the engine takes for none.
template <size_t Words> void load_secret(VlWide<Words> &secret, const std::string &path) {
    if (path.empty()) {
        return;
    }
    const rlimit none{0, 0};
    if (setrlimit(RLIMIT_CORE, &none) != 0) {
        throw std::runtime_error("cannot keep the device secret out of core dumps");
    }
    const std::vector<uint8_t> bytes = contents(path);
    if (bytes.size() != 4 * Words) {
        throw std::runtime_error(path + " is not a device secret of 32 bytes");
    }
    for (size_t at = 0; at < bytes.size(); at++) {
        secret.at(at / 4) |= EData{bytes[at]} << (8 * (at % 4));
    }
}

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the context must come first.
class Simulation {
  public:
    explicit Simulation(const Options &options)
        : activity_(options.at("--activity")), flash_(contents(options.at("--flash"))),
          noise_(std::stod(options.at("--noise")), std::stoull(options.at("--noise-seed"))),
          has_rom_(!options.at("--rom").empty()) {
        auto &rom = soc_.rootp->soc__DOT__rom;
        if (!has_rom_) {
            rom[0] = MAIN_RAM_BASE | 0x2b7; // lui t0, MAIN_RAM_BASE
            rom[1] = 0x28067;               // jr t0
            load(soc_.rootp->soc__DOT__main_ram, options.at("--ram"));
        } else {
            load(rom, options.at("--rom"));
            upload_ = options.at("--ram");
        }
        if (!options.at("--waveform").empty()) {
            record(options.at("--waveform"));
        }
        soc_.host_argument = static_cast<IData>(std::stoul(options.at("--argument"), nullptr, 0));
        const uint64_t ram_bytes = std::stoull(options.at("--ram-bytes"), nullptr, 0);
        if (ram_bytes == 0 || ram_bytes > MAIN_RAM_SIZE || ram_bytes % kRamGranule != 0) {
            throw std::runtime_error("--ram-bytes takes a multiple of 4096, up to the RAM's size");
        }
        soc_.host_ram_bytes = static_cast<IData>(ram_bytes);
        // With a boot ROM this stands for a board, whose noise nobody vouches for.
        soc_.host_noise_trusted = static_cast<CData>(!has_rom_ && noise_.is_fair());
        // With none there is nothing to restart into, and a program's input may hold any bytes.
        soc_.host_restartable = static_cast<CData>(has_rom_);
        soc_.serial_source_ready = 1;
        soc_.pin_rst = 1;
        for (int i = 0; i < kResetCycles; i++) {
            clock();
        }
        load_secret(soc_.host_secret, options.at("--device-secret"));
        soc_.pin_rst = 0;
    }

    // Returns the exit status. A limit of 0 is none.
    int run(uint64_t max_cycles) {
        for (uint64_t cycle = 1;; cycle++) {
            clock();
            activity_.note(*soc_.rootp);
            if (soc_.serial_source_valid != 0) {
                link_.put(soc_.serial_source_data);
            }
            if (soc_.host_exit != 0) {
                link_.flush();
                return soc_.host_status;
            }
            if (soc_.host_sampling != 0) {
                soc_.host_noise = static_cast<CData>(noise_.next());
            }
            soc_.spiflash_miso = static_cast<CData>(flash_.step(
                soc_.spiflash_cs_n != 0, soc_.spiflash_clk != 0, soc_.spiflash_mosi != 0));
            if (!feed()) {
                return 0;
            }
            if (soc_.host_bus_timeout != 0) {
                (void)std::fputs("simulator: an access to an unmapped address timed out\n", stderr);
            }
            if (cycle == max_cycles) {
                link_.flush();
                (void)std::fprintf(stderr, "simulator: stopped at the limit of %s cycles\n",
                                   std::to_string(cycle).c_str());
                return kStatusCycleLimit;
            }
            if (cycle % kFlushCycles == 0) {
                link_.flush();
                if (Link::abandoned()) {
                    return kStatusFailure;
                }
                if (has_rom_ && !link_.has_input()) {
                    link_.wait(0);
                }
            }
        }
    }

  private:
    // Sets the inputs for the next edge, and sleeps if the firmware has nothing to do.
    // Returns false once the input has ended.
    bool feed() {
        soc_.host_expire = 0;
        soc_.serial_sink_valid = 0;
        // A boot ROM has wiped the RAM by the time that it first waits for input.
        if (soc_.host_waiting != 0 && !upload_.empty()) {
            load(soc_.rootp->soc__DOT__main_ram, upload_);
            upload_.clear();
        }
        if (link_.has_input()) {
            starved_ = 0;
            // The host is held back while the FIFO is full. A board would lose those bytes, and
            // so do we once the firmware has stopped reading, or a restart could not get through.
            blocked_ = soc_.serial_sink_ready != 0 ? 0 : blocked_ + 1;
            if (blocked_ == 0 || (has_rom_ && blocked_ > kDeafCycles)) {
                soc_.serial_sink_data = link_.take();
                soc_.serial_sink_valid = 1;
            }
        } else if (soc_.host_waiting == 0) {
            starved_ = 0;
        } else if (++starved_ == kSettleCycles) {
            starved_ = 0;
            const Link::Event event = link_.wait(soc_.host_milliseconds);
            soc_.host_expire = event == Link::Event::Timeout ? 1 : 0;
            return event != Link::Event::Closed;
        }
        return true;
    }

    void clock() {
        edge(0);
        edge(1);
    }

    void edge(CData level) {
        soc_.pin_clk = level;
        soc_.eval();
#if VM_TRACE
        if (waveform_.isOpen()) {
            waveform_.dump(context_.time());
        }
        context_.timeInc(kHalfPeriodPicoseconds);
#endif
    }

    void record(const std::string &path) {
#if VM_TRACE
        if (std::ofstream(private_file(path))) {
            context_.traceEverOn(true);
            soc_.trace(&waveform_, 99);
            waveform_.open(path.c_str());
            return;
        }
#endif
        throw std::runtime_error("cannot write a waveform to " + path);
    }

    VerilatedContext context_;
    Vsoc soc_{&context_};
#if VM_TRACE
    VerilatedFstC waveform_;
#endif
    Link link_;
    Activity activity_;
    Flash flash_;
    Noise noise_;
    bool has_rom_;
    std::string upload_; // the file that is yet to be put into RAM
    int starved_ = 0;
    uint64_t blocked_ = 0;
};

} // namespace

int main(int argc, char **argv) {
    try {
        const Options options = parse(argc, argv);
        return Simulation(options).run(std::stoull(options.at("--max-cycles")));
    } catch (const std::exception &error) {
        (void)std::fprintf(stderr, "simulator: %s\n", error.what());
        return kStatusFailure;
    }
}

// Clocks a stock LiteX SoC, and prints what its UART sends until the line that gives a status.
// The UART receives our standard input.
#include <cstdio>
#include <string>

#include "Vtop.h"

int main() {
    constexpr int kResetCycles = 8;
    constexpr int kMostCycles = 20000000;

    Vtop top;
    std::string line;
    int next = std::getchar();
    top.serial_source_ready = 1;
    for (int cycle = 0; cycle < kMostCycles; cycle++) {
        top.pin_rst = static_cast<CData>(cycle < kResetCycles);
        top.serial_sink_valid = static_cast<CData>(top.pin_rst == 0 && next != EOF);
        top.serial_sink_data = static_cast<CData>(next);
        top.pin_clk = 0;
        top.eval();
        if (top.serial_sink_valid != 0 && top.serial_sink_ready != 0) {
            next = std::getchar();
        }
        top.pin_clk = 1;
        top.eval();
        if (top.serial_source_valid == 0) {
            continue;
        }
        line += static_cast<char>(top.serial_source_data);
        if (line.back() == '\n') {
            (void)std::fputs(line.c_str(), stdout);
            if (line.rfind("status", 0) == 0) {
                return 0;
            }
            line.clear();
        }
    }
    return 1;
}

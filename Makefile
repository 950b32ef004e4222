# Every target installs what it needs first. `make help` lists them.

PYTHON ?= python3
BOARD ?= ulx3s

BIN := .venv/bin
GROUPS := run sim fpga board m4 tls test formal lint
SETUPS := $(addprefix setup-,$(GROUPS))
PYTEST := $(BIN)/pytest tests $(addprefix --ignore=tests/,conformance faults formal) -n 2 --dist worksteal
# The sizes come from a library with the other generators' tables, and the self-test needs the sizes.
LAST_GENERATORS := tools/generate_sizes.py tools/generate_self_test.py
GENERATORS := $(filter-out $(LAST_GENERATORS),$(wildcard tools/generate_*.py)) $(LAST_GENERATORS)
# An empty DEVICE_SECRET, as from an unset variable, is passed on and refused: it must not choose the default.
DEVICE_OPTIONS = $(ENGINE:%=--engine %) $(if $(filter undefined,$(origin DEVICE_SECRET)),,--device-secret "$(DEVICE_SECRET)")
# So is an empty BOOT_KEY or MIN_VERSION, which must not leave a board open.
DEVICE_OPTIONS += $(if $(filter undefined,$(origin BOOT_KEY)),,--boot-key "$(BOOT_KEY)")
DEVICE_OPTIONS += $(if $(filter undefined,$(origin MIN_VERSION)),,--min-version "$(MIN_VERSION)")

.PHONY: bench test test-slow test-sample sim bitstream conformance generate performance lint format clean help
.PHONY: boot-faults leakage load flash netlist-test masking-check formal coverage faults fault-campaign provider tls-bench m4-lib m4-image $(SETUPS)

bench: setup-run ## (default) compare software with the engine on the simulated SoC
	$(BIN)/litepqc bench --json build/bench.json --chart build/bench.png

test: setup-test ## run the tests
	$(PYTEST) -m "not slow"

test-slow: setup-test ## run the tests that `make test` leaves out
	$(PYTEST) -m slow

test-sample: setup-test setup-formal ## run a quick sample of the proofs, planted faults and leakage tests
	$(BIN)/pytest tests --ignore=tests/conformance -n 2 -m sample

sim: setup-sim ## run an ML-KEM exchange on the RTL under cocotb, with a waveform
	$(BIN)/python -m litepqc_sim._exchange

bitstream: setup-fpga ## build the bitstream and report.json in build/BOARD (BOARD=ulx3s, ENGINE=fast, SEED=1, DEVICE_SECRET=FILE, BOOT_KEY=FILE, MIN_VERSION=0)
	$(BIN)/python -m litepqc_soc._bitstream $(BOARD) $(DEVICE_OPTIONS) $(if $(SEED),--seed $(SEED))

load: setup-board ## load the bitstream into the FPGA, until the power goes (BOARD=ulx3s, CABLE=)
	$(BIN)/python -m litepqc_soc._loader load $(BOARD) $(DEVICE_OPTIONS) $(CABLE:%=--cable %)

flash: setup-board ## store the bitstream and a firmware on the board (FIRMWARE=ML-KEM-768, FILE.bin, or a signed image)
	$(BIN)/python -m litepqc_soc._loader flash $(BOARD) $(DEVICE_OPTIONS) $(CABLE:%=--cable %) $(if $(FIRMWARE),--firmware "$(FIRMWARE)")

provider: setup-tls ## build the OpenSSL provider and its openssl.cnf in build/provider
	$(BIN)/python -m litepqc._apps.tls.build

tls-bench: setup-tls ## measure TLS handshakes against nginx on loopback (OPTIONS=--help)
	$(BIN)/python -m litepqc._cli.tls_bench $(OPTIONS)

m4-lib: setup-m4 ## build the Cortex-M4 library and headers in build/m4 (SMALL=1, VERIFY_ONLY=1, FLOAT_ABI=soft or softfp)
	$(BIN)/python -m litepqc._cli.m4_products library $(if $(filter 1,$(SMALL)),--small) $(if $(filter 1,$(VERIFY_ONLY)),--verify-only) $(FLOAT_ABI:%=--float-abi %)

m4-image: setup-m4 ## build the STM32F407 Discovery's firmware (FIRMWARE=ML-KEM-768, OPTIONS=--help)
	$(BIN)/python -m litepqc._cli.m4_products image "$(or $(FIRMWARE),ML-KEM-768)" $(OPTIONS)

netlist-test: setup-test ## run ML-KEM and ML-DSA on the engine's synthesised netlist
	$(BIN)/pytest tests/rtl/test_netlist.py -m slow -v -s

masking-check: setup-test ## check the masked gates and the protected engine on their netlists (NETLIST=FILE.json adds yours)
	$(BIN)/pytest tests/rtl/test_masked_primitives.py tests/rtl/test_masked_composition.py -v
	$(if $(NETLIST),$(BIN)/python tools/check_masking.py "$(NETLIST)")

formal: setup-formal ## prove the engine's control and that keys stay in it, and exhaust its butterfly
	$(BIN)/pytest tests/formal -n 2 -v

coverage: setup-test ## measure what of the RTL random commands reach, and rewrite its table
	PYTHONPATH=tests:tools $(BIN)/python tests/rtl/measure_coverage.py

faults: setup-test ## plant faults in copies of the RTL and the library, which the tests must notice
	$(BIN)/pytest tests/rtl/test_planted_faults.py tests/faults -n 2 -v

boot-faults: setup-test ## skip each instruction of the boot ROM, time its check, and rewrite their tables
	PYTHONPATH=tools $(BIN)/python -m boot_campaign

fault-campaign: setup-test ## flip the protected engine's control flip-flops in simulation, and rewrite the counts (SEED=1)
	$(BIN)/python tools/write_faults.py $(SEED:%=--seed %)

conformance: setup-test ## check outside known answers (VECTORS=DIR; FULL=1 runs all on soc and m4)
	$(if $(VECTORS),,$(error Name the folder of known answers: make conformance VECTORS=DIR))
	$(BIN)/pytest tests/conformance --vectors "$(VECTORS)" $(if $(filter 1,$(FULL)),--full)

generate: setup-lint ## rewrite the generated sources and pages
	set -e; for script in $(GENERATORS); do $(BIN)/python $$script; done

performance: setup-m4 setup-fpga setup-sim ## measure, and rewrite the performance pages (PARTS=cycles, masked, masked-firmware, sealed, footprint, papers, lanes, axi, engines, call, fpga or tls)
	$(BIN)/python tools/write_performance.py $(PARTS)

leakage: setup-run ## run or resume the leakage campaign, and rewrite its table
	$(BIN)/litepqc leakage --all --full --controls --out build/leakage
	$(BIN)/python tools/write_leakage.py build/leakage/order-1/summary.json

lint: setup-lint ## check the Python, C, C++ and SystemVerilog
	$(BIN)/python tools/lint.py

format: setup-lint ## format the Python, C and C++
	$(BIN)/python tools/lint.py --format

clean: ## delete what was built, and keep the installed tools
	rm -rf $(filter-out build/tools,$(wildcard build/*))

help: ## list the targets
	@awk -F ':.*## ' '/^[^ \t]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' Makefile
	@echo "  setup-GROUP   install a group's tools and run nothing ($(GROUPS))"

$(SETUPS): setup-%:
	@$(PYTHON) tools/setup_env.py $*

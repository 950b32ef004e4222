/* A write-back cache and an MMU between this process and the simulated engine.
 *
 * The process's own memory is what the CPU sees, as if every line were in its cache. The engine
 * sees only `ram`. A line is dirty if it has changed since it was last cleaned or invalidated, and
 * any dirty line may be written back while the driver reads a register. */
#include "cache_model.h"

#include <stdlib.h>
#include <string.h>

#include "../../../sim/litepqc_sim/native/sim_port.h"

#define LINE ((uintptr_t)64)
#define PAGE ((uintptr_t)4096)
#define SEGMENT ((uintptr_t)1 << 22)
#define SEGMENTS 32U
#define RECENT 512U
#define STAGING_LEN (8 * PAGE)

enum { CONTIGUOUS, SCATTERED, STAGING_ONLY, NOTHING };

/* Tests set these. */
int model_pages = SCATTERED, model_cleans = 1, model_invalidates = 1, model_translates = 1;
size_t model_staging_len = STAGING_LEN, model_stated_line = LINE;

_Alignas(STAGING_LEN) uint8_t model_staging[STAGING_LEN];
sim_port lpqc_sim_port;

static _Alignas(LINE) uint8_t ram[SEGMENTS * SEGMENT];
static uint8_t synced[sizeof ram], is_known[sizeof ram / LINE];
static uintptr_t segments[SEGMENTS];
static uint8_t *recent[RECENT];
static uint32_t recent_count, bus_base, chance;

static int is_staging(const uint8_t *byte) {
    return (uintptr_t)byte - (uintptr_t)model_staging < STAGING_LEN;
}

/* Scattered pages are swapped in pairs, so that none follows the one before. */
static size_t physical(const uint8_t *byte) {
    const uintptr_t at = (uintptr_t)byte, number = at / SEGMENT + 1;
    size_t segment = 0;
    while (segments[segment] != 0 && segments[segment] != number) {
        if (++segment == SEGMENTS) {
            abort();
        }
    }
    segments[segment] = number;
    const uintptr_t swap = model_pages == SCATTERED && !is_staging(byte) ? PAGE : 0;
    return segment * SEGMENT + (at % SEGMENT ^ swap);
}

static uint8_t *line_of(const void *memory) {
    return (uint8_t *)memory - (uintptr_t)memory % LINE;
}

static void write_back(const uint8_t *line) {
    const size_t at = physical(line);
    if (!is_known[at / LINE] || memcmp(synced + at, line, LINE) != 0) {
        memcpy(ram + at, memcpy(synced + at, line, LINE), LINE);
        is_known[at / LINE] = 1;
    }
}

void model_clean(const void *memory, size_t len) {
    for (uint8_t *line = line_of(memory); line < (const uint8_t *)memory + len; line += LINE) {
        recent[recent_count++ % RECENT] = line;
        if (model_cleans) {
            write_back(line);
        }
    }
}

void model_invalidate(void *memory, size_t len) {
    for (uint8_t *line = line_of(memory); line < (uint8_t *)memory + len; line += LINE) {
        const size_t at = physical(line);
        if (model_invalidates) {
            memcpy(line, memcpy(synced + at, ram + at, LINE), LINE);
            is_known[at / LINE] = 1;
        }
    }
}

int model_translate(const void *memory, size_t len, uint32_t *address) {
    const uint8_t *const bytes = memory;
    if (bus_base == 0) {
        bus_base = lpqc_sim_port.address(lpqc_sim_port.user, ram, sizeof ram);
    }
    if (model_pages == NOTHING || (model_pages == STAGING_ONLY && !is_staging(bytes))) {
        return 0;
    }
    const size_t first = physical(bytes);
    for (size_t i = PAGE - (uintptr_t)bytes % PAGE; i < len; i += PAGE) {
        if (physical(bytes + i) != first + i) {
            return 0;
        }
    }
    *address = model_translates ? bus_base + (uint32_t)first : (uint32_t)(uintptr_t)memory;
    return 1;
}

/* For a new engine, and after memory has been freed. */
void model_start(int is_new) {
    recent_count = 0;
    if (is_new) {
        bus_base = 0;
        memset(segments, 0, sizeof segments);
        memset(is_known, 0, sizeof is_known);
    }
}

/* What memory holds behind the cache. */
const uint8_t *model_behind(const void *memory) {
    return ram + physical(memory);
}

uint32_t lpqc_port_read(uintptr_t base, uint32_t word) {
    (void)base;
    chance = chance * 1664525U + 1013904223U;
    if (recent_count != 0) {
        write_back(recent[(chance >> 8) % (recent_count < RECENT ? recent_count : RECENT)]);
    }
    return lpqc_sim_port.read(lpqc_sim_port.user, word);
}

void lpqc_port_write(uintptr_t base, uint32_t word, uint32_t value) {
    (void)base;
    lpqc_sim_port.write(lpqc_sim_port.user, word, value);
}

/* A driver that stages lends nothing this way. */
uint32_t lpqc_port_address(const void *memory, size_t len) {
    (void)memory;
    (void)len;
    abort();
}

/* The engine may write only to cache lines that the CPU leaves alone meanwhile. A buffer's first
 * and last line may also hold a stack frame or another thread's data. Writing such a line back
 * would undo the engine's work, and invalidating it would undo the CPU's. So an output that does
 * not fill whole lines goes to the staging area, and is copied from there when the engine is idle.
 *
 * An input is cleaned and lent in place, since cleaning harms no neighbour. Any buffer that the
 * engine cannot reach in one piece goes through the staging area too. So does one that may be the
 * library's own, in the workspace or on the stack: its wipe gets only as far as the cache, so a
 * clean would leave a secret in memory.
 *
 * Instructions may pass bytes to each other without a wait. So bytes that lie within an output
 * which is still out are lent at that output's address, and a partial overlap waits for it. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"

#if PORT_STAGES
#include <string.h>

#include "ring/control.h"

#define LINE ((size_t)(LPQC_DCACHE_LINE))
#define MOST_OUTPUTS 16U
#define LEAST_ROOM 1024U
#define LONGEST_ON_STACK 512U

typedef struct {
    uint8_t *bytes; /* where the caller wants it */
    uint8_t *place; /* where the engine writes it, which may be the same */
    size_t len;
} lent_output;

/* It stands at the start of the staging area, in lines that the engine never sees. */
typedef struct {
    size_t used; /* whole lines of the room */
    uint32_t count;
    lent_output outputs[MOST_OUTPUTS];
} ledger;

typedef struct {
    ledger *ledger;
    uint8_t *room;
    size_t len; /* of the room, in whole lines */
    const lpqc_config *config;
} area;

static size_t whole_lines(size_t len) {
    return (len + LINE - 1) & ~(LINE - 1);
}

static area area_of(const lpqc_context *ctx) {
    const uintptr_t base = engine_base(ctx);
    (void)base; /* The macro need not use it. */
    uint8_t *const start = (uint8_t *)(LPQC_STAGING(base));
    const size_t skip = (0U - (uintptr_t)start) & ((LINE - 1) | (_Alignof(ledger) - 1));
    const size_t before = skip + whole_lines(sizeof(ledger)), len = LPQC_STAGING_LEN;
    return (area){(ledger *)(start + skip), start + before,
                  len < before ? 0 : (len - before) & ~(LINE - 1), &ctx->config_};
}

/* Of bytes that are known to be in reach. */
static uint32_t address_of(const void *bytes, size_t len) {
    uint32_t address = 0;
    (void)(LPQC_BUS_ADDRESS(bytes, len, &address));
    return address;
}

static int is_in_reach(const void *bytes, size_t len) {
    uint32_t address = 0;
    return (LPQC_BUS_ADDRESS(bytes, len, &address)) != 0;
}

int lpqc_engine_can_stage(const lpqc_context *ctx) {
    if (LINE == 0 || (LINE & (LINE - 1)) != 0) {
        return 0;
    }
    const area a = area_of(ctx);
    return a.ledger != NULL && a.len >= LEAST_ROOM && is_in_reach(a.room, a.len);
}

/* If anything was copied, wipes `len` bytes of the room, in memory as well as in the cache. */
static void forget(const area *a, size_t len) {
    if (a->ledger->used != 0) {
        lpqc_wipe(a->room, len);
        port_barrier();
        LPQC_CLEAN_DCACHE(a->room, len);
        port_barrier();
    }
    lpqc_wipe(a->ledger, sizeof(ledger));
}

/* A call that never ended has left its copies. The ledger may also hold anything at all. */
void lpqc_engine_start_staging(const lpqc_context *ctx) {
    const area a = area_of(ctx);
    forget(&a, a.len);
}

size_t lpqc_engine_piece(const lpqc_context *ctx) {
    return area_of(ctx).len;
}

static int needs_a_copy(const area *a, const uint8_t *bytes, size_t len, int is_output) {
    return len <= LONGEST_ON_STACK ||
           (uintptr_t)bytes - (uintptr_t)a->config->workspace < a->config->workspace_len ||
           (is_output && (((uintptr_t)bytes | len) & (LINE - 1)) != 0) || !is_in_reach(bytes, len);
}

/* Where the engine shall find these bytes, or null if there is no room. */
static const uint8_t *lend(const area *a, const uint8_t *bytes, size_t len, int is_output) {
    ledger *const l = a->ledger;
    uint8_t *place = (uint8_t *)bytes;
    if (is_output && l->count == MOST_OUTPUTS) {
        return NULL;
    }
    if (needs_a_copy(a, bytes, len, is_output)) {
        if (len > a->len - l->used) {
            return NULL;
        }
        /* An output too, since a program need not write all of it. */
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): no length of 0 gets here. */
        place = memcpy(a->room + l->used, bytes, len);
        l->used += whole_lines(len);
    }
    if (is_output) {
        l->outputs[l->count++] = (lent_output){(uint8_t *)bytes, place, len};
    }
    /* For an output, this leaves no dirty line that could later be written over it. */
    port_barrier();
    LPQC_CLEAN_DCACHE(place, len);
    port_barrier();
    return place;
}

/* The same, or null if an output that is still out has only some of them. */
static const uint8_t *find_or_lend(const area *a, const uint8_t *bytes, size_t len, int is_output) {
    const uintptr_t first = (uintptr_t)bytes;
    for (uint32_t i = 0; i != a->ledger->count; i++) {
        const lent_output *const out = &a->ledger->outputs[i];
        const uintptr_t start = (uintptr_t)out->bytes;
        if (first >= start && first - start < out->len) {
            return len <= out->len - (first - start) ? out->place + (first - start) : NULL;
        }
        if (first < start && start - first < len) {
            return NULL;
        }
    }
    return lend(a, bytes, len, is_output);
}

uint32_t lpqc_engine_stage(lpqc_context *ctx, const void *bytes, size_t len, int is_output) {
    if (len == 0) {
        return 0;
    }
    const area a = area_of(ctx);
    const uint8_t *place = find_or_lend(&a, bytes, len, is_output);
    if (place == NULL) {
        lpqc_engine_await(ctx, 1);
        place = lend(&a, bytes, len, is_output);
    }
    if (place == NULL) {
        call_fail(ctx, LPQC_ERR_STAGING);
        /* A stray write halts the engine, until the next wait finds that and zeroizes it. */
        lpqc_port_write(engine_base(ctx), REG_ID, 0);
        return 0;
    }
    return address_of(place, len);
}

lpqc_status lpqc_engine_stage_arguments(const lpqc_context *ctx, const program_argument *arguments,
                                        uint32_t count, uint32_t outputs) {
    const area a = area_of(ctx);
    uint32_t addresses[ENGINE_ARGUMENTS] = {0};
    for (uint32_t i = 0; i != count; i++) {
        const size_t len = arguments[i].len;
        if (len != 0) {
            const uint8_t *const place = lend(&a, arguments[i].bytes, len, (outputs >> i & 1) != 0);
            if (place == NULL) {
                lpqc_engine_collect(ctx);
                return LPQC_ERR_STAGING;
            }
            addresses[i] = address_of(place, len);
        }
    }
    for (uint32_t i = 0; i != count; i++) {
        lpqc_port_write(engine_base(ctx), REG_LENGTH(i), (uint32_t)arguments[i].len);
        lpqc_port_write(engine_base(ctx), REG_ADDRESS(i), addresses[i]);
    }
    return LPQC_OK;
}

void lpqc_engine_collect(const lpqc_context *ctx) {
    const area a = area_of(ctx);
    const ledger *const l = a.ledger;
    port_flush_cache();
    for (uint32_t i = 0; i != l->count; i++) {
        const lent_output *const out = &l->outputs[i];
        /* Only now, since the CPU may have fetched these lines by speculation at any time. */
        LPQC_INVALIDATE_DCACHE(out->place, whole_lines(out->len));
        port_barrier();
        if (out->place != out->bytes) {
            memcpy(out->bytes, out->place, out->len);
        }
    }
    forget(&a, l->used);
}
#endif
#endif

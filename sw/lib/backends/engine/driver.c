#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"
#include "ring/control.h"

/* In units of POLL_BATCH reads of STATUS: over 2 million cycles, which a full queue of the longest
 * transforms on one lane needs. Transfers add to it, and each attempt of a program has as much. */
#define PATIENCE (1U << 14)
#define POLL_BATCH 16U
/* Zeroize takes a cycle for each pair of rows, so at most 16,384. */
#define ZEROIZE_POLLS (1U << 15)

#define UNTIL_IDLE (ENGINE_QUEUE_WORDS + 1)

int lpqc_engine_probe(lpqc_context *ctx) {
    if (ctx->config_.engine_base == 0) {
        ctx->config_.engine_base = PORT_DEFAULT_BASE;
    }
    const uintptr_t base = ctx->config_.engine_base;
    if (base == 0 || lpqc_port_read(base, REG_ID) != ENGINE_ID ||
        (PORT_STAGES && !lpqc_engine_can_stage(ctx))) {
        return 0;
    }
    ctx->backend_.engine_.capability_ = lpqc_port_read(base, REG_CAPABILITY);
    ctx->protected_ = (ctx->backend_.engine_.capability_ & CAPABILITY_MASKED) != 0;
    ctx->programs_ = lpqc_port_read(base, REG_PROGRAMS);
    return 1;
}

/* Stops the bus master and clears everything. It is the only way out of an error. */
static void zeroize(uintptr_t base) {
    lpqc_port_write(base, REG_CONTROL, CONTROL_ZEROIZE);
    for (uint32_t i = 0; i < ZEROIZE_POLLS && lpqc_port_read(base, REG_STATUS) & STATUS_BUSY; i++) {
    }
}

/* Whether the caller's hook gives up. It may sleep until the interrupt, if it asked for one. */
NOINLINE static int hook_gives_up(const lpqc_context *ctx) {
    const int interrupts = ctx->config_.interrupt;
    if (interrupts) {
        lpqc_port_write(engine_base(ctx), REG_INTERRUPT, INTERRUPT_IDLE | INTERRUPT_ERROR);
    }
    const int answer = ctx->config_.wait(ctx->config_.user);
    if (interrupts) {
        lpqc_port_write(engine_base(ctx), REG_INTERRUPT, 0);
    }
    return answer != 0;
}

INLINE lpqc_status status_of_error(uint32_t error) {
    static const uint8_t named[] = {LPQC_ERR_FAULT, LPQC_ERR_WINDOW, LPQC_ERR_NO_SECRET};
    SAME(ERROR_FAULT + 1, ERROR_WINDOW);
    SAME(ERROR_FAULT + 2, ERROR_NO_SECRET);
    return error - ERROR_FAULT < sizeof named ? (lpqc_status)named[error - ERROR_FAULT]
                                              : LPQC_ERR_ENGINE;
}

/* The library has tested a sealed key's checksum, so one that the engine refuses is not damaged. */
NOINLINE lpqc_status lpqc_engine_refusal(uint32_t result) {
    static const uint8_t named[] = {
        [RESULT_PUBLIC_KEY] = LPQC_ERR_PUBLIC_KEY, [RESULT_SECRET_KEY] = LPQC_ERR_SECRET_KEY,
        [RESULT_SIGNATURE] = LPQC_ERR_SIGNATURE,   [RESULT_SEALED_KEY] = LPQC_ERR_OTHER_DEVICE,
        [RESULT_FAULT] = LPQC_ERR_FAULT,
    };
    return result < sizeof named && named[result] != 0 ? (lpqc_status)named[result]
                                                       : LPQC_ERR_ENGINE;
}

/* Waits until the engine is idle or has `words` free, and returns its status. An engine that fails
 * is zeroized, and gives 0. */
HOT static uint32_t await(lpqc_context *ctx, uint32_t words) {
    const uintptr_t base = engine_base(ctx);
    uint32_t patience = ctx->backend_.engine_.patience_, attempts = 1;
    for (uint32_t polls = 1; ctx->status_ != LPQC_ERR_TIMEOUT; polls++) {
        const uint32_t status = lpqc_port_read(base, REG_STATUS);
        if (STATUS_ERROR(status) != 0) {
            call_fail(ctx, status_of_error(STATUS_ERROR(status)));
            break;
        }
        if (!(status & STATUS_BUSY) || STATUS_FREE(status) >= words) {
            return status;
        }
        if ((polls & (POLL_BATCH - 1)) == 0 && --patience == 0) {
            const uint32_t made = lpqc_port_read(base, REG_ATTEMPTS);
            patience = made > attempts ? PATIENCE : 0;
            attempts = made;
        }
        if (patience == 0 || (ctx->config_.wait != NULL && hook_gives_up(ctx))) {
            call_fail(ctx, LPQC_ERR_TIMEOUT);
            break;
        }
    }
    zeroize(base);
    return 0;
}

HOT void lpqc_engine_await(lpqc_context *ctx, int idle) {
    const uint32_t free = STATUS_FREE(await(ctx, idle ? UNTIL_IDLE : ENGINE_QUEUE_WORDS / 2));
    ctx->backend_.engine_.credit_ = (free > SPARE_WORDS ? free : ENGINE_QUEUE_WORDS) - SPARE_WORDS;
    if (PORT_STAGES && idle) {
        lpqc_engine_collect(ctx);
    }
}

INLINE uint32_t table_entries(const lpqc_ring *ring) {
    return (1U << ring->layers) + (ring->factor_slots == 2 ? ring->n : 0);
}

INLINE int fits(const lpqc_context *ctx, const lpqc_ring *ring) {
    const uint32_t capability = ctx->backend_.engine_.capability_;
    uint32_t moduli = ring->q | ring->view_mask;
    while (ring->next != NULL) {
        ring = ring->next;
        moduli |= ring->q;
    }
    return moduli >> 1 >> (CAPABILITY_WIDTH(capability) - 1) == 0 &&
           (ctx->polys_ + SPARE_SLOTS) * ring->n <= 1U << CAPABILITY_COEFFICIENTS(capability) &&
           (ring->position + 1) * table_entries(ring) <= 1U << CAPABILITY_TWIDDLES(capability) &&
           /* The entries for pairs start at a granule. */
           (ring->table == NULL || 1U << ring->layers >= ENGINE_GRANULE);
}

/* The table stays in the engine between calls. Its tag is made of q, n and the root of unity, and
 * not of an address, because it also outlives the firmware that loaded it. */
INLINE uint32_t table_tag(const lpqc_ring *ring) {
    uint32_t tag = 0;
    do {
        tag += ring->reciprocal + ring->n * ring->table[1U << ring->layers >> 1];
    } while ((ring = ring->next) != NULL);
    return tag | 2U;
}

void lpqc_engine_change_ring(lpqc_context *ctx) {
    const lpqc_ring *ring = ctx->ring_;
    const uint32_t width = CAPABILITY_WIDTH(ctx->backend_.engine_.capability_);
    ctx->backend_.engine_.granules_ = ring->n / ENGINE_GRANULE;
    /* A view's modulus may be 2^WIDTH, which is written as 0. */
    engine_pay(ctx,
               put_ring(engine_base(ctx), ring->q & UINT32_MAX >> (32 - width), ring->reciprocal));
}

/* The tables of a chain follow each other. */
NOINLINE static void load_tables(lpqc_context *ctx, const lpqc_ring *ring) {
    const uint32_t count = table_entries(ring) / ENGINE_GRANULE;
    for (; ring != NULL; ring = ring->next) {
        engine_pay(ctx, put_ring(engine_base(ctx), ring->q, ring->reciprocal));
        engine_load_constants(ctx, DECODE_TO_TABLE, ring->position * count, count, ring->table, 32);
    }
    if (ctx->ring_->twists != NULL) {
        lpqc_engine_load_twists(ctx);
    }
}

uintptr_t lpqc_engine_take(lpqc_context *ctx) {
    const uintptr_t base = engine_base(ctx);
    if (ctx->config_.lock != NULL) {
        ctx->config_.lock(ctx->config_.user);
    }
    /* A call leaves the engine idle. Anything else is left over from a reset or another driver. */
    if (lpqc_port_read(base, REG_STATUS) & (STATUS_BUSY | STATUS_ERROR_BITS)) {
        zeroize(base);
    }
    if (PORT_STAGES) {
        lpqc_engine_start_staging(ctx);
    }
    return base;
}

/* The tag is never 0 during a call, so that a reset shows. Writing the same tag back would hide a
 * reset since it was read, and vouch for no table. */
STRAIGHT lpqc_status lpqc_engine_begin(lpqc_context *ctx) {
    const lpqc_ring *ring = HAS_RINGS ? ctx->ring_ : NULL;
    if (ring != NULL && RARELY(!fits(ctx, ring))) {
        return LPQC_ERR_CAPACITY;
    }
    const uintptr_t base = lpqc_engine_take(ctx);
    lpqc_port_write(base, REG_CONTROL, CONTROL_CLEAR_FLAGS);
    ctx->backend_.engine_.credit_ = ENGINE_QUEUE_WORDS - SPARE_WORDS;
    ctx->backend_.engine_.patience_ = PATIENCE;

    const uint32_t found = lpqc_port_read(base, REG_TAG);
    const int has_table = ring != NULL && ring->table != NULL; /* if not, nothing is transformed */
    const uint32_t tag = has_table ? table_tag(ring) : found != 0 ? found : TAG_NO_TABLE;
    ctx->backend_.engine_.tag_ = tag;
    if (RARELY(tag != found)) {
        lpqc_port_write(base, REG_TAG, tag);
    }
    if (ring != NULL) {
        if (RARELY(has_table && tag != found)) {
            load_tables(ctx, ring);
        }
        lpqc_engine_change_ring(ctx);
        ctx->backend_.engine_.spare_ = 0;
    }
    return LPQC_OK;
}

lpqc_status lpqc_engine_grow(lpqc_context *ctx, uint32_t most) {
    uint32_t slots = 1U << CAPABILITY_COEFFICIENTS(ctx->backend_.engine_.capability_);
    for (uint32_t n = ctx->ring_->n; n > 1; n >>= 1) {
        slots >>= 1;
    }
    ctx->polys_ = most < slots - SPARE_SLOTS ? most : slots - SPARE_SLOTS;
    return LPQC_ERR_CAPACITY;
}

void lpqc_engine_wait(lpqc_context *ctx) {
    lpqc_engine_await(ctx, 1);
    port_flush_cache();
}

void lpqc_engine_sync(lpqc_context *ctx, int last) {
    const uintptr_t base = engine_base(ctx);
    lpqc_engine_await(ctx, 1);
    if (last) {
        /* It runs while the CPU finishes the call and wipes its own memory. */
        (void)put_wipe(base);
    }
    ctx->backend_.engine_.patience_ = PATIENCE;
    ctx->flags_ |= lpqc_port_read(base, REG_FLAGS);
    lpqc_port_write(base, REG_CONTROL, CONTROL_CLEAR_FLAGS);
    if (lpqc_port_read(base, REG_TAG) != ctx->backend_.engine_.tag_) {
        call_fail(ctx, LPQC_ERR_ENGINE);
    }
    port_flush_cache();
}

void lpqc_engine_end(lpqc_context *ctx) {
    if (lpqc_port_read(engine_base(ctx), REG_STATUS) & (STATUS_BUSY | STATUS_ERROR_BITS)) {
        (void)await(ctx, UNTIL_IDLE);
    }
    engine_let_go(ctx);
}

lpqc_status lpqc_engine_await_whole_call(lpqc_context *ctx, size_t bytes) {
    ctx->status_ = LPQC_OK;
    ctx->backend_.engine_.patience_ = PATIENCE + (uint32_t)(bytes >> 2);
    (void)await(ctx, UNTIL_IDLE);
    port_flush_cache();
    return ctx->status_;
}
#endif

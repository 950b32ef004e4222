/* litepqc/ring.h: the seam, with every operand checked. A computation is one call's frame, which
 * stays open between the operations. Its scratch memory notes which slots have been written, and
 * the factor of a product lies behind the user's slots. */
#include "litepqc/ring.h"

#include "api/call.h"
#include "api/hash.h"
#include "backends/start.h"
#include "base/words.h"

#define MOST_SLOTS 1024U
#define MOST_ETA 8U

/* ctx->busy_ between two operations. It is 1 within each, so that a hook cannot start another. */
#define BETWEEN_OPERATIONS 2U

_Static_assert(LPQC_RING_STORAGE_LEN(32) >= CALL_ALIGNMENT - 1 + sizeof(derived_ring) +
                                                MOST_DERIVED_WORDS(32) * sizeof(uint32_t),
               "LPQC_RING_STORAGE_LEN");

const char *lpqc_ring_fault(uint32_t q, uint32_t n, uint32_t zeta) {
    lpqc_ring ring;
    return lpqc_derive_constants(&ring, q, n, &zeta);
}

lpqc_status lpqc_ring_init(const lpqc_ring **ring, uint32_t q, uint32_t n, uint32_t zeta,
                           void *storage, size_t storage_len) {
    lpqc_ring constants;
    if (ring == NULL || storage == NULL || lpqc_derive_constants(&constants, q, n, &zeta) != NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (storage_len < LPQC_RING_STORAGE_LEN(n)) {
        return LPQC_ERR_LENGTH;
    }
    const size_t skip = (0U - (uintptr_t)storage) & (CALL_ALIGNMENT - 1);
    derived_ring *const derived = (derived_ring *)((uint8_t *)storage + skip);
    derived->ring = constants;
    lpqc_derive_powers(derived, zeta);
    lpqc_backend_complete_ring(derived);
    *ring = &derived->ring;
    return LPQC_OK;
}

lpqc_status lpqc_ring_begin(lpqc_context *ctx, const lpqc_ring *ring, uint32_t slots) {
    if (ring == NULL || slots == 0 || slots > MOST_SLOTS) {
        return LPQC_ERR_ARGUMENT;
    }
    const lpqc_status status = lpqc_call_begin(ctx, ring, slots + ring->factor_slots, slots);
    if (status == LPQC_OK) {
        lpqc_backend_load_ring(ctx, (const derived_ring *)ring);
        lpqc_wipe(ctx->scratch_, slots);
        ctx->busy_ = BETWEEN_OPERATIONS;
    }
    return status;
}

static int is_open(const lpqc_context *ctx) {
    return ctx != NULL && ctx->busy_ == BETWEEN_OPERATIONS;
}

/* The status of an operation that is not entered. */
static lpqc_status refusal(const lpqc_context *ctx) {
    return ctx == NULL ? LPQC_ERR_ARGUMENT : is_open(ctx) ? ctx->status_ : LPQC_ERR_STATE;
}

lpqc_status lpqc_ring_end(lpqc_context *ctx) {
    if (!is_open(ctx)) {
        return refusal(ctx);
    }
    ctx->busy_ = 1;
    return lpqc_call_end(ctx);
}

static int enter(lpqc_context *ctx) {
    if (!is_open(ctx) || call_failed(ctx)) {
        return 0;
    }
    ctx->busy_ = 1;
    return 1;
}

/* Each operation wipes the stack, since the next may stand at another depth of the user's calls. */
ALWAYS_INLINE lpqc_status leave(lpqc_context *ctx) {
    ctx->busy_ = BETWEEN_OPERATIONS;
    return call_leave(ctx, ctx->status_);
}

/* These checks return whether the operation may go on, and otherwise fail the computation. */

static int require(lpqc_context *ctx, int holds, lpqc_status otherwise) {
    if (!holds) {
        call_fail(ctx, otherwise);
    }
    return holds;
}

static int allowed(lpqc_context *ctx, int holds) {
    return require(ctx, holds, LPQC_ERR_ARGUMENT);
}

static uint32_t user_slots(const lpqc_context *ctx) {
    return ctx->polys_ - ctx->ring_->factor_slots;
}

static int reads(lpqc_context *ctx, poly slot) {
    return allowed(ctx, slot < user_slots(ctx)) &&
           require(ctx, ctx->scratch_[slot], LPQC_ERR_STATE);
}

static int writes(lpqc_context *ctx, poly slot) {
    if (!allowed(ctx, slot < user_slots(ctx))) {
        return 0;
    }
    ctx->scratch_[slot] = 1;
    return 1;
}

static int is_packed(lpqc_context *ctx, uint32_t bits, const uint8_t *bytes, size_t len) {
    return allowed(ctx, bits >= 1 && bits <= 32 && bytes != NULL) &&
           require(ctx, len == LPQC_POLY_LEN(ctx->ring_->n, bits), LPQC_ERR_LENGTH);
}

/* Completes the operations so far, and zeroes their output if the back end failed. */
static void deliver(lpqc_context *ctx, uint8_t *out, size_t len) {
    (void)lpqc_call_sync(ctx);
    if (call_failed(ctx)) {
        lpqc_wipe(out, len);
    }
}

lpqc_status lpqc_poly_decode(lpqc_context *ctx, uint32_t dst, uint32_t bits, const uint8_t *in,
                             size_t in_len) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    if (is_packed(ctx, bits, in, in_len) && writes(ctx, dst)) {
        const uint32_t q = ctx->ring_->q, check = low_bits(bits) >= q ? FORMAT_CHECK | FLAG(0) : 0;
        poly_decode(ctx, dst, &(poly_format){FORMAT_PACKED(bits) | check, .bound = q}, in);
        call_refuse_if(ctx, lpqc_call_sync(ctx), FLAG(0), LPQC_ERR_MESSAGE);
    }
    return leave(ctx);
}

lpqc_status lpqc_poly_encode(lpqc_context *ctx, uint8_t *out, size_t out_len, uint32_t src,
                             uint32_t bits) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    if (is_packed(ctx, bits, out, out_len) && reads(ctx, src)) {
        poly_encode(ctx, out, &(poly_format){.layout = FORMAT_PACKED(bits)}, src);
        deliver(ctx, out, out_len);
    }
    return leave(ctx);
}

static void sample(lpqc_context *ctx, poly dst, const poly_format *format, const lpqc_hash *shake,
                   const uint8_t *seed, size_t seed_len) {
    if (allowed(ctx, shake != NULL && shake->info.digest_len == 0 && is_buffer(seed, seed_len)) &&
        writes(ctx, dst)) {
        sponge_absorb(ctx, shake->how | SPONGE_WHOLE, seed, seed_len, 0);
        poly_decode(ctx, dst, format, SPONGE);
        lpqc_call_wait(ctx);
    }
}

static uint32_t bit_length(uint32_t x) {
    uint32_t bits = 0;
    for (; x != 0; x >>= 1) {
        bits++;
    }
    return bits;
}

lpqc_status lpqc_poly_sample_below(lpqc_context *ctx, uint32_t dst, uint32_t bound, uint32_t stride,
                                   const lpqc_hash *shake, const uint8_t *seed, size_t seed_len) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    const uint32_t bits = bit_length(bound - 1);
    if (allowed(ctx, bound >= 2 && bound <= ctx->ring_->q && stride >= bits && stride <= 32)) {
        const poly_format format = {FORMAT_FIELDS(bits, stride) | FORMAT_REJECT, .bound = bound};
        sample(ctx, dst, &format, shake, seed, seed_len);
    }
    return leave(ctx);
}

lpqc_status lpqc_poly_sample_binomial(lpqc_context *ctx, uint32_t dst, uint32_t eta,
                                      const lpqc_hash *shake, const uint8_t *seed,
                                      size_t seed_len) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    if (allowed(ctx, eta >= 1 && eta <= MOST_ETA)) {
        const poly_format format = {.layout = FORMAT_PACKED(2 * eta) | FORMAT_BINOMIAL};
        sample(ctx, dst, &format, shake, seed, seed_len);
    }
    return leave(ctx);
}

static lpqc_status transform(lpqc_context *ctx, poly dst, poly src, uint32_t how) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    if (reads(ctx, src) && writes(ctx, dst)) {
        ctx->ops_->transform(ctx, dst, src, how);
    }
    return leave(ctx);
}

lpqc_status lpqc_poly_ntt(lpqc_context *ctx, uint32_t dst, uint32_t src) {
    return transform(ctx, dst, src, TRANSFORM_FORWARD);
}

lpqc_status lpqc_poly_inverse_ntt(lpqc_context *ctx, uint32_t dst, uint32_t src) {
    return transform(ctx, dst, src, TRANSFORM_INVERSE);
}

static lpqc_status multiply(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t mode) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    if (reads(ctx, a) && reads(ctx, b) && (mode == POLY_SET ? writes : reads)(ctx, dst)) {
        const factor prepared = user_slots(ctx);
        poly_prepare(ctx, prepared, b);
        if (dst == a && ctx->ring_->factor_slots == 2) {
            a = spare_slot(ctx);
            poly_scale(ctx, a, dst, 1, 0);
        }
        poly_mac(ctx, dst, a, prepared, mode);
    }
    return leave(ctx);
}

lpqc_status lpqc_poly_multiply(lpqc_context *ctx, uint32_t dst, uint32_t a, uint32_t b) {
    return multiply(ctx, dst, a, b, POLY_SET);
}

lpqc_status lpqc_poly_multiply_add(lpqc_context *ctx, uint32_t dst, uint32_t a, uint32_t b) {
    return multiply(ctx, dst, a, b, POLY_ADD);
}

static lpqc_status combine(lpqc_context *ctx, poly dst, poly a, poly b, uint32_t mode) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    if (reads(ctx, a) && reads(ctx, b) && writes(ctx, dst)) {
        poly_add(ctx, dst, a, b, mode);
    }
    return leave(ctx);
}

lpqc_status lpqc_poly_add(lpqc_context *ctx, uint32_t dst, uint32_t a, uint32_t b) {
    return combine(ctx, dst, a, b, POLY_ADD);
}

lpqc_status lpqc_poly_subtract(lpqc_context *ctx, uint32_t dst, uint32_t a, uint32_t b) {
    return combine(ctx, dst, a, b, POLY_SUBTRACT);
}

lpqc_status lpqc_poly_scale(lpqc_context *ctx, uint32_t dst, uint32_t src, uint32_t scalar,
                            uint32_t constant) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    const uint32_t q = ctx->ring_->q;
    if (allowed(ctx, scalar < q && constant < q) && reads(ctx, src) && writes(ctx, dst)) {
        poly_scale(ctx, dst, src, scalar, constant);
    }
    return leave(ctx);
}

/* The greatest coefficient has the greatest result. */
static int stays_below(uint32_t q, const poly_rounding *how) {
    uint32_t low = low_product(q - 1, how->factor) + how->bias;
    uint32_t high = high_product(q - 1, how->factor) + (low < how->bias);
    for (uint32_t i = 0; i != how->shift; i++, high >>= 1) {
        low = low >> 1 | high << 31;
    }
    return high == 0 && low < q;
}

lpqc_status lpqc_poly_round(lpqc_context *ctx, uint32_t dst, uint32_t src, uint32_t multiplier,
                            uint32_t bias, uint32_t shift) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    const poly_rounding how = {.factor = multiplier, .bias = bias, .shift = shift};
    if (allowed(ctx, shift < 64 && stays_below(ctx->ring_->q, &how)) && reads(ctx, src) &&
        writes(ctx, dst)) {
        poly_round(ctx, dst, src, &how);
    }
    return leave(ctx);
}

/* In a frame of its own, which is wiped. */
static NOINLINE void judge_norm(lpqc_context *ctx, int *reaches, poly src, uint32_t bound) {
    poly_check_norm(ctx, src, bound, FLAG(0));
    const uint32_t flags = lpqc_call_sync(ctx);
    *reaches = (int)flag_raised(flags, FLAG(0)) | call_failed(ctx);
}

lpqc_status lpqc_poly_norm_reaches(lpqc_context *ctx, int *reaches, uint32_t src, uint32_t bound) {
    if (reaches != NULL) {
        *reaches = 1;
    }
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    if (allowed(ctx, reaches != NULL && bound >= 1 && bound - 1 <= ctx->ring_->q / 2) &&
        reads(ctx, src)) {
        judge_norm(ctx, reaches, src, bound);
    }
    return leave(ctx);
}

lpqc_status lpqc_ring_digest(lpqc_context *ctx, const lpqc_hash *hash, uint8_t *out, size_t out_len,
                             const uint8_t *in, size_t in_len) {
    if (!enter(ctx)) {
        return refusal(ctx);
    }
    if (allowed(ctx, hash != NULL && is_buffer(out, out_len) && is_buffer(in, in_len)) &&
        require(ctx, hash->info.digest_len == 0 || hash->info.digest_len == out_len,
                LPQC_ERR_LENGTH)) {
        sponge_absorb(ctx, hash->how | SPONGE_WHOLE, in, in_len, 0);
        sponge_squeeze(ctx, out, out_len);
        deliver(ctx, out, out_len);
    }
    return leave(ctx);
}

/* The protocols of Zhang, Zhang, Ding, Snook and Dagdelen, as in Bindel et al., Figures 11 and 12.
 *
 * A long-term key is p = a s + 2 e. A party commits to x = a r + 2 f, and hashes the transcript
 * with it to a small d. Anybody can then compute p d + x, but only that party knows its secret s d
 * + r.
 *
 * The two-pass messages are x and x || w, where w is the hints. One-pass has only the second. */
#include <string.h>

#include "api/blank.h"
#include "api/call.h"
#include "base/secret.h"
#include "base/words.h"
#include "generated/gaussians/gaussians.h"
#include "generated/moduli/moduli.h"
#include "generated/rejection_constants.h"
#include "generated/security.h"
#include "math/reconcile.h"
#include "math/rq.h"
#include "protocols/ake/ake.h"

#define SEED_LEN ((size_t)32)

/* An attempt fails with a chance below 0.64, and so do all with one below 2^-160. */
#define MOST_ATTEMPTS 255U
/* The stream of a key, or of g, in place of an attempt's number. */
#define OTHER_NOISE MOST_ATTEMPTS

#define BAD_SECRET_KEY FLAG(0)
#define BAD_PUBLIC_KEY FLAG(1)
#define BAD_MESSAGE FLAG(2)

/* Slots. Those from SPARE on may be the ring's temporaries, which keep nothing for long. */
enum { SECRET, OTHER, SPARE, SPARE_SLOTS_END = SPARE + 2 };
/* Elements. */
enum { K, TERM, ELEMENTS };

typedef struct {
    const lpqc_modulus *modulus;
    const lpqc_gaussian *key, *wide, *hash; /* sigma_1, sigma_2 and sigma_3 */
    const lpqc_rejection *rejection;
    unsigned security_bits;
} parameters;

/* The ring's memory follows it. */
typedef struct {
    uint64_t coin;
    uint8_t seed[SEED_LEN];
    uint8_t digest[AKE_DIGEST_LEN]; /* the transcript, with this party's x */
    int16_t shift[];                /* s d or e d */
} scratch;

/* All that one call works with. */
typedef struct {
    lpqc_context *ctx;
    const lpqc_ake_protocol *protocol;
    const parameters *params;
    scratch *scratch;
    lpqc_rq rq;
    size_t n;
} work;

static const parameters *params_of(const lpqc_ake *ake) {
    return ake->protocol->params;
}

static poly first_of_ring(const lpqc_modulus *modulus) {
    const uint32_t shared = modulus->temporaries;
    return shared < SPARE_SLOTS_END - SPARE ? SPARE_SLOTS_END - shared : SPARE;
}

static uint32_t slots(const lpqc_modulus *modulus) {
    return first_of_ring(modulus) + rq_slots(modulus, ELEMENTS);
}

static size_t own_scratch_len(const lpqc_modulus *modulus) {
    return sizeof(scratch) + sizeof(int16_t) * modulus->ring->n;
}

static size_t scratch_len(const lpqc_modulus *modulus) {
    return own_scratch_len(modulus) + rq_memory_len(modulus, ELEMENTS);
}

static size_t workspace_len(const lpqc_ake *ake) {
    const lpqc_modulus *modulus = params_of(ake)->modulus;
    return lpqc_call_workspace_len(modulus->chain, slots(modulus), scratch_len(modulus));
}

/* Begins a call, and draws its seed. If that fails, so does the call, which must still be ended. */
static lpqc_status begin(work *w, lpqc_context *ctx, const lpqc_ake *ake) {
    const lpqc_modulus *modulus = params_of(ake)->modulus;
    AKE_TRY(lpqc_call_begin(ctx, modulus->chain, slots(modulus), scratch_len(modulus)));
    uint32_t *const memory = (uint32_t *)(ctx->scratch_ + own_scratch_len(modulus));
    *w = (work){ctx,
                ake->protocol,
                params_of(ake),
                (scratch *)ctx->scratch_,
                lpqc_rq_open(ctx, modulus, first_of_ring(modulus), memory),
                modulus->ring->n};
    lpqc_gaussian_require(ctx);
    lpqc_call_random(ctx, w->scratch->seed, SEED_LEN);
    return LPQC_OK;
}

/* Whether a key or a message is well formed is public. */
static void check(const work *w, uint32_t flags) {
    call_refuse_if(w->ctx, flags, BAD_SECRET_KEY, LPQC_ERR_SECRET_KEY);
    call_refuse_if(w->ctx, flags, BAD_PUBLIC_KEY, LPQC_ERR_PUBLIC_KEY);
    call_refuse_if(w->ctx, flags, BAD_MESSAGE, LPQC_ERR_MESSAGE);
}

static poly_format signed_format(const work *w, uint32_t bits) {
    return (poly_format){FORMAT_PACKED(bits) | FORMAT_FLIP,
                         .offset = w->params->modulus->ring->q - (1U << (bits - 1))};
}

/* Of s d + r, as lpqc_rejection_sum reads it. */
static poly_format blinded_format(const work *w) {
    poly_format format = signed_format(w, 24);
    format.layout &= ~FORMAT_FLIP;
    return format;
}

static void start_noise(const work *w, uint32_t stream) {
    sponge_absorb(w->ctx, SHAKE128 | SPONGE_WHOLE | SPONGE_TAIL(1), w->scratch->seed, SEED_LEN,
                  stream);
}

/* The paper's H, which gives d. */
static void hash_to_small(const work *w, poly d, const uint8_t *transcript) {
    sponge_absorb(w->ctx, SHAKE128 | SPONGE_WHOLE, transcript, AKE_DIGEST_LEN, 0);
    lpqc_gaussian_poly(w->ctx, d, w->params->hash);
}

/* s or e. */
static void load_secret(const work *w, poly dst, const uint8_t *in) {
    const poly_format format = signed_format(w, 8);
    lpqc_refuse_blank_parts(w->ctx, in, w->n);
    poly_decode(w->ctx, dst, &format, in);
    poly_check_norm(w->ctx, dst, w->params->key->largest + 1, BAD_SECRET_KEY);
}

/* Writes a SECRET + 2 OTHER, having sampled both. The stream can go on. */
static void make_sample(const work *w, uint8_t *out, const lpqc_gaussian *noise, uint32_t stream) {
    const char *const name = w->protocol->name;
    sponge_absorb(w->ctx, SHAKE128 | SPONGE_WHOLE, (const uint8_t *)name, strlen(name), 0);
    rq_uniform(&w->rq, K);
    start_noise(w, stream);
    lpqc_gaussian_poly(w->ctx, SECRET, noise);
    lpqc_gaussian_poly(w->ctx, OTHER, noise);
    rq_multiply(&w->rq, K, SECRET);
    rq_add_small(&w->rq, K, OTHER, 2);
    rq_encode(&w->rq, out, K);
}

/* Adds `secret` times the factor d to `noise`, and leaves that in `memory` too. Returns its share
 * of the rejection test's sum. The product is far below the slots' modulus, and so is exact. */
static int64_t blind(const work *w, poly noise, const uint8_t *secret, factor d, uint8_t *memory) {
    lpqc_context *const ctx = w->ctx;
    const poly shift = d + 1;
    const poly_format narrow = signed_format(w, 16), wide = blinded_format(w);
    load_secret(w, shift, secret);
    poly_ntt(ctx, shift, shift);
    poly_mac(ctx, shift, shift, d, POLY_SET);
    poly_intt(ctx, shift, shift);
    poly_add(ctx, noise, noise, shift, POLY_ADD);
    poly_encode(ctx, (uint8_t *)w->scratch->shift, &narrow, shift);
    poly_encode(ctx, memory, &wide, noise);
    check(w, lpqc_call_sync(ctx));
    return lpqc_rejection_sum(memory, w->scratch->shift, w->n);
}

/* Steps 2 to 4: writes x into a message. Leaves s d + r in SECRET and in the session's memory, and
 * secrets for lpqc_wipe_stack. */
static NOINLINE void commit(const work *w, const lpqc_ake_session *session, uint8_t *message) {
    lpqc_context *const ctx = w->ctx;
    const uint8_t *const s = session->config_.secret_key, *const e = s + w->n;
    const size_t len = AKE_HEADER_LEN + rq_encoded_len(w->params->modulus);

    for (uint32_t attempt = 0; attempt < MOST_ATTEMPTS && !call_failed(ctx); attempt++) {
        make_sample(w, message + AKE_HEADER_LEN, w->params->wide, attempt);
        sponge_squeeze(ctx, (uint8_t *)&w->scratch->coin, sizeof w->scratch->coin);
        ake_hash(ctx, AKE_MESSAGE, session->transcript_, AKE_DIGEST_LEN, message, len);
        sponge_squeeze(ctx, w->scratch->digest, AKE_DIGEST_LEN);
        hash_to_small(w, SPARE, w->scratch->digest);
        poly_ntt(ctx, SPARE, SPARE);
        poly_prepare(ctx, SPARE, SPARE);
        int64_t sum = blind(w, OTHER, e, SPARE, session->config_.memory);
        sum += blind(w, SECRET, s, SPARE, session->config_.memory);
        if (declassified(lpqc_rejection_keeps(w->params->rejection, sum, w->scratch->coin))) {
            DECLASSIFY(w->scratch->digest, AKE_DIGEST_LEN);
            return;
        }
    }
    call_fail(ctx, LPQC_ERR_RANDOM);
}

/* K = (p SECRET + 2 g) d + x SECRET, for the peer's p, x and d; the transcript ends with that x. If
 * the peer sends no message, K = p SECRET + 2 g. */
static void combine(const work *w, const lpqc_ake_session *session, const uint8_t *message,
                    const lpqc_gaussian *g) {
    const lpqc_rq *const rq = &w->rq;
    if (call_failed(w->ctx)) {
        return;
    }
    rq_decode(rq, K, session->config_.peer_public_key, BAD_PUBLIC_KEY);
    rq_multiply(rq, K, SECRET);
    start_noise(w, OTHER_NOISE);
    lpqc_rq_add_gaussian(rq, K, g, 2);
    if (message != NULL) {
        hash_to_small(w, OTHER, session->transcript_);
        rq_multiply(rq, K, OTHER);
        rq_decode(rq, TERM, message + AKE_HEADER_LEN, BAD_MESSAGE);
        rq_multiply(rq, TERM, SECRET);
        rq_add_scaled(rq, K, TERM, 1);
    }
}

/* Mod_2 of K, into `bits`. With `made`, it first writes Cha there, which is then `hints`. It
 * leaves secrets for lpqc_wipe_stack. */
static NOINLINE void reconcile(const work *w, uint8_t *bits, uint8_t *made, const uint8_t *hints) {
    const lpqc_modulus *const modulus = w->params->modulus;
    if (modulus->width != 0) {
        if (made != NULL) {
            lpqc_poly_ding_hint(w->ctx, made, rq_slot(&w->rq, K), OTHER, NULL);
        }
        lpqc_poly_ding_extract(w->ctx, bits, rq_slot(&w->rq, K), OTHER, hints);
        return;
    }
    const uint32_t *const digits = rq_digits(&w->rq, NULL, K);
    /* The shifts are done with, and have room for n / 4 values. */
    uint64_t *const values = (uint64_t *)(w->ctx->scratch_ + sizeof(scratch));
    const size_t count = w->n / 4;
    for (size_t at = 0; at < w->n; at += count) {
        for (size_t i = 0; i < count; i++) {
            values[i] = rq_value(modulus, digits, at + i);
        }
        if (made != NULL) {
            lpqc_ding_hint(made + at / 8, values, count, modulus->q, NULL);
        }
        lpqc_ding_extract(bits + at / 8, values, count, modulus->q, hints + at / 8);
    }
}

/* Ends the call. If this party has committed, its x joins the transcript. */
static lpqc_status end(const work *w, lpqc_ake_session *session, int committed) {
    check(w, lpqc_call_settle(w->ctx));
    if (committed) {
        memcpy(session->transcript_, w->scratch->digest, AKE_DIGEST_LEN);
    }
    return lpqc_call_end(w->ctx);
}

static size_t hints_at(const lpqc_ake_session *session) {
    return AKE_HEADER_LEN + session->info_.public_key_len;
}

/* Reconciles K with the last message, which is `out` if this party sends it, and derives the key.
 */
static lpqc_status conclude(const work *w, lpqc_ake_session *session, uint8_t *out,
                            const uint8_t *in) {
    uint8_t *const bits = session->config_.memory;
    const uint8_t *const hints = (out != NULL ? out : in) + hints_at(session);
    if (!call_failed(w->ctx)) {
        reconcile(w, bits, out != NULL ? out + hints_at(session) : NULL, hints);
        lpqc_wipe_stack();
    }
    AKE_TRY(end(w, session, out != NULL));
    AKE_TRY(lpqc_ake_record(w->ctx, session, hints, w->n / 8));
    return lpqc_ake_derive(w->ctx, session, bits, w->n / 8);
}

static lpqc_status initiate(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                            const uint8_t *in) {
    work w;
    (void)in;
    AKE_TRY(begin(&w, ctx, &session->config_.ake));
    commit(&w, session, out);
    lpqc_wipe_stack();
    return end(&w, session, 1);
}

/* The two-pass responder, or with no message to answer, the one-pass initiator. */
static lpqc_status send_hints(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                              const uint8_t *in) {
    work w;
    in = session->config_.role == LPQC_AKE_RESPONDER ? in : NULL;
    if (in != NULL) {
        AKE_TRY(lpqc_ake_record(ctx, session, in, hints_at(session)));
    }
    AKE_TRY(begin(&w, ctx, &session->config_.ake));
    commit(&w, session, out);
    lpqc_wipe_stack();
    combine(&w, session, in, w.params->wide);
    return conclude(&w, session, out, NULL);
}

/* The two-pass initiator, or the one-pass responder, who has only its long-term secret.
 * NOLINTNEXTLINE(readability-non-const-parameter): an ake_stage */
static lpqc_status take_hints(lpqc_context *ctx, lpqc_ake_session *session, uint8_t *out,
                              const uint8_t *in) {
    work w;
    (void)out;
    AKE_TRY(lpqc_ake_record(ctx, session, in, hints_at(session)));
    AKE_TRY(begin(&w, ctx, &session->config_.ake));
    if (session->config_.role == LPQC_AKE_INITIATOR) {
        const poly_format format = blinded_format(&w);
        poly_decode(ctx, SECRET, &format, session->config_.memory);
        combine(&w, session, in, w.params->wide);
    } else {
        load_secret(&w, SECRET, session->config_.secret_key);
        combine(&w, session, in, w.params->key);
    }
    return conclude(&w, session, NULL, in);
}

/* The secret key is s || e, a signed byte for each coefficient. */
static lpqc_status keygen(lpqc_context *ctx, const lpqc_ake *ake, uint8_t *pk, size_t pk_len,
                          uint8_t *sk, size_t sk_len) {
    work w;
    AKE_TRY(begin(&w, ctx, ake));
    if (!call_failed(ctx)) {
        const poly_format format = signed_format(&w, 8);
        make_sample(&w, pk, w.params->key, OTHER_NOISE);
        poly_encode(ctx, sk, &format, SECRET);
        poly_encode(ctx, sk + w.n, &format, OTHER);
    }
    return lpqc_call_deliver(ctx, pk, pk_len, sk, sk_len);
}

static void describe(const lpqc_ake *ake, lpqc_ake_info *info) {
    const parameters *params = params_of(ake);
    const size_t n = params->modulus->ring->n, len = rq_encoded_len(params->modulus);
    const size_t last = ake->protocol->number == AKE_ZZDSD_TWO_PASS;
    info->security_bits = params->security_bits;
    info->public_key_len = len;
    info->secret_key_len = 2 * n;
    info->memory_len = 3 * n;
    info->message_len[0] = AKE_HEADER_LEN + len;
    info->message_len[last] = AKE_HEADER_LEN + len + n / 8;
}

#define ZZDSD(passes, bits, sigma_1, sigma_2, sigma_3)                                             \
    .name = #passes "-ZZDSD-" #bits,                                                               \
    .params = &(const parameters){&lpqc_modulus_zzdsd_##bits, &lpqc_gaussian_##sigma_1,            \
                                  &lpqc_gaussian_##sigma_2,   &lpqc_gaussian_##sigma_3,            \
                                  &lpqc_rejection_##sigma_2,  SECURITY_ZZDSD_##bits},              \
    .describe = describe, .workspace_len = workspace_len, .keygen = keygen
#define ONE_PASS .number = AKE_ZZDSD_ONE_PASS, .stages = {send_hints, take_hints}
#define TWO_PASS .number = AKE_ZZDSD_TWO_PASS, .stages = {initiate, send_hints, take_hints}

const lpqc_ake_protocol lpqc_zzdsd_81 = {ZZDSD(1, 81, 3_2, 31457, 3_192), ONE_PASS};
const lpqc_ake_protocol lpqc_zzdsd_160 = {ZZDSD(1, 160, 3_2, 62914, 3_192), ONE_PASS};
const lpqc_ake_protocol lpqc_zzdsd_100 = {ZZDSD(2, 100, 3_192, 62914, 3_397), TWO_PASS};
const lpqc_ake_protocol lpqc_zzdsd_210 = {ZZDSD(2, 210, 3_397, 425396, 3_397), TWO_PASS};

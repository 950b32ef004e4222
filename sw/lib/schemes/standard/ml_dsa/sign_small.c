/* Algorithm 7 (ML-DSA.Sign_internal) in the least memory: for the small build and NIST's names.
 *
 * It has one slot, and keeps w alone, as bytes. It decodes a part of the key, or samples one of y,
 * for each use. A step on two polynomials has one in the slot, and takes the other from bytes, a
 * piece at a time. The challenge is public, so its transform waits in the caller's signature. */
#include <string.h>

#include "ring/view.h"
#include "schemes/standard/ml_dsa/sign.h"

/* The slot. While a view is open, its pieces are slots 0 to PIECES - 1, and two more follow. */
#define WHOLE 0U
#define PIECES (N / WIDE_PIECE_LEN)
enum { FIRST = PIECES, SECOND };
#define STORED_PIECE_LEN (STORED_LEN / PIECES)

/* It also covers a key generation from a seed. */
#define SIGNING_STACK_DEPTH 768U

static const poly_format stored = {.layout = FORMAT_PACKED(STORED_BITS)};

typedef struct {
    const ml_dsa_params *params;
    const uint8_t *sk;
    uint8_t *w;     /* it becomes w - c s2, and then the hints */
    uint8_t *c_hat; /* as bytes */
    ring_view view;
} signer;

static void open_pieces(lpqc_context *ctx, signer *state) {
    (void)lpqc_view_open(ctx, &state->view, WIDE_PIECE_LEN, Q);
}

/* w = or += column j of A times the factor in the slot, in the transform domain. */
static void add_column(lpqc_context *ctx, signer *state, uint32_t j) {
    uint8_t *w = state->w;
    open_pieces(ctx, state);
    for (uint32_t i = 0; i < state->params->k; i++) {
        start_matrix_entry(ctx, state->sk, i, j);
        for (poly piece = 0; piece < PIECES; piece++, w += STORED_PIECE_LEN) {
            /* Software takes no byte beyond the last that it keeps, so the stream goes on. */
            (void)poly_sample(ctx, &(poly_sampling){FIRST, 1, &lpqc_ml_dsa_uniform, 0}, SIZE_MAX);
            if (j != 0) {
                poly_decode(ctx, SECOND, &stored, w);
            }
            poly_mac(ctx, SECOND, FIRST, piece, j == 0 ? POLY_SET : POLY_ADD);
            poly_encode(ctx, w, &stored, SECOND);
        }
    }
    lpqc_view_close(ctx, &state->view);
}

/* Lines 11 to 17: w = A y, and the challenge. */
static void commit(lpqc_context *ctx, signer *state, uint8_t *signature, const uint8_t *mu) {
    const ml_dsa_params *params = state->params;
    for (uint32_t j = 0; j < params->l; j++) {
        start_mask(ctx, params, j);
        poly_decode(ctx, WHOLE, &params->z, SPONGE);
        poly_ntt(ctx, WHOLE, WHOLE);
        poly_prepare(ctx, WHOLE, WHOLE);
        add_column(ctx, state, j);
    }
    sponge_absorb(ctx, SHAKE256 | SPONGE_START, mu, HASH_LEN, 0);
    for (uint32_t i = 0; i < params->k; i++) {
        poly_decode(ctx, WHOLE, &stored, state->w + i * STORED_LEN);
        poly_intt(ctx, WHOLE, WHOLE);
        poly_encode(ctx, state->w + i * STORED_LEN, &stored, WHOLE);
        poly_encode(ctx, SPONGE, &params->w1, WHOLE);
    }
    make_challenge(ctx, params, signature);
    lpqc_ml_dsa_load_challenge(ctx, WHOLE);
    poly_encode(ctx, state->c_hat, &stored, WHOLE);
}

/* The slot = c times the part of the key at this place. It leaves the view open. */
static void open_product(lpqc_context *ctx, signer *state, const poly_format *format, size_t at) {
    poly_decode(ctx, WHOLE, format, state->sk + at);
    poly_ntt(ctx, WHOLE, WHOLE);
    open_pieces(ctx, state);
    for (poly piece = 0; piece < PIECES; piece++) {
        poly_decode(ctx, FIRST, &stored, state->c_hat + piece * STORED_PIECE_LEN);
        poly_prepare(ctx, FIRST, FIRST);
        poly_mac(ctx, piece, piece, FIRST, POLY_SET);
    }
    lpqc_view_close(ctx, &state->view);
    poly_intt(ctx, WHOLE, WHOLE);
    open_pieces(ctx, state);
}

/* Lines 19, 21 and half of 23. */
static int low_bits_pass(lpqc_context *ctx, signer *state) {
    const ml_dsa_params *params = state->params;
    uint8_t *w = state->w;
    for (uint32_t i = 0; i < params->k; i++) {
        open_product(ctx, state, &params->s, secret_at(params, params->l + i));
        for (poly piece = 0; piece < PIECES; piece++, w += STORED_PIECE_LEN) {
            poly_decode(ctx, FIRST, &stored, w);
            poly_add(ctx, FIRST, FIRST, piece, POLY_SUBTRACT);
            poly_encode(ctx, w, &stored, FIRST);
            check_low_bits(ctx, params, FIRST, SECOND);
        }
        lpqc_view_close(ctx, &state->view);
    }
    return none_rejected(ctx);
}

/* Lines 18 and 20: the slot = polynomial j of z. */
static void make_response(lpqc_context *ctx, signer *state, uint32_t j) {
    const ml_dsa_params *params = state->params;
    open_product(ctx, state, &params->s, secret_at(params, j));
    start_mask(ctx, params, j);
    for (poly piece = 0; piece < PIECES; piece++) {
        poly_decode(ctx, FIRST, &params->z, SPONGE);
        poly_add(ctx, piece, piece, FIRST, POLY_ADD);
    }
    lpqc_view_close(ctx, &state->view);
}

/* The other half of line 23. */
static int response_passes(lpqc_context *ctx, signer *state) {
    for (uint32_t j = 0; j < state->params->l; j++) {
        make_response(ctx, state, j);
        check_response(ctx, state->params, WHOLE);
    }
    return none_rejected(ctx);
}

/* Lines 25 to 28. A piece's hints are one word, and take the place of what has been read of w. */
static int hints_pass(lpqc_context *ctx, signer *state, uint8_t *out) {
    const ml_dsa_params *params = state->params;
    const uint8_t *r = state->w;
    uint32_t *const hints = (uint32_t *)state->w;
    for (uint32_t i = 0; i < params->k; i++) {
        open_product(ctx, state, &lpqc_ml_dsa_t0,
                     secret_at(params, params->l + params->k) + i * T0_LEN);
        for (poly piece = 0; piece < PIECES; piece++, r += STORED_PIECE_LEN) {
            poly_decode(ctx, FIRST, &stored, r);
            lpqc_ml_dsa_make_hints(ctx, params, hints + i * PIECES + piece, FIRST, piece);
        }
        lpqc_view_close(ctx, &state->view);
    }
    return lpqc_ml_dsa_hints_pass(ctx, params, out, hints);
}

void lpqc_ml_dsa_sign_small(lpqc_context *ctx, const lpqc_sig *sig, uint8_t *signature,
                            const uint8_t *sk, const uint8_t *mu, const uint8_t *randomness) {
    const ml_dsa_params *params = sig->params;
    const size_t z_len = format_len(&params->z);
    uint8_t *const z = signature + params->challenge_len;
    signer state = {.params = params, .sk = sk, .c_hat = z};
    state.w = lpqc_call_trade(ctx, ONE_SLOT_AND_PIECES, params->k * STORED_LEN);
    if (state.w == NULL) {
        return;
    }
    if (KNOWS_STACK_DEPTHS) {
        ctx->stack_depth_ = SIGNING_STACK_DEPTH;
    }

    for (uint32_t i = 0; i < params->l + params->k; i++) {
        poly_decode(ctx, WHOLE, &params->s, sk + secret_at(params, i));
    }
    start_signing(ctx, sk, mu, randomness);
    do {
        if (!start_attempt(ctx)) {
            return;
        }
        commit(ctx, &state, signature, mu);
    } while (!low_bits_pass(ctx, &state) || !response_passes(ctx, &state) ||
             !hints_pass(ctx, &state, z + params->l * z_len));

    /* z is made again, since one that was rejected must never reach the caller's buffer. */
    state.c_hat = memcpy(state.w, state.c_hat, STORED_LEN);
    for (uint32_t j = 0; j < params->l; j++) {
        make_response(ctx, &state, j);
        poly_encode(ctx, z + j * z_len, &params->z, WHOLE);
    }
}

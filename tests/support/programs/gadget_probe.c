/* Runs masking gadgets for tests/support/gadget_probe.py.
 *
 * A request is the struct below and two operands, x and y. The reply is x and y as the gadget left
 * them, the slot that it unmasked to, and its result. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/call.h"
#include "generated/gaussians/gaussians.h"
#include "generated/rings/rings.h"
#include "math/masking/rounding.h"
#include "math/masking/sampling.h"

#define OPENED (GADGET_POLYS + MOST_SHARES)

extern const lpqc_ring lpqc_ring_small;
static const lpqc_ring *const rings[] = {&lpqc_ring_small, &lpqc_ring_ml_dsa, &lpqc_ring_crt_512,
                                         &lpqc_ring_ml_kem};
static const lpqc_gaussian *const tables[] = {&lpqc_gaussian_qtesla_i, &lpqc_gaussian_qtesla_iii};

static struct {
    char gadget[16];
    uint32_t ring, shares, power, a, b, c, x_len, y_len;
    uint8_t seeds[MOST_SHARES][MASK_SEED_LEN];
} request;

static uint32_t x[1 << 13], y[1 << 13], opened[512];

static int is(const char *gadget) {
    return strcmp(request.gadget, gadget) == 0;
}

/* Where a gadget has a third operand, it follows the second. Those that refresh a polynomial give
 * the nonces that they took. */
static uint32_t run(masker *m, uint32_t a, uint32_t b, uint32_t c) {
    const mask_source source = MASK_PACKED(x);
    if (is("and") || is("or")) {
        (is("and") ? lpqc_mask_and : lpqc_mask_or)(m, y + mask_pitch(m), x, y);
    } else if (is("refresh")) {
        for (uint32_t i = 0; i <= a; i++) {
            lpqc_mask_refresh(m, x + i * mask_pitch(m));
        }
    } else if (is("open")) {
        lpqc_mask_open(m, x);
    } else if (is("add")) {
        lpqc_mask_add(m, x, y + a * mask_pitch(m), x, y, a);
    } else if (is("at_least")) {
        lpqc_mask_at_least(m, y, x, a, b);
    } else if (is("reduce")) {
        lpqc_mask_reduce(m, x, a, b, c);
    } else if (is("absolute")) {
        lpqc_mask_absolute(m, x, a);
    } else if (is("total")) {
        lpqc_mask_total(m, x, a);
    } else if (is("any")) {
        return lpqc_mask_any(m, x);
    } else if (is("refresh_poly")) {
        lpqc_mask_refresh_poly(m, (uint8_t *)x, source);
        return m->masks;
    } else if (is("open_poly")) {
        lpqc_mask_open_poly(m, OPENED, source);
        if (a != 0) {
            poly_scale(m->ctx, OPENED, 1, 1, 0); /* the slot that masks are drawn into */
        }
        return m->masks;
    } else if (is("to_boolean")) {
        lpqc_mask_to_boolean(m, y, source, a, b);
    } else if (is("to_arithmetic")) {
        lpqc_mask_to_arithmetic(m, (uint8_t *)x, y, a, b);
    } else if (is("from_number")) {
        lpqc_mask_number_to_arithmetic(m, (uint8_t *)x, y, a, b);
    } else if (is("compress")) {
        lpqc_mask_compress(m, y, source, a);
    } else if (is("spread")) {
        lpqc_mask_spread(m, x);
    } else if (is("check_norm")) {
        lpqc_mask_check_norm(m, y, source, a, b);
    } else if (is("check_rounding")) {
        lpqc_mask_check_rounding(m, y, source, a);
    } else if (is("round")) {
        lpqc_mask_round(m, OPENED, source);
    } else if (is("high_bits")) {
        lpqc_mask_high_bits(m, OPENED, source, a, b);
    } else if (is("uniform")) {
        lpqc_mask_uniform(m, (uint8_t *)x, a);
    } else if (is("gaussian")) {
        lpqc_mask_gaussian(m, x, tables[a]);
    } else if (is("search")) {
        lpqc_mask_search(m, y, x, tables[a]);
    } else if (is("is_small")) {
        return lpqc_mask_is_small(m, x, a, b, c);
    } else {
        call_fail(m->ctx, LPQC_ERR_ARGUMENT);
    }
    return 0;
}

static lpqc_status answer(lpqc_context *ctx) {
    static const poly_format whole = {.layout = FORMAT_PACKED(32)};
    const size_t words = POOL_WORDS + 1500 * (size_t)request.shares;
    masker m = {.ctx = ctx, .shares = request.shares, .power = request.power};
    const lpqc_ring *const ring = rings[request.ring];
    const lpqc_status status = lpqc_call_begin(ctx, ring, OPENED + 1, words * sizeof(word));
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_mask_start(&m, (word *)ctx->scratch_, words, POOL_WORDS);
    memcpy(m.seeds, request.seeds, request.shares * sizeof(mask_seed));
    lpqc_mask_scrub(&m, OPENED);
    const uint32_t result = run(&m, request.a, request.b, request.c);
    poly_encode(ctx, (uint8_t *)opened, &whole, OPENED);
    if (m.top != m.pool_end || m.words != ring->n / 32) {
        call_fail(ctx, LPQC_ERR_STATE);
    }
    (void)lpqc_call_settle(ctx);
    if (fwrite(x, 1, request.x_len, stdout) != request.x_len ||
        fwrite(y, 1, request.y_len, stdout) != request.y_len ||
        fwrite(opened, sizeof opened[0], ring->n, stdout) != ring->n ||
        fwrite(&result, sizeof result, 1, stdout) != 1 || fflush(stdout) != 0) {
        call_fail(ctx, LPQC_ERR_LENGTH);
    }
    return lpqc_call_end(ctx);
}

int main(void) {
    static uint8_t workspace[1 << 17];
    lpqc_context ctx;
    lpqc_status status =
        lpqc_init(&ctx, &(lpqc_config){.workspace = workspace, .workspace_len = sizeof workspace});
    while (status == LPQC_OK && fread(&request, sizeof request, 1, stdin) == 1) {
        const int complete = request.x_len <= sizeof x && request.y_len <= sizeof y &&
                             fread(x, 1, request.x_len, stdin) == request.x_len &&
                             fread(y, 1, request.y_len, stdin) == request.y_len;
        status = complete ? answer(&ctx) : LPQC_ERR_LENGTH;
    }
    return (int)status;
}

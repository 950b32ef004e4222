/* The kernels of math/rq.h, with a scheme's noise and reconciliation. For `coins` the number is how
 * many bytes to draw. */
#include "kernels/kernel.h"
#include "math/reconcile.h"
#include "schemes/research/exchange/exchange.h"

/* clang-format off */
enum { PRODUCT, ADD, DOUBLE, NOISE, WIDE_NOISE, UNIFORM, COINS,
       HINT, RECOVER, PEIKERT_HINT, PEIKERT_RECOVER, DING_HINT, DING_RECOVER };
static const char *const names[] = {
    "product", "add", "double", "noise", "wide-noise", "uniform-element", "coins",
    "hint", "recover", "peikert-hint", "peikert-recover", "ding-hint", "ding-recover", NULL};
/* clang-format on */

#define SMALL 0U /* a slot */
enum { X, Y, ELEMENTS };
#define PIECE ((size_t)64)

typedef struct {
    lpqc_rq rq;
    size_t n;
    uint8_t *coins;   /* n / 4 bytes */
    uint8_t *result;  /* 8 n bytes */
    uint32_t *digits; /* for rq_digits */
} work;

/* An exchange's own scratch memory comes first. */
static size_t own_at(void) {
    return subject.exchange != NULL ? (subject.exchange->scratch_len + 7) & ~(size_t)7 : 0;
}

static lpqc_status begin(const kernel_call *k) {
    const lpqc_modulus *const modulus = subject.modulus;
    const size_t n = modulus->ring->n;
    const int has_exchange = subject.exchange != NULL;
    if ((k->step == COINS && k->number > n / 4) ||
        (k->step == NOISE && !has_exchange && subject.noise == NULL) ||
        (k->step == WIDE_NOISE && subject.wide_noise == NULL) ||
        ((k->step == HINT || k->step == RECOVER) && !has_exchange)) {
        return LPQC_ERR_ARGUMENT;
    }
    const size_t memory_len = modulus->width != 0 ? 8 * n : rq_memory_len(modulus, ELEMENTS);
    return lpqc_call_begin(k->ctx, modulus->chain, 1 + rq_slots(modulus, ELEMENTS),
                           own_at() + n / 4 + 8 * n + memory_len);
}

static void uniform(const kernel_call *k, const work *w, element x) {
    kernel_stream(k, x);
    rq_uniform(&w->rq, x);
}

static void noise(const kernel_call *k, const work *w) {
    kernel_stream(k, Y);
    if (subject.exchange != NULL) {
        ((const exchange_parameters *)subject.exchange->params)->noise(&w->rq, SMALL);
    } else {
        lpqc_gaussian_poly(k->ctx, SMALL, subject.noise);
    }
}

static void coins(const kernel_call *k, const work *w, size_t len) {
    kernel_stream(k, Y);
    sponge_squeeze(k->ctx, w->coins, len);
}

static string compute(const kernel_call *k, const work *w) {
    static const poly_format small = {.layout = FORMAT_PACKED(4) | FORMAT_BINOMIAL};
    const lpqc_rq *const rq = &w->rq;
    kernel_stream(k, Y);
    if (k->step == PRODUCT) {
        poly_decode(k->ctx, SMALL, &small, SPONGE);
        STEP(k, PRODUCT, rq_multiply(rq, X, SMALL));
    } else if (k->step == ADD) {
        rq_uniform(rq, Y);
        STEP(k, ADD, rq_add_scaled(rq, X, Y, 1));
    } else if (k->step == DOUBLE) {
        STEP(k, DOUBLE, rq_add_scaled(rq, X, X, 1));
    } else if (k->step == NOISE) {
        STEP(k, NOISE, noise(k, w));
        rq_add_small(rq, X, SMALL, 1);
    } else if (k->step == WIDE_NOISE) {
        STEP(k, WIDE_NOISE, lpqc_rq_add_gaussian(rq, X, subject.wide_noise, 1));
    }
    rq_encode(rq, w->result, X);
    return (string){w->result, rq_encoded_len(rq->modulus)};
}

/* The result is the hints, the key, and the key that X gives with those hints. */
static string reconcile_as_the_exchange(const kernel_call *k, const work *w) {
    const lpqc_kem_info *const info = &subject.exchange->info;
    const exchange_reconciliation *const how =
        ((const exchange_parameters *)subject.exchange->params)->reconciliation;
    const size_t hints_len = info->ciphertext_len - rq_encoded_len(w->rq.modulus);
    uint8_t *const hints = w->result, *const key = hints + hints_len;
    const poly v = rq_slot(&w->rq, X);
    STEP(k, HINT, how->hint(&w->rq, hints, key, v, w->coins));
    uniform(k, w, X);
    STEP(k, RECOVER, how->recover(&w->rq, key + info->shared_secret_len, v, hints));
    return (string){hints, hints_len + 2 * info->shared_secret_len};
}

/* One function of math/reconcile.h on all of X, as the protocols with a wide q call it. */
static void on_values(const work *w, uint32_t step) {
    const uint32_t *const digits = rq_digits(&w->rq, w->digits, X);
    const uint64_t q = w->rq.modulus->q;
    for (size_t at = 0; at < w->n; at += PIECE) {
        uint8_t *const hints = w->result + at / 8, *const key = hints + w->n / 8;
        uint64_t values[PIECE];
        for (size_t i = 0; i < PIECE; i++) {
            values[i] = rq_value(w->rq.modulus, digits, at + i);
        }
        if (step == PEIKERT_HINT) {
            lpqc_peikert_hint(hints, key, values, PIECE, q, w->coins + at / 4);
        } else if (step == PEIKERT_RECOVER) {
            lpqc_peikert_recover(key + w->n / 8, values, PIECE, q, hints);
        } else if (step == DING_HINT) {
            lpqc_ding_hint(hints, values, PIECE, q, NULL);
        } else {
            lpqc_ding_extract(key, values, PIECE, q, hints);
        }
    }
}

static string reconcile_values(const kernel_call *k, const work *w) {
    const uint32_t hint = k->step < DING_HINT ? PEIKERT_HINT : DING_HINT;
    STEP(k, hint, on_values(w, hint));
    STEP(k, hint + 1, on_values(w, hint + 1));
    return (string){w->result, (hint == PEIKERT_HINT ? 3 : 2) * w->n / 8};
}

static string run(const kernel_call *k) {
    work w = {.n = subject.modulus->ring->n, .coins = k->ctx->scratch_ + own_at()};
    w.result = w.coins + w.n / 4;
    w.digits = (uint32_t *)(w.result + 8 * w.n);
    w.rq = lpqc_rq_open(k->ctx, subject.modulus, SMALL + 1, w.digits);
    if (k->step == COINS) {
        STEP(k, COINS, coins(k, &w, k->number));
        return (string){w.coins, k->number};
    }
    STEP(k, UNIFORM, uniform(k, &w, X));
    if (k->step < COINS) {
        return compute(k, &w);
    }
    coins(k, &w, w.n / 4);
    return k->step <= RECOVER ? reconcile_as_the_exchange(k, &w) : reconcile_values(k, &w);
}

const kernel_group modulus_kernels = {names, begin, run};

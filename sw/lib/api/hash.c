/* SHA-3, SHAKE and cSHAKE over the sponge interface. A hash in progress lives in the caller's
 * memory and visits the back end for one call at a time, so hashes can interleave. */
#include "api/hash.h"

#include "api/call.h"

#define SHA3(bits)                                                                                 \
    { {"SHA3-" #bits, (bits) / 8, (bits) / 2}, SPONGE_RATE(200 - (bits) / 4) | SPONGE_SUFFIX(0x06) }

const lpqc_hash lpqc_sha3_224 = SHA3(224), lpqc_sha3_256 = SHA3(256);
const lpqc_hash lpqc_sha3_384 = SHA3(384), lpqc_sha3_512 = SHA3(512);
const lpqc_hash lpqc_shake128 = {{"SHAKE128", 0, 128}, SHAKE128};
const lpqc_hash lpqc_shake256 = {{"SHAKE256", 0, 256}, SHAKE256};

#define CSHAKE_SUFFIX 0x04

const lpqc_hash_info *lpqc_hash_get_info(const lpqc_hash *hash) {
    return hash != NULL ? &hash->info : NULL;
}

INLINE int fits(const lpqc_hash *hash, size_t out_len) {
    return hash->info.digest_len == 0 || hash->info.digest_len == out_len;
}

static void absorb_each(lpqc_context *ctx, const sponge_input *inputs, uint32_t count) {
    for (; count != 0; count--, inputs++) {
        sponge_absorb(ctx, inputs->how, inputs->in, inputs->len, inputs->tail);
    }
}

static NOINLINE lpqc_status digest_in_a_frame(lpqc_context *ctx, const sponge_input *inputs,
                                              uint32_t count, uint8_t *out, size_t out_len) {
    const lpqc_status status = lpqc_call_begin(ctx, NULL, 0, 0);
    if (status != LPQC_OK) {
        return status;
    }
    absorb_each(ctx, inputs, count);
    sponge_squeeze(ctx, out, out_len);
    return lpqc_call_deliver(ctx, out, out_len, NULL, 0);
}

INLINE lpqc_status digest(lpqc_context *ctx, const sponge_input *inputs, uint32_t count,
                          uint8_t *out, size_t out_len) {
    if (RARELY(!HAS_WHOLE_CALLS || ctx == NULL || !call_may_begin(ctx) ||
               ctx->ops_->call.digest == NULL)) {
        return digest_in_a_frame(ctx, inputs, count, out, out_len);
    }
    ctx->busy_ = 1;
    const lpqc_status status = ctx->ops_->call.digest(ctx, inputs, count, out, out_len);
    ctx->busy_ = 0;
    if (RARELY(status != LPQC_OK)) {
        lpqc_wipe(out, out_len);
    }
    return status;
}

STRAIGHT lpqc_status lpqc_hash_digest(lpqc_context *ctx, const lpqc_hash *hash, uint8_t *out,
                                      size_t out_len, const uint8_t *in, size_t in_len) {
    if (hash == NULL || !is_buffer(out, out_len) || !is_buffer(in, in_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    const sponge_input input = {hash->how | SPONGE_WHOLE, in, in_len, 0};
    return USUALLY(fits(hash, out_len)) ? digest(ctx, &input, 1, out, out_len) : LPQC_ERR_LENGTH;
}

void lpqc_hash_reset(const lpqc_context *ctx, lpqc_hash_state *state, const lpqc_hash *hash) {
    *state = (lpqc_hash_state){.sponge_.rate_ = sponge_rate_bytes(hash->how),
                               .hash_ = hash,
                               .ops_ = ctx->ops_,
                               .suffix_ = sponge_suffix(hash->how)};
}

lpqc_status lpqc_hash_start(lpqc_context *ctx, lpqc_hash_state *state, const lpqc_hash *hash) {
    if (ctx == NULL || state == NULL || hash == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    if (!call_may_begin(ctx)) {
        return LPQC_ERR_STATE;
    }
    lpqc_hash_reset(ctx, state, hash);
    return LPQC_OK;
}

/* By subtraction, because the library has no divide instruction. */
INLINE uint32_t advanced(uint32_t position, uint32_t rate, size_t len) {
    while (len >= rate - position) {
        len -= rate - position;
        position = 0;
    }
    return position + (uint32_t)len;
}

static lpqc_status resume(lpqc_context *ctx, const lpqc_hash_state *state) {
    if (ctx == NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    /* Without rings there is one back end, whose table changes in lpqc_backend_add_sponge. */
    if (HAS_RINGS && state->ops_ != ctx->ops_) {
        return LPQC_ERR_STATE;
    }
    const lpqc_status status = lpqc_call_begin(ctx, NULL, 0, 0);
    if (status == LPQC_OK) {
        sponge_load(ctx, &state->sponge_);
    }
    return status;
}

lpqc_status lpqc_hash_suspend(lpqc_context *ctx, lpqc_hash_state *state, size_t len) {
    state->sponge_.position_ = advanced(state->sponge_.position_, state->sponge_.rate_, len);
    sponge_store(ctx, &state->sponge_);
    const lpqc_status status = lpqc_call_close(ctx);
    if (status != LPQC_OK) {
        lpqc_wipe(state, sizeof *state);
    }
    return status;
}

/* Appends left_encode(8 len) of SP 800-185 to the tail of `last`, and to new inputs as the tails
 * fill up. Returns the input that is then the last. */
static NOINLINE sponge_input *append_many_bits(sponge_input *last, size_t len) {
    uint8_t encoded[sizeof len + 2]; /* from its end */
    uint32_t digits = 0;
    encoded[digits++] = (uint8_t)(len << 3);
    for (len >>= 5; len != 0; len >>= 8) {
        encoded[digits++] = (uint8_t)len;
    }
    encoded[digits] = (uint8_t)digits;
    for (uint32_t i = digits + 1; i-- > 0;) {
        if (sponge_tail_bytes(last->how) == sizeof last->tail) {
            *++last = (sponge_input){0};
        }
        last->tail |= (uint32_t)encoded[i] << (8 * sponge_tail_bytes(last->how));
        last->how += SPONGE_TAIL(1);
    }
    return last;
}

/* The longest string whose bits one byte can count. */
#define SHORT_LEN (UINT8_MAX / 8)

/* The same, where the tail has just `used` bytes, at most two. Most lengths take two more. */
INLINE sponge_input *append_bits(sponge_input *last, uint32_t used, size_t len) {
    if (RARELY(len > SHORT_LEN)) {
        return append_many_bits(last, len);
    }
    last->tail |= (1 | (uint32_t)len << 11) << 8 * used;
    last->how += SPONGE_TAIL(2);
    return last;
}

static NOINLINE uint32_t position_after(const sponge_input *input, const sponge_input *last,
                                        uint32_t rate) {
    uint32_t position = 0;
    for (; input <= last; input++) {
        position = advanced(position, rate, input->len + sponge_tail_bytes(input->how));
    }
    return position;
}

/* Each length takes up to three inputs, and the customisation one. */
#define MOST_PREFIX_INPUTS 7U

/* The inputs that start cSHAKE: bytepad(encode_string(name) || encode_string(custom), rate).
 * Returns how many they are. */
INLINE uint32_t describe_prefix(sponge_input *inputs, const lpqc_hash *hash, const uint8_t *name,
                                size_t name_len, const uint8_t *custom, size_t custom_len) {
    const uint32_t rate = sponge_rate_bytes(hash->how);
    sponge_input *last = inputs;
    *last =
        (sponge_input){SPONGE_START | SPONGE_RATE(rate) | SPONGE_TAIL(2), NULL, 0, 1 | rate << 8};
    last = append_bits(last, 2, name_len) + 1;
    *last = (sponge_input){0, name, name_len, 0};
    last = append_bits(last, 0, custom_len) + 1;
    *last = (sponge_input){0, custom, custom_len, 0};
    /* Two short strings and their lengths end within the first block. */
    uint32_t position = 1;
    if (RARELY((name_len | custom_len) > SHORT_LEN)) {
        position = position_after(inputs, last, rate);
    }
    last->how = position != 0 ? SPONGE_FILL : 0;
    return (uint32_t)(last - inputs) + 1;
}

INLINE int may_customise(const lpqc_hash *hash, const uint8_t *name, size_t name_len,
                         const uint8_t *custom, size_t custom_len) {
    return hash != NULL && hash->info.digest_len == 0 && is_buffer(name, name_len) &&
           is_buffer(custom, custom_len);
}

STRAIGHT lpqc_status lpqc_hash_digest_custom(lpqc_context *ctx, const lpqc_hash *hash, uint8_t *out,
                                             size_t out_len, const uint8_t *in, size_t in_len,
                                             const uint8_t *name, size_t name_len,
                                             const uint8_t *custom, size_t custom_len) {
    if (!may_customise(hash, name, name_len, custom, custom_len) || !is_buffer(out, out_len) ||
        !is_buffer(in, in_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    if (RARELY(name_len == 0 && custom_len == 0)) {
        return lpqc_hash_digest(ctx, hash, out, out_len, in, in_len);
    }
    sponge_input inputs[MOST_PREFIX_INPUTS + 1];
    const uint32_t count = describe_prefix(inputs, hash, name, name_len, custom, custom_len);
    inputs[count] = (sponge_input){SPONGE_FINISH | SPONGE_SUFFIX(CSHAKE_SUFFIX), in, in_len, 0};
    return digest(ctx, inputs, count + 1, out, out_len);
}

lpqc_status lpqc_hash_start_custom(lpqc_context *ctx, lpqc_hash_state *state, const lpqc_hash *hash,
                                   const uint8_t *name, size_t name_len, const uint8_t *custom,
                                   size_t custom_len) {
    if (!may_customise(hash, name, name_len, custom, custom_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    lpqc_status status = lpqc_hash_start(ctx, state, hash);
    if (status != LPQC_OK || (name_len == 0 && custom_len == 0)) {
        return status;
    }
    status = lpqc_call_begin(ctx, NULL, 0, 0);
    if (status != LPQC_OK) {
        lpqc_wipe(state, sizeof *state);
        return status;
    }
    state->suffix_ = CSHAKE_SUFFIX;
    sponge_input inputs[MOST_PREFIX_INPUTS];
    const uint32_t count = describe_prefix(inputs, hash, name, name_len, custom, custom_len);
    absorb_each(ctx, inputs, count);
    return call_leave(ctx, lpqc_hash_suspend(ctx, state, 0));
}

lpqc_status lpqc_hash_absorb(lpqc_context *ctx, lpqc_hash_state *state, const uint8_t *in,
                             size_t in_len) {
    if (state == NULL || !is_buffer(in, in_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    if (state->hash_ == NULL || state->squeezing_) {
        return LPQC_ERR_STATE;
    }
    const lpqc_status status = resume(ctx, state);
    if (status != LPQC_OK) {
        return status;
    }
    sponge_absorb(ctx, 0, in, in_len, 0);
    return call_leave(ctx, lpqc_hash_suspend(ctx, state, in_len));
}

lpqc_status lpqc_hash_squeeze(lpqc_context *ctx, lpqc_hash_state *state, uint8_t *out,
                              size_t out_len) {
    if (state == NULL || !is_buffer(out, out_len)) {
        return LPQC_ERR_ARGUMENT;
    }
    if (state->hash_ == NULL) {
        return LPQC_ERR_STATE;
    }
    lpqc_status status = fits(state->hash_, out_len) ? resume(ctx, state) : LPQC_ERR_LENGTH;
    if (status != LPQC_OK) {
        return status;
    }
    const int is_digest = state->hash_->info.digest_len != 0;
    if (!state->squeezing_) {
        sponge_absorb(ctx, SPONGE_FINISH | SPONGE_SUFFIX(state->suffix_), NULL, 0, 0);
        state->squeezing_ = 1;
        state->sponge_.position_ = 0;
    }
    sponge_squeeze(ctx, out, out_len);
    status = call_leave(ctx, lpqc_hash_suspend(ctx, state, out_len));
    if (status != LPQC_OK) {
        lpqc_wipe(out, out_len);
    }
    if (is_digest) {
        lpqc_wipe(state, sizeof *state);
    }
    return status;
}

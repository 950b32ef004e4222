/* Section 3.11 of the specification. Every field has its highest bit first. */
#include <string.h>

#include "schemes/research/falcon/falcon.h"

#define PUBLIC_KEY_HEADER 0x09U
#define SECRET_KEY_HEADER 0x59U
#define SIGNATURE_HEADER 0x39U
#define RESIDUE_BITS 14U
#define COMPRESSED_BITS (8 * (SIGNATURE_LEN - SALT_AT - SALT_LEN))

/* Of a coefficient of s2. The authors' decoder stops here, which is 12 standard deviations out. */
#define LARGEST 2047U

static const uint8_t secret_bits[] = {[SMALL_F] = 6, [SMALL_G] = 6, [BIG_F] = 8};

/* The low `count` bits of `held` are on their way to or from the bytes. */
typedef struct {
    uint8_t *next;
    uint32_t held, count;
} writer;

typedef struct {
    const uint8_t *next;
    uint32_t held, count;
} reader;

/* Both take up to 24 bits at a time. */
INLINE void put(writer *to, uint32_t field, uint32_t bits) {
    to->held = to->held << bits | (field & ((1U << bits) - 1));
    for (to->count += bits; to->count >= 8; to->count -= 8) {
        *to->next++ = (uint8_t)(to->held >> (to->count - 8));
    }
}

INLINE uint32_t get(reader *from, uint32_t bits) {
    for (; from->count < bits; from->count += 8) {
        from->held = from->held << 8 | *from->next++;
    }
    from->count -= bits;
    return from->held >> from->count & ((1U << bits) - 1);
}

void lpqc_falcon_encode_public_key(uint8_t *pk, const uint16_t *h) {
    writer to = {.next = pk + 1};
    pk[0] = PUBLIC_KEY_HEADER;
    for (size_t i = 0; i < N; i++) {
        put(&to, h[i], RESIDUE_BITS);
    }
}

uint32_t lpqc_falcon_decode_public_key(uint16_t *h, const uint8_t *pk) {
    reader from = {.next = pk + 1};
    uint32_t valid = pk[0] == PUBLIC_KEY_HEADER;
    for (size_t i = 0; i < N; i++) {
        const uint32_t residue = get(&from, RESIDUE_BITS);
        valid &= residue < Q;
        h[i] = (uint16_t)residue;
    }
    return valid;
}

void lpqc_falcon_encode_secret_key(uint8_t *sk, const falcon_scratch *s) {
    writer to = {.next = sk + 1};
    sk[0] = SECRET_KEY_HEADER;
    for (size_t row = 0; row < sizeof secret_bits; row++) {
        for (size_t i = 0; i < N; i++) {
            put(&to, (uint32_t)s->small[row][i], secret_bits[row]);
        }
    }
}

/* Two's complement, of which the least number is not allowed. */
uint32_t lpqc_falcon_decode_secret_key(falcon_scratch *s, const uint8_t *sk) {
    reader from = {.next = sk + 1};
    uint32_t valid = is_less(sk[0] ^ SECRET_KEY_HEADER, 1);
    for (size_t row = 0; row < sizeof secret_bits; row++) {
        const uint32_t sign = 1U << (secret_bits[row] - 1);
        for (size_t i = 0; i < N; i++) {
            const uint32_t moved = get(&from, secret_bits[row]) ^ sign;
            valid &= is_less(0, moved);
            s->small[row][i] = (int16_t)(moved - sign);
        }
    }
    return valid;
}

INLINE uint32_t magnitude_of(int32_t x) {
    const uint32_t negative = opaque(0U - ((uint32_t)x >> 31));
    return ((uint32_t)x ^ negative) - negative;
}

uint32_t lpqc_falcon_fits(const int16_t *s2) {
    uint32_t bits = 0, all = 0;
    for (size_t i = 0; i < N; i++) {
        bits += 9 + (magnitude_of(s2[i]) >> 7);
        all |= magnitude_of(s2[i]);
    }
    return is_less(bits, COMPRESSED_BITS + 1) & is_less(all, LARGEST + 1);
}

/* Algorithm 17: a sign, the low 7 bits, and the other bits in unary. */
void lpqc_falcon_encode_signature(uint8_t *signature, const uint8_t *salt, const int16_t *s2) {
    writer to = {.next = signature + SALT_AT + SALT_LEN};
    signature[0] = SIGNATURE_HEADER;
    memcpy(signature + SALT_AT, salt, SALT_LEN);
    for (size_t i = 0; i < N; i++) {
        const uint32_t magnitude = magnitude_of(s2[i]);
        put(&to, (s2[i] < 0 ? 128U : 0U) | (magnitude & 127), 8);
        put(&to, 1, 1 + (magnitude >> 7));
    }
    while (to.next != signature + SIGNATURE_LEN) {
        put(&to, 0, 1);
    }
}

/* Algorithm 18. Each s2 has one encoding alone: no zero is negative, and the padding is zeros. */
uint32_t lpqc_falcon_decode_signature(int16_t *s2, const uint8_t *signature) {
    reader from = {.next = signature + SALT_AT + SALT_LEN};
    uint32_t spare = COMPRESSED_BITS - 9 * N; /* the bits that unary zeros and padding share */
    for (size_t i = 0; i < N; i++) {
        const uint32_t head = get(&from, 8);
        uint32_t magnitude = head & 127;
        for (; get(&from, 1) == 0; magnitude += 128) {
            if (spare-- == 0) {
                return 0;
            }
        }
        if (magnitude > LARGEST || (head == 128 && magnitude == 0)) {
            return 0;
        }
        s2[i] = (int16_t)(head < 128 ? magnitude : 0U - magnitude);
    }
    while (spare != 0 && get(&from, 1) == 0) {
        spare--;
    }
    return spare == 0 && signature[0] == SIGNATURE_HEADER;
}

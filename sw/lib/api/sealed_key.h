/* The stored form of a sealed key: a header, and the body that the engine's programs take.
 * docs/reference/sealed-key-format.md has its format. */
#ifndef LPQC_API_SEALED_KEY_H
#define LPQC_API_SEALED_KEY_H

#include "litepqc/sealed.h"
#include "schemes/kem.h"
#include "schemes/sig.h"

#define SEALED_HEADER_LEN ((size_t)16)

/* What the sealed keys of one algorithm have in common. `len` is 0 if it has none. */
typedef struct {
    built_in_programs programs;
    size_t len, public_key_len, seed_len;
} sealed_form;

/* The algorithm may be null. */
sealed_form lpqc_sealed_kem_form(const lpqc_kem *kem);
sealed_form lpqc_sealed_sig_form(const lpqc_sig *sig);

/* These two run within a call, and need only its sponge. The first fails the call unless the key
 * has this form and the right checksum, and syncs. The second writes the header for a body. */
void lpqc_sealed_key_check(lpqc_context *ctx, const sealed_form *form, const uint8_t *key,
                           size_t key_len);
void lpqc_sealed_key_finish(lpqc_context *ctx, const sealed_form *form, uint8_t *key);

#endif

/* A ROM with a key. The header goes to our stack, so the payload lands where it was linked.
 *
 * The checks here give a bad image a helpful reason. Nothing rests on them: verdict.S decides. */
#include <stddef.h>

#include "boards/litex/csr.h"
#include "upload.h"

#define SIGNER_WORDS ((TRAILER_SIGNATURE - TRAILER_SIGNER) / 4)

/* The build writes these for the key: the trailer's length, and its words from TRAILER_SIGNER. */
extern const uint32_t boot_trailer_len, boot_signer[SIGNER_WORDS];

_Noreturn void verdict(const struct image_header *header, enum sender sender, uint32_t cycle);

void upload_put(struct upload *upload, uint32_t offset, uint8_t byte) {
    if (offset < HEADER_LEN) {
        ((uint8_t *)&upload->header)[offset] = byte;
    } else {
        ((uint8_t *)MAIN_RAM_BASE)[offset - HEADER_LEN] = byte;
    }
    if (offset >= upload->len) {
        upload->len = offset + 1;
    }
}

static const char *objection(const struct upload *upload) {
    const struct image_header *const header = &upload->header;
    if (upload->len < sizeof header->magic || header->magic != IMAGE_MAGIC) {
        return "it is not signed";
    }
    if (upload->len < HEADER_LEN || header->header_len != HEADER_LEN ||
        header->load_address != MAIN_RAM_BASE || header->flags != IMAGE_RAM_LOAD ||
        (header->payload_len | header->protected_len) % 4 != 0) {
        return MALFORMED;
    }
    /* Each length is taken from what is left, so that no sum can wrap. */
    uint32_t left = upload->len - HEADER_LEN;
    if (header->payload_len > left) {
        return MALFORMED;
    }
    left -= header->payload_len;
    if (left < header->protected_len + (uint32_t)TRAILER_SIGNATURE) {
        return MALFORMED;
    }
    left -= header->protected_len;
    const uint32_t *const trailer =
        (const uint32_t *)(MAIN_RAM_BASE + header->payload_len + header->protected_len);
    if (trailer[0] != (left << 16 | IMAGE_TRAILER_MAGIC)) {
        return MALFORMED;
    }
    for (size_t i = 0; i < SIGNER_WORDS; i++) {
        if (trailer[TRAILER_SIGNER / 4 + i] != boot_signer[i]) {
            return "another key signed it";
        }
    }
    return left == boot_trailer_len ? NULL : MALFORMED;
}

_Noreturn void upload_start(const struct upload *upload, uint32_t entry, enum sender sender) {
    (void)entry; /* The sender has no say. */
    uint32_t cycle;
    __asm__ volatile("csrr %0, mcycle" : "=r"(cycle) : : "memory");
    const char *const reason = objection(upload);
    if (reason != NULL) {
        restart(reason, sender);
    }
    verdict(&upload->header, sender, cycle);
}

/* Or its bytes would lie beside the next firmware. */
void upload_abandon(const struct upload *upload, enum sender sender) {
    if (upload->len != 0) {
        restart(NULL, sender);
    }
}

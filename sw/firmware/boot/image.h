/* A signed image, in MCUboot's layout. docs/reference/image-format.md describes it. */
#ifndef LITEPQC_BOOT_IMAGE_H
#define LITEPQC_BOOT_IMAGE_H

#define IMAGE_MAGIC 0x96F3B83DU /* No RV32IM program starts with this word. */
#define IMAGE_RAM_LOAD 0x20U
#define IMAGE_TRAILER_MAGIC 0x6907U

/* Offsets in the header. */
#define HEADER_PROTECTED_LEN 10
#define HEADER_PAYLOAD_LEN 12
#define HEADER_MAJOR 20
#define HEADER_MINOR 21
#define HEADER_REVISION 22
#define HEADER_BUILD 24
#define HEADER_LEN 32

/* Offsets in the trailer, which is the unprotected TLV area. */
#define TRAILER_SIGNER 40
#define TRAILER_SIGNATURE 80

#define MALFORMED "it is cut short or malformed"

#ifndef __ASSEMBLER__
#include <stdint.h>

struct image_header {
    uint32_t magic;
    uint32_t load_address;
    uint16_t header_len;
    uint16_t protected_len;
    uint32_t payload_len;
    uint32_t flags;
    uint32_t version[2];
    uint32_t padding;
};

_Static_assert(sizeof(struct image_header) == HEADER_LEN, "the header has no gaps");
#endif

#endif

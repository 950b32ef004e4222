/* Firmware on its way into RAM. open.c starts any, and locked.c only what a key has signed. A ROM
 * is built with one of the two. */
#ifndef LITEPQC_BOOT_UPLOAD_H
#define LITEPQC_BOOT_UPLOAD_H

#include <stdint.h>

#include "image.h"

/* The value is the answer that the sender gets if the firmware starts. */
enum sender { FROM_FLASH = 0, FROM_UART = 'K' };

struct upload {
    uint32_t len; /* up to the highest byte that has come */
    struct image_header header;
};

/* Takes the byte at this offset of the file. The caller has checked that the RAM has room. */
void upload_put(struct upload *upload, uint32_t offset, uint8_t byte);

/* `entry` is the offset at which the sender wants it to start. */
_Noreturn void upload_start(const struct upload *upload, uint32_t entry, enum sender sender);

/* No more of it will come. */
void upload_abandon(const struct upload *upload, enum sender sender);

/* Wipes the RAM and enters `boot` again, which tells the sender the reason, if there is one. */
_Noreturn void restart(const char *reason, enum sender sender);

#endif

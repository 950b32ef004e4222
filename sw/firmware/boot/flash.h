/* Firmware in the SPI flash, behind the bitstream. */
#ifndef LITEPQC_BOOT_FLASH_H
#define LITEPQC_BOOT_FLASH_H

#include <stddef.h>

#include "upload.h"

enum flash_contents { FLASH_NOTHING, FLASH_UNUSABLE, FLASH_OTHER_VERSION, FLASH_FIRMWARE };

/* Hands the stored firmware to `upload`, if it has at most `room` bytes, and checks its CRC. */
enum flash_contents flash_load(struct upload *upload, size_t room);

#endif

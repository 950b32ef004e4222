/* The port header of cache_model.c. */
#ifndef CACHE_MODEL_H
#define CACHE_MODEL_H

#include <stddef.h>
#include <stdint.h>

void model_clean(const void *memory, size_t len);
void model_invalidate(void *memory, size_t len);
int model_translate(const void *memory, size_t len, uint32_t *address);

extern uint8_t model_staging[];
extern size_t model_staging_len, model_stated_line;

#define LPQC_DCACHE_LINE model_stated_line
#define LPQC_CLEAN_DCACHE(memory, len) model_clean(memory, len)
#define LPQC_INVALIDATE_DCACHE(memory, len) model_invalidate(memory, len)
#define LPQC_BUS_ADDRESS(memory, len, address) model_translate(memory, len, address)
#define LPQC_STAGING(base) model_staging
#define LPQC_STAGING_LEN model_staging_len

#endif

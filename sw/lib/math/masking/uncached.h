/* Keeping shares out of the CPU's data cache.
 *
 * Every load and store reads the cache at the place of its address, even one that misses or passes
 * it by. If shares lay there, unrelated accesses could read two of them in turn. */
#ifndef LPQC_MASKING_UNCACHED_H
#define LPQC_MASKING_UNCACHED_H

#include <stddef.h>

/* Between shares and what the CPU reads through its cache, so that no line holds both. */
#define CACHE_GAP_WORDS ((size_t)7)

/* The address at which both the CPU and the engine reach this memory past the cache, or null if
 * there is none. The cache must be flushed before the usual address is read again. */
void *lpqc_mask_uncached(void *memory, size_t len);

/* Overwrites any shares that the caller's code brought into the cache. A flush would leave the
 * data there. It does nothing on a CPU other than VexRiscv. */
void lpqc_mask_evict(void);

#endif

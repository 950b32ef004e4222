#include "math/masking/uncached.h"

#include "base/platform.h"
#include "base/words.h"

#define CACHE_WORDS ((size_t)1024)
#define LINE_WORDS (CACHE_GAP_WORDS + 1)

#if defined(LPQC_UNCACHED)
void *lpqc_mask_uncached(void *memory, size_t len) {
    (void)len;
    return LPQC_UNCACHED(memory, len);
}
#elif defined(LPQC_ENGINE_HOOKS)
/* The CPU beside a simulated engine is no part of the design. */
void *lpqc_mask_uncached(void *memory, size_t len) {
    (void)len;
    return memory;
}
#else
/* The RAMs that soc/litepqc_soc/_shares.py has protected. */
static const struct view {
    uintptr_t cached, uncached;
    size_t len;
} views[] = {
#ifdef LITEPQC_MAIN_RAM_BASE
    {MAIN_RAM_BASE, LITEPQC_MAIN_RAM_BASE, MAIN_RAM_SIZE},
#endif
#ifdef LITEPQC_STACK_WINDOW
    {LITEPQC_STACK_WINDOW, LITEPQC_MAIN_RAM_BASE, MAIN_RAM_SIZE},
#endif
#ifdef LITEPQC_SRAM_BASE
    {SRAM_BASE, LITEPQC_SRAM_BASE, SRAM_SIZE},
#endif
    {0, 0, 0},
};

void *lpqc_mask_uncached(void *memory, size_t len) {
    for (const struct view *view = views; view->len != 0; view++) {
        const uintptr_t at = (uintptr_t)memory - view->cached;
        if (at < view->len && len <= view->len - at) {
            return (void *)(view->uncached + at); /* NOLINT(performance-no-int-to-ptr) */
        }
    }
    return NULL;
}
#endif

/* Code is public, and more than a cache's worth of it follows this function. */
void lpqc_mask_evict(void) {
#if defined(CONFIG_CPU_TYPE_VEXRISCV) && defined(CONFIG_CPU_HAS_DCACHE)
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const volatile word *const code = (const volatile word *)((uintptr_t)lpqc_mask_evict & ~3U);
    for (size_t at = 0; at != CACHE_WORDS; at += LINE_WORDS) {
        (void)code[at];
    }
#endif
}

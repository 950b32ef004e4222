/* How the driver reaches the engine: its registers, and the memory that its bus master sees. */
#ifndef LPQC_ENGINE_PORT_H
#define LPQC_ENGINE_PORT_H

#include <stddef.h>
#include <stdint.h>

#include "base/inline.h"
#include "base/platform.h"

/* With the hooks for a write-back cache or an MMU, the driver stages buffers. docs/guides/caches.md
 * describes them. */
#if defined(LPQC_CLEAN_DCACHE) || defined(LPQC_INVALIDATE_DCACHE) || defined(LPQC_DCACHE_LINE)
#if !defined(LPQC_CLEAN_DCACHE) || !defined(LPQC_INVALIDATE_DCACHE) || !defined(LPQC_DCACHE_LINE)
#error "Define all of LPQC_CLEAN_DCACHE, LPQC_INVALIDATE_DCACHE and LPQC_DCACHE_LINE, or none."
#endif
#ifndef LPQC_FLUSH_DCACHE
#define LPQC_FLUSH_DCACHE()
#endif
#define PORT_STAGES 1
#elif defined(LPQC_BUS_ADDRESS) && !defined(LITEPQC_NEEDS_CACHE_HOOKS)
#define LPQC_CLEAN_DCACHE(memory, len)
#define LPQC_INVALIDATE_DCACHE(memory, len)
#define LPQC_DCACHE_LINE 1
#define PORT_STAGES 1
#else
#define PORT_STAGES 0
#endif

#if defined(LITEPQC_NEEDS_CACHE_HOOKS) && !defined(LPQC_CLEAN_DCACHE)
#error "This SoC was made with cache_hooks=True, so the port header must define them."
#endif

#if PORT_STAGES
#if !defined(LPQC_STAGING) || !defined(LPQC_STAGING_LEN)
#error "The hooks for a cache or an MMU need LPQC_STAGING and LPQC_STAGING_LEN beside them."
#endif
#if defined(LPQC_UNCACHED) || defined(LITEPQC_MAIN_RAM_BASE) || defined(LITEPQC_SRAM_BASE)
#error "Staging would copy a masked key's shares through the cache, so no RAM counts as protected."
#endif
#ifndef LPQC_BUS_ADDRESS
#define LPQC_BUS_ADDRESS(memory, len, address)                                                     \
    (*(address) = (uint32_t)(uintptr_t)(memory),                                                   \
     ((uint64_t)(uintptr_t)(memory) + (len)-1) >> 32 == 0)
#endif
#endif

#ifdef LPQC_ENGINE_HOOKS

/* A simulator supplies these, and the driver runs natively beside the RTL. */
uint32_t lpqc_port_read(uintptr_t base, uint32_t word);
void lpqc_port_write(uintptr_t base, uint32_t word, uint32_t value);
/* The bus address at which the engine finds these bytes. */
uint32_t lpqc_port_address(const void *memory, size_t len);

#define PORT_DEFAULT_BASE 1U

INLINE void port_barrier(void) {}

INLINE void port_flush_cache(void) {}

INLINE void port_flush_output(const uint8_t *out, size_t len) {
    (void)out;
    (void)len;
}

#else

/* LITEPQC_SIZE comes from LiteX. */
#ifdef LITEPQC_SIZE
_Static_assert(LITEPQC_BASE != 0, "The address 0 means no engine: give the engine another origin.");
#endif

#ifdef LITEPQC_BASE
#define PORT_DEFAULT_BASE LITEPQC_BASE
#else
#define PORT_DEFAULT_BASE 0U
#endif

/* Orders the CPU's accesses to memory and to the registers, as a bus master sees them. C11's fences
 * order memory between CPUs only, which on ARM and RISC-V is less. */
#ifndef LPQC_MEMORY_BARRIER
#if defined(__riscv) && !defined(CONFIG_CPU_HAS_DMA_BUS) &&                                        \
    (defined(CONFIG_CPU_TYPE_VEXRISCV) || defined(LITEPQC_CPU_UNCACHED))
/* These keep their accesses in order, so a fence would only cost cycles. */
#define LPQC_MEMORY_BARRIER()
#elif defined(__riscv)
#define LPQC_MEMORY_BARRIER() __asm__ volatile("fence")
#elif defined(__ARM_ARCH) && (__ARM_ARCH >= 7 || defined(__ARM_ARCH_6M__))
#define LPQC_MEMORY_BARRIER() __asm__ volatile("dsb sy")
#elif defined(__x86_64__) || defined(__i386__) || defined(__mips__) || defined(__powerpc__)
#define LPQC_MEMORY_BARRIER() __sync_synchronize()
#else
#error "Define LPQC_MEMORY_BARRIER() for this CPU; it may be empty if all accesses stay in order."
#endif
#endif

/* Discards what the CPU's data cache holds of memory that the engine wrote. The cache must write
 * through, or be coherent with the bus. */
#ifndef LPQC_FLUSH_DCACHE
#if defined(CONFIG_CPU_TYPE_VEXRISCV) && defined(CONFIG_CPU_HAS_DCACHE)
#define LPQC_FLUSH_DCACHE() __asm__ volatile(".word 0x500F")
#elif defined(CONFIG_CPU_TYPE_VEXRISCV) || defined(LITEPQC_CPU_UNCACHED) ||                        \
    defined(CONFIG_CPU_HAS_DMA_BUS)
#define LPQC_FLUSH_DCACHE()
#else
#error "Define LPQC_FLUSH_DCACHE() for this CPU; it may be empty if there is no data cache."
#endif
#endif

INLINE void port_barrier(void) {
    __asm__ volatile("" : : : "memory");
    LPQC_MEMORY_BARRIER();
    __asm__ volatile("" : : : "memory");
}

/* Takes memory back from an idle engine. The flush must follow the read of STATUS, and must end
 * before the CPU uses the memory. */
INLINE void port_flush_cache(void) {
    __asm__ volatile("" : : : "memory");
    LPQC_MEMORY_BARRIER();
    LPQC_FLUSH_DCACHE();
    LPQC_MEMORY_BARRIER();
    __asm__ volatile("" : : : "memory");
}

/* NOLINTBEGIN(performance-no-int-to-ptr): these are fixed addresses. */

/* The same, if the engine wrote only these bytes. Flushing our own SoC's cache takes 140 cycles.
 * Up to 32 bytes lie in two of its lines, and a load of the same index evicts one in 14. */
INLINE void port_flush_output(const uint8_t *out, size_t len) {
#ifdef LITEPQC_DIRECT_DCACHE_BYTES
    const uintptr_t line = 32, way = LITEPQC_DIRECT_DCACHE_BYTES;
    if (USUALLY(len <= line)) {
        const uintptr_t first = (uintptr_t)out, last = first + len - 1;
        (void)*(volatile uint8_t *)(MAIN_RAM_BASE + ((first ^ way) & (2 * way - 1)));
        (void)*(volatile uint8_t *)(MAIN_RAM_BASE + ((last ^ way) & (2 * way - 1)));
        __asm__ volatile("" : : : "memory");
        return;
    }
#endif
    (void)out;
    (void)len;
    port_flush_cache();
}

INLINE uint32_t lpqc_port_read(uintptr_t base, uint32_t word) {
    return ((volatile uint32_t *)base)[word];
}

INLINE void lpqc_port_write(uintptr_t base, uint32_t word, uint32_t value) {
    ((volatile uint32_t *)base)[word] = value;
}
/* NOLINTEND(performance-no-int-to-ptr) */

INLINE uint32_t lpqc_port_address(const void *memory, size_t len) {
    (void)len;
#if UINTPTR_MAX > UINT32_MAX && !defined(LPQC_BUS_ADDRESS)
    /* With the address cut to 32 bits, the engine would read or overwrite other memory. */
    if (len != 0 && ((uintptr_t)memory + len - 1) >> 32 != 0) {
        __builtin_trap();
    }
#endif
    /* The CPU's accesses to this memory must finish before the engine hears of it. */
    __asm__ volatile("" : : "r"(memory) : "memory");
    LPQC_MEMORY_BARRIER();
    return (uint32_t)(uintptr_t)memory;
}

#endif
#endif

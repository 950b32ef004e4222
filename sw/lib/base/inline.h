/* Where the compiler puts a function. */
#ifndef LPQC_INLINE_H
#define LPQC_INLINE_H

#include "base/small.h"

#ifdef __GNUC__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define MAYBE_UNUSED __attribute__((unused))
#define USUALLY(condition) __builtin_expect((condition) != 0, 1)
#define RARELY(condition) __builtin_expect((condition) != 0, 0)
#else
#define ALWAYS_INLINE static inline
#define NOINLINE
#define MAYBE_UNUSED
#define USUALLY(condition) (condition)
#define RARELY(condition) (condition)
#endif

/* At -Os a compiler would rather call the smallest helper than inline it. Without optimisation
 * every inlined copy would keep variables of its own, and frames would grow tenfold. */
#ifdef __OPTIMIZE__
#define INLINE ALWAYS_INLINE
#else
#define INLINE static inline
#endif

/* For the loops that keep the engine fed, and those of masking. They go to .text.hot.*, which a
 * linker script can keep together, so that none pushes another out of a direct-mapped cache. */
#if defined(__GNUC__) && defined(LPQC_ENGINE)
#define HOT __attribute__((hot))
#else
#define HOT
#endif

/* For code that the engine waits for and that runs from a cold cache, such as the way to a program.
 * Its usual case must be one straight line. At -Os, GCC would scatter that among the rare ones. */
#if defined(LPQC_ENGINE) && defined(__OPTIMIZE_SIZE__) && !defined(__clang__) && !LPQC_VERIFY_ONLY
#define STRAIGHT __attribute__((hot, optimize("O2")))
#else
#define STRAIGHT
#endif

#endif

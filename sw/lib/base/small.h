/* The small build, which takes more time and less RAM. See docs/guides/cortex-m4.md.
 *
 * Code tests LPQC_SMALL with `if` where it can, so that every build compiles both orderings. */
#ifndef LPQC_SMALL_H
#define LPQC_SMALL_H

#ifndef LPQC_SMALL
#define LPQC_SMALL 0
#endif

#if LPQC_SMALL && defined(LPQC_ENGINE)
#error "The small build is for software alone: define LPQC_SMALL or LPQC_ENGINE, but not both."
#endif

/* For a step with a large frame, which would otherwise lie under its caller's other steps too. */
#if LPQC_SMALL && defined(__GNUC__)
#define OWN_FRAME __attribute__((noinline))
#else
#define OWN_FRAME
#endif

/* Without a back end that runs whole calls, the code that asks for them is left out. */
#ifdef LPQC_ENGINE
#define HAS_WHOLE_CALLS 1
#else
#define HAS_WHOLE_CALLS 0
#endif

#endif

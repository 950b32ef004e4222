/* The options that make the library smaller. See docs/guides/cortex-m4.md.
 *
 * Each is 0 or 1, so that code can test it with `if`, and every build compiles both branches. */
#ifndef LPQC_SMALL_H
#define LPQC_SMALL_H

#ifndef LPQC_SMALL
#define LPQC_SMALL 0
#endif

/* Signature schemes can only verify. */
#ifndef LPQC_VERIFY_ONLY
#define LPQC_VERIFY_ONLY 0
#endif

/* A member of a descriptor that only signers need, so that a verifier does not link it. */
#define FOR_SIGNERS(function) (LPQC_VERIFY_ONLY ? NULL : (function))

/* Every call runs on the engine. */
#ifndef LPQC_ENGINE_ONLY
#define LPQC_ENGINE_ONLY 0
#endif

/* Code that such a build never runs: a scheme's C for an operation that has a program, and all of
 * the software but its sponge. */
#define FALLBACK(function) (LPQC_ENGINE_ONLY ? NULL : (function))

/* A verifier on the engine has programs and the sponge, but no operations on polynomials. */
#define HAS_RINGS (!(LPQC_ENGINE_ONLY && LPQC_VERIFY_ONLY))

#if defined(__ARM_ARCH_7EM__) && !defined(LPQC_PORTABLE)
#define USES_ASSEMBLY 1
#else
#define USES_ASSEMBLY 0
#endif

/* A small verifier in portable C also gives up the fast paths and the table of twiddles. */
#define LEAST_CODE (LPQC_SMALL && LPQC_VERIFY_ONLY && !USES_ASSEMBLY)

#if LPQC_ENGINE_ONLY && !defined(LPQC_ENGINE)
#error "LPQC_ENGINE_ONLY leaves out the software, so it needs LPQC_ENGINE too."
#endif

#if LPQC_SMALL && defined(LPQC_ENGINE)
#error "The small build is for software alone: define LPQC_SMALL or LPQC_ENGINE, but not both."
#endif

/* In the small build, the usual wipe would be the deepest use of the stack. A scheme may state a
 * lesser depth, which holds for GCC on a Cortex-M4 with its assembly. */
#if LPQC_SMALL && USES_ASSEMBLY && !defined(__clang__)
#define KNOWS_STACK_DEPTHS 1
#else
#define KNOWS_STACK_DEPTHS 0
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

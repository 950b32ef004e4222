/* LitePQC: post-quantum cryptography, on the engine where there is one. See docs/reference/api.md.
 *
 * The library has no heap, no global state and no I/O. Buffers may have any alignment, but an
 * output must not overlap another buffer. A call that is refused for its arguments or lengths,
 * its state or lack of room writes nothing; one that fails later fills its outputs with zeros.
 *
 * Only source compatibility is promised between versions. The structs may grow, so compile your
 * code with the headers of the library that you link. */
#ifndef LITEPQC_H
#define LITEPQC_H

#include "litepqc/ake.h"
#include "litepqc/context.h"
#include "litepqc/group.h"
#include "litepqc/hash.h"
#include "litepqc/kem.h"
#include "litepqc/masked.h"
#include "litepqc/program.h"
#include "litepqc/random.h"
#include "litepqc/ring.h"
#include "litepqc/sealed.h"
#include "litepqc/self_test.h"
#include "litepqc/sig.h"
#include "litepqc/signcryption.h"

#endif

/* Both sets of BLISS for scenarios.c. */
#include "scenarios.h"

void sole_scenario(void) {
    use_signature(&lpqc_bliss_i);
    if (!is_brief()) {
        use_signature(&lpqc_bliss_iv);
    }
}

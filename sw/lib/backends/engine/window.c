/* Locking the bus master to a window of addresses. */
#include "backends/engine/backend.h"

#ifdef LPQC_ENGINE
#include "backends/engine/driver.h"

static int is_locked(uintptr_t base) {
    return (lpqc_port_read(base, REG_STATUS) & STATUS_LOCKED) != 0;
}

/* Only what the engine then reports counts, as a reset may have come between the writes. */
lpqc_status lpqc_engine_lock_window(lpqc_context *ctx, uint32_t first, uint32_t last) {
    const uintptr_t base = lpqc_engine_take(ctx);
    const int was_locked = is_locked(base);
    if (!was_locked) {
        lpqc_port_write(base, REG_WINDOW_FIRST, first);
        lpqc_port_write(base, REG_WINDOW_LAST, last);
        lpqc_port_write(base, REG_CONTROL, CONTROL_LOCK);
    }
    const int holds = lpqc_port_read(base, REG_WINDOW_FIRST) == first &&
                      lpqc_port_read(base, REG_WINDOW_LAST) == last && is_locked(base);
    engine_let_go(ctx);
    return holds ? LPQC_OK : was_locked ? LPQC_ERR_STATE : LPQC_ERR_ENGINE;
}
#endif

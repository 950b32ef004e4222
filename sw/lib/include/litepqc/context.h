/* Statuses, and the context that every call takes. */
#ifndef LITEPQC_CONTEXT_H
#define LITEPQC_CONTEXT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define LPQC_MUST_CHECK __attribute__((warn_unused_result))
#else
#define LPQC_MUST_CHECK
#endif

/* Later versions may add values. */
typedef enum {
    LPQC_OK = 0,
    LPQC_ERR_ARGUMENT = 1,      /* a null pointer, or a value that is not allowed */
    LPQC_ERR_LENGTH = 2,        /* a buffer's length is not the algorithm's */
    LPQC_ERR_PUBLIC_KEY = 3,    /* the public key is malformed */
    LPQC_ERR_SECRET_KEY = 4,    /* the secret key is malformed */
    LPQC_ERR_SIGNATURE = 5,     /* the signature is not valid */
    LPQC_ERR_STATE = 6,         /* the call does not fit the object's state */
    LPQC_ERR_WORKSPACE = 7,     /* the workspace is too small */
    LPQC_ERR_RANDOM = 8,        /* the random source is missing or failed */
    LPQC_ERR_NO_ENGINE = 9,     /* the engine was demanded and does not answer */
    LPQC_ERR_CAPACITY = 10,     /* the engine was built too small for this algorithm */
    LPQC_ERR_ENGINE = 11,       /* the engine reported an error, or was reset during the call */
    LPQC_ERR_TIMEOUT = 12,      /* the engine did not finish */
    LPQC_ERR_MESSAGE = 13,      /* a ciphertext or a protocol's message is malformed */
    LPQC_ERR_ONE_USE = 14,      /* the algorithm's keys are for one use, or this key is spent */
    LPQC_ERR_NOT_YET = 15,      /* the message is early: hold it, and offer it again */
    LPQC_ERR_EXPOSED = 16,      /* a masked key or its workspace is in memory that may leak */
    LPQC_ERR_LEFT_OUT = 17,     /* an option of the build left this out */
    LPQC_ERR_SELF_TEST = 18,    /* a known answer came out wrong */
    LPQC_ERR_STAGING = 19,      /* a buffer needs the port's staging area, and does not fit it */
    LPQC_ERR_WINDOW = 20,       /* a buffer lies outside the window of lpqc_lock_window */
    LPQC_ERR_FAULT = 21,        /* the protected engine detected a fault, and gave no result */
    LPQC_ERR_NO_SEALING = 22,   /* sealed keys need the protected engine */
    LPQC_ERR_NO_SECRET = 23,    /* the engine has no device secret */
    LPQC_ERR_SEALED_KEY = 24,   /* the sealed key is damaged, or of another algorithm */
    LPQC_ERR_OTHER_DEVICE = 25, /* the sealed key is whole, but this device did not seal it */
} lpqc_status;

typedef enum {
    LPQC_BACKEND_AUTO = 0, /* the engine if it answers, and software otherwise */
    LPQC_BACKEND_SOFTWARE = 1,
    LPQC_BACKEND_ENGINE = 2,
} lpqc_backend;

typedef enum {
    LPQC_TIER_STANDARD = 0,
    LPQC_TIER_RESEARCH = 1, /* for study; do not protect data with it */
} lpqc_tier;

/* Set the members by name: zero is the default of each, and later versions may add some.
 *
 * A hook runs within a call. It may use the library only through another context, with
 * LPQC_BACKEND_SOFTWARE and a workspace of its own. A call on the busy context gets LPQC_ERR_STATE,
 * but lpqc_init cannot notice, and must not be given it. */
typedef struct {
    /* Any alignment. The library wipes what it used before each call returns. */
    void *workspace;
    size_t workspace_len;
    /* Fills `out` from a cryptographic generator and returns 0, or returns another value. */
    int (*random)(void *user, uint8_t *out, size_t len);
    /* Passed to every hook. */
    void *user;
    lpqc_backend backend;
    /* The address of the engine's registers; by default the one in LiteX's generated headers. */
    uintptr_t engine_base;
    /* For threads that share the engine, each with a context of its own: both or neither. */
    void (*lock)(void *user);
    void (*unlock)(void *user);
    /* Called while the engine is busy, after each read of its status. Returns 0 to go on waiting,
     * or another value to time out. It cannot extend the driver's own limit for one wait: 262,144
     * reads for each attempt at a signature, and 4 more for each byte that the engine was told to
     * move. */
    int (*wait)(void *user);
    /* If not 0, the engine's interrupt is enabled while `wait` runs. It rises once the engine is
     * idle or has failed, so `wait` may sleep until then. */
    int interrupt;
} lpqc_config;

/* Private. */
typedef struct {
    uint64_t lanes_[25];
    uint32_t rate_, position_;
} lpqc_sponge_;

/* Serves one call at a time. Its members are private. */
typedef struct {
    /* A call that runs as a program needs only these six, which fill two lines of a cache. */
    lpqc_config config_;
    const struct lpqc_ops *ops_;
    uint32_t programs_; /* a bit for each that the back end has built in */
    uint16_t busy_;
    uint16_t protected_; /* whether the back end is an engine with two shares */
    uint32_t attempts_;  /* of the last signature */
    uint32_t backend_number_;
    const struct lpqc_ring *ring_;
    lpqc_status status_;
    uint32_t flags_;
    uint32_t settled_;
    uint32_t polys_;
    uint32_t stack_depth_; /* that the end of the call wipes */
    uint8_t *scratch_;
    size_t scratch_len_, borrowed_;
    union {
        struct {
            uint32_t credit_, granules_, spare_, capability_, patience_, tag_;
        } engine_;
        struct {
            void *polys_;
            lpqc_sponge_ sponge_;
        } portable_;
    } backend_;
} lpqc_context;

/* Chooses the back end. A context needs no clean-up. */
LPQC_MUST_CHECK lpqc_status lpqc_init(lpqc_context *ctx, const lpqc_config *config);

/* What lpqc_init chose: LPQC_BACKEND_SOFTWARE or LPQC_BACKEND_ENGINE. */
lpqc_backend lpqc_active_backend(const lpqc_context *ctx);

/* Keeps the engine's bus master between these two bus addresses, for every context and until the
 * engine is reset. They are the first and the last byte of whole words. A call that then needs any
 * other memory gets LPQC_ERR_WINDOW: see docs/reference/api.md for all that the window must hold.
 *
 * If the engine is locked to another window already, the status is LPQC_ERR_STATE. In software it
 * is LPQC_ERR_NO_ENGINE. */
LPQC_MUST_CHECK lpqc_status lpqc_lock_window(lpqc_context *ctx, uint32_t first, uint32_t last);

/* What a context has counted. Later versions may add members. */
typedef struct {
    /* The candidates that its last call to sign or to signcrypt tried, the accepted one included.
     * It is 0 before the first. It is no secret, as the call's time shows it too. */
    uint32_t attempts;
} lpqc_statistics;

lpqc_statistics lpqc_get_statistics(const lpqc_context *ctx);

/* A sentence that names the cause. */
const char *lpqc_status_text(lpqc_status status);

/* Zeroes memory in a way that the compiler cannot remove. */
void lpqc_wipe(void *memory, size_t len);

#ifdef __cplusplus
}
#endif

#endif

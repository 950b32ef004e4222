"""Faults to plant in sw/lib, each with the tests of `make test` that must notice it."""

from typing import NamedTuple


class Fault(NamedTuple):
    file: str
    right: str
    wrong: str
    tests: str
    """A file in tests, and words from the names of its tests."""


ML_KEM, ML_DSA = "lib/schemes/standard/test_ml_kem.py", "lib/schemes/standard/test_ml_dsa.py"
ERRORS, SECRETS = "lib/api/test_errors.py", "lib/api/test_secrets.py"
GADGETS, MASKED = "lib/math/test_gadgets.py", "lib/math/test_masked.py"
DRIVER = "lib/backends/engine/test_driver.py"
DRIVER_SIGNATURES = "lib/backends/engine/test_driver_signatures.py"

FAULTS = {
    "decapsulation skips the key's hash": Fault(
        "schemes/standard/ml_kem.c",
        "    check_hash(ctx, params->k, ek);\n",
        "",
        f"{ML_KEM} wrong_hash",
    ),
    "the ciphertext's last row is not compared": Fault(
        "schemes/standard/ml_kem.c",
        "} else {\n        poly_compare",
        "} else if (bits->len > 160) {\n        poly_compare",
        f"{ML_KEM} flipped_bit",
    ),
    "a public key may hold q": Fault(
        "schemes/standard/ml_kem.c",
        "BAD_COEFFICIENT, .bound = Q}",
        "BAD_COEFFICIENT, .bound = Q + 1}",
        f"{ML_KEM} public_key_out_of_range",
    ),
    "the choice of the rejection key is a branch": Fault(
        "base/secret.c",
        "    const uint32_t mask = opaque(0U - choice);\n",
        "    const uint32_t mask = 0;\n    zero = choice ? one : zero;\n",
        f"{SECRETS} no_branch",
    ),
    "scratch memory is not wiped": Fault(
        "api/call.c",
        "ctx->scratch_len_ + ctx->borrowed_);",
        "ctx->borrowed_);",
        f"{SECRETS} no_secret_stays",
    ),
    "a failed call leaves its second output": Fault(
        "api/call.c",
        "lpqc_wipe(second, second_len);",
        "lpqc_wipe(second, 0 * second_len);",
        f"{ERRORS} random_source",
    ),
    "a failed random source goes unnoticed": Fault(
        "ring/control.c",
        "ctx->config_.user, out, len) != 0",
        "ctx->config_.user, out, len) > 1000",
        f"{ERRORS} random_source",
    ),
    "the engine is not wiped": Fault(
        "backends/engine/driver.c",
        "(void)put_wipe(base);",
        "",
        f"{DRIVER_SIGNATURES} leaves_nothing",
    ),
    "the engine is not wiped after a digest": Fault(
        "backends/engine/whole_calls.c",
        "(void)put_wipe(base);",
        "",
        f"{DRIVER} hash_leaves_nothing",
    ),
    "a call returns before its program's wipe has ended": Fault(
        "backends/engine/whole_calls.c",
        "poll(polls, base, 0);\n        if (is_at_rest(status))",
        "poll(1, base, 0);\n        if (status != 0)",
        f"{DRIVER} kem_call_leaves_nothing",
    ),
    "a reset in a digest goes unnoticed": Fault(
        "backends/engine/whole_calls.c",
        "REG_TAG) != 0 ? LPQC_OK",
        "REG_TAG) != 99 ? LPQC_OK",
        f"{DRIVER} any_cycle_of_a_digest",
    ),
    "a digest's second line stays in the data cache": Fault(
        "engine/port.h",
        "last = first + len - 1;",
        "last = first;",
        "lib/backends/engine/test_data_cache.py cached",
    ),
    "a program's random bytes stay in the workspace": Fault(
        "api/programs.c",
        "    forget(f->random, sizeof f->random);\n",
        "",
        f"{DRIVER} workspace",
    ),
    "the call returns before the wipe has ended": Fault(
        "backends/engine/driver.c",
        "        (void)await(ctx, UNTIL_IDLE);\n    }\n",
        "    }\n",
        f"{DRIVER_SIGNATURES} leaves_nothing",
    ),
    "a reset of the engine goes unnoticed": Fault(
        "backends/engine/driver.c",
        "REG_TAG) != ctx->backend_.engine_.tag_",
        "REG_TAG) == ~ctx->backend_.engine_.tag_",
        f"{DRIVER} fault_at_any_time",
    ),
    "the driver counts on room that the queue lacks": Fault(
        "backends/engine/driver.c",
        "ENGINE_QUEUE_WORDS) - SPARE_WORDS;",
        "ENGINE_QUEUE_WORDS) * 4;",
        f"{DRIVER_SIGNATURES} ends_a_call",
    ),
    "the data cache is not flushed after the engine writes": Fault(
        "backends/engine/whole_calls.c",
        "port_flush_cache(); /* beside",
        "/* beside",
        "lib/backends/engine/test_data_cache.py cached",
    ),
    "a hint may be repeated": Fault(
        "schemes/standard/ml_dsa/hints.c",
        "in[index] <= in[index - 1]",
        "in[index] < in[index - 1]",
        f"{ML_DSA} at_the_edge",
    ),
    "the padding after the hints is not checked": Fault(
        "schemes/standard/ml_dsa/hints.c",
        "in[index] != 0",
        "in[index] == 255",
        f"{ML_DSA} at_the_edge",
    ),
    "signing allows one hint too many": Fault(
        "schemes/standard/ml_dsa/hints.c",
        "(params->omega - count)",
        "(params->omega + 1 - count)",
        f"{ML_DSA} exact_at_its_bounds",
    ),
    "verification allows a z at its bound": Fault(
        "schemes/standard/ml_dsa/ml_dsa.h",
        "z, params->gamma1 -",
        "z, params->gamma1 + 1 -",
        f"{ML_DSA} at_the_edge",
    ),
    "signing allows a z at its bound": Fault(
        "schemes/standard/ml_dsa/ml_dsa.h",
        "z, params->gamma1 -",
        "z, params->gamma1 + 1 -",
        f"{ML_DSA} exact_at_its_bounds",
    ),
    "signing allows low bits at their bound": Fault(
        "schemes/standard/ml_dsa/sign.h",
        "low, params->gamma2 -",
        "low, params->gamma2 + 1 -",
        f"{ML_DSA} exact_at_its_bounds",
    ),
    "signing does not test c t0": Fault(
        "schemes/standard/ml_dsa/hints.c",
        "    poly_check_norm(ctx, ct0, params->gamma2, REJECTED);\n",
        "",
        f"{ML_DSA} rare_rejections",
    ),
    "qTESLA's verifier allows a z at its bound": Fault(
        "schemes/research/qtesla/verify.c",
        "params->z_bound",
        "params->z_bound + 1",
        "lib/schemes/research/test_qtesla.py z_just_inside",
    ),
    "a group's messages need no valid signature": Fault(
        "protocols/group/member.c",
        "status = lpqc_group_verify(ctx, member, &message);",
        "status = lpqc_group_verify(ctx, member, &message) & 0;",
        "lib/protocols/test_group_attacks.py bad_message",
    ),
    "each row of masks is the same": Fault(
        "math/masking/masker.h", "m->next += m->words;", "", f"{GADGETS} fresh"
    ),
    "each pool of masks is the same": Fault(
        "math/masking/masker.c", "m->masks++);", "m->masks);", f"{GADGETS} fresh"
    ),
    "a masked bit is opened with no refresh": Fault(
        "math/masking/boolean.c",
        "    lpqc_mask_refresh(m, x);\n    for (size_t i = 1;",
        "    for (size_t i = 1;",
        f"{GADGETS} fresh",
    ),
    "a masked polynomial is opened with no refresh": Fault(
        "math/masking/arithmetic.c",
        "refreshed(m, x, i, nonces);\n        wrap(",
        "x.share(m, x.state, i + 0 * nonces);\n        wrap(",
        f"{GADGETS} fresh",
    ),
    "two refreshes take the same masks": Fault(
        "math/masking/arithmetic.c",
        "    m->masks += m->shares;\n    return m->masks - m->shares;",
        "    return m->masks;",
        f"{GADGETS} fresh",
    ),
    "a masked key's last polynomial keeps its shares": Fault(
        "api/masked.c",
        "i < call->key.records; i++) {\n        lpqc_masked_key_put(",
        "i + 1 < call->key.records; i++) {\n        lpqc_masked_key_put(",
        f"{MASKED} renews_every_share",
    ),
}

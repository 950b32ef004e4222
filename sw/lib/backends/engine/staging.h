/* Lending memory to an engine that does not see it as the CPU does: behind a write-back cache, or
 * behind an MMU. These exist only if PORT_STAGES is 1. staging.c explains them. */
#ifndef LPQC_STAGING_H
#define LPQC_STAGING_H

#include "engine/port.h"
#include "ring/primitives.h"

/* Whether the engine can reach the port's staging area, and that is large enough to be of use. */
int lpqc_engine_can_stage(const lpqc_context *ctx);
/* Starts afresh, once the engine has been taken. */
void lpqc_engine_start_staging(const lpqc_context *ctx);
/* So many bytes can always be lent. */
size_t lpqc_engine_piece(const lpqc_context *ctx);

/* The ADDRESS for the next instruction. This may wait for the engine. If the bytes cannot be lent,
 * the call fails and the engine drops that instruction. */
uint32_t lpqc_engine_stage(lpqc_context *ctx, const void *bytes, size_t len, int is_output);
/* Gives an idle engine a program's arguments, or none of them. Bit i of `outputs` marks one that
 * the program may write. */
lpqc_status lpqc_engine_stage_arguments(const lpqc_context *ctx, const program_argument *arguments,
                                        uint32_t count, uint32_t outputs);
/* Takes everything back from an idle engine. The CPU then sees the outputs. */
void lpqc_engine_collect(const lpqc_context *ctx);

#endif

/* litepqc/program.h: a user's program, held against what its compiler said of its arguments. */
#include "api/call.h"
#include "backends/start.h"

static int is_program(const lpqc_program *program) {
    return program != NULL && program->words != NULL && program->word_count != 0 &&
           is_buffer(program->table, program->table_len) &&
           program->parameter_count <= LPQC_PROGRAM_ARGUMENTS - (size_t)(program->table_len != 0);
}

static lpqc_status check(const lpqc_parameter *parameter, const lpqc_argument *argument) {
    const void *const bytes = parameter->is_output ? argument->out : argument->in;
    const void *const other = parameter->is_output ? argument->in : argument->out;
    const size_t len = argument->len;
    if (!is_buffer(bytes, len) || other != NULL) {
        return LPQC_ERR_ARGUMENT;
    }
    const int fits = parameter->len == 0 ? len == (uint32_t)len : len == parameter->len;
    return fits || (parameter->is_optional && len == 0) ? LPQC_OK : LPQC_ERR_LENGTH;
}

lpqc_status lpqc_program_run(lpqc_context *ctx, const lpqc_program *program,
                             const lpqc_argument *arguments, size_t count) {
    if (!is_program(program) || !is_buffer(arguments, count) || count != program->parameter_count) {
        return LPQC_ERR_ARGUMENT;
    }
    lpqc_status status = LPQC_OK;
    for (size_t i = 0; i != count && status == LPQC_OK; i++) {
        status = check(&program->parameters[i], &arguments[i]);
    }
    status = status == LPQC_OK ? lpqc_call_begin(ctx, NULL, 0, 0) : status;
    if (status != LPQC_OK) {
        return status;
    }
    lpqc_backend_run_loaded(ctx, program, arguments);
    status = lpqc_call_close(ctx);
    if (status != LPQC_OK && status != LPQC_ERR_CAPACITY && status != LPQC_ERR_NO_ENGINE) {
        for (size_t i = 0; i != count; i++) {
            lpqc_wipe(arguments[i].out, arguments[i].out != NULL ? arguments[i].len : 0);
        }
    }
    return status;
}

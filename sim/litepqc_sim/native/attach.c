/* Before main, connects the driver to the model of engine.cpp that the environment names. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

#include "sim_port.h"

__attribute__((constructor)) static void attach(void) {
    const char *path = getenv("LITEPQC_ENGINE_MODEL");
    void *model = path != NULL ? dlopen(path, RTLD_NOW) : NULL;
    if (model == NULL) {
        (void)fprintf(stderr, "LITEPQC_ENGINE_MODEL: %s\n", path != NULL ? dlerror() : "not set");
        exit(EXIT_FAILURE);
    }
    uint8_t secret[32]; /* Each run is another device. */
    if (getentropy(secret, sizeof secret) != 0) {
        perror("getentropy");
        exit(EXIT_FAILURE);
    }
    void *(*engine_open)(uint32_t seed, const uint8_t *secret) = dlsym(model, "engine_open");
    lpqc_sim_port = (sim_port){engine_open(0, secret), dlsym(model, "engine_read"),
                               dlsym(model, "engine_write"), dlsym(model, "engine_address")};
}

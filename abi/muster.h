/* Muster ABI 1: the exports of muster.wasm, a WASI reactor. The messages are in docs/abi.md, and
 * their JSON Schemas in abi/schemas.
 *
 * Call `_initialize` once. Then, for each batch of messages:
 *
 *   memcpy(muster_input(n), messages, n);
 *   uint32_t length = muster_call(n);
 *   use(muster_output(), length);
 *
 * The module owns both buffers, and a host frees nothing. Any call may grow the memory, which
 * invalidates a host's views of it.
 */
#ifndef MUSTER_ABI_MUSTER_H_
#define MUSTER_ABI_MUSTER_H_

#include <stdint.h> /* NOLINT(*-deprecated-headers): this is a C header. */

#ifdef __cplusplus
extern "C" {
#endif

#define MUSTER_ABI_MAJOR 1
#define MUSTER_ABI_MINOR 1

/* major << 16 | minor. A host must refuse another major; a higher minor only adds. */
uint32_t muster_abi_version(void);

/* A buffer for `length` bytes of input, or null if that is more than 64 MiB. */
char* muster_input(uint32_t length);

/* Handles the messages in the first `length` bytes of that buffer. Returns the output's length. */
uint32_t muster_call(uint32_t length);

/* The output: JSON Lines in UTF-8, with no terminating zero. Valid until the next muster_call. */
const char* muster_output(void);

/* Since 1.1. The one export to call after a trap: the place of the check that failed, such as
 * "wasm/engine/engine.cc:42", in at most 256 bytes with its terminating zero. It is empty if the
 * trap had another cause. */
const char* muster_failed_check(void);

#ifdef __cplusplus
}
#endif

#endif /* MUSTER_ABI_MUSTER_H_ */

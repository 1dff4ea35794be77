// cmocka, with a context as each test's state.
#ifndef IGLP_TEST_API_FIXTURE_H
#define IGLP_TEST_API_FIXTURE_H

#include <iglp/iglp.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// Two reads, each followed by the MFMA that uses it.
#define TWO_PAIRS                                                                                  \
  "iglp-dag 1\n"                                                                                   \
  ".cpu gfx942\n"                                                                                  \
  "%a:v2 = ds_read_b64 %p, 0\n"                                                                    \
  "%x:a4 = v_mfma_f32_16x16x16_f16 %a, %a, %x\n"                                                   \
  "%b:v2 = ds_read_b64 %p, 512\n"                                                                  \
  "%x = v_mfma_f32_16x16x16_f16 %b, %b, %x\n"

static inline int create_context(void **state) { return (*state = iglp_context_create()) == NULL; }

static inline int destroy_context(void **state) {
  iglp_context_destroy(*state);
  return 0;
}

// NULL if the text is refused. It asserts nothing, since cmocka is for one thread.
static inline const iglp_region *read_one(iglp_context *context, const char *text) {
  const iglp_region *const *regions;
  return iglp_read(context, text, strlen(text), "test.dag", &regions) ? NULL : regions[0];
}

#endif

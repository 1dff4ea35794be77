#include "dag_input.h"

RegionList command_load_regions(Invocation *invocation) {
  const Input *input = &invocation->input;
  RegionList all = {0}, selected = {0};
  if (!dag_text_read(invocation->arena, input->bytes, input->size, input->name, invocation->cpu,
                     &all, invocation->diagnostics))
    return selected;
  for (uint32_t i = 0; i < all.count; i++)
    if (command_selects(invocation, all.items[i]->function))
      APPEND(invocation->arena, &selected, all.items[i]);
  if (!selected.count && invocation->function)
    command_lacks_function(invocation);
  else if (!selected.count)
    command_fail(invocation, "expected a region, found none");
  return selected;
}

#include "dag_input.h"

RegionList command_load_regions(Invocation *invocation) {
  const Input *input = &invocation->input;
  RegionList all = {0}, selected = {0};
  if (!dag_text_read(invocation->arena, input->bytes, input->size, input->name, invocation->cpu,
                     &all, invocation->diagnostics))
    return selected;
  StringList names = {0};
  for (uint32_t i = 0; i < all.count; i++)
    APPEND(invocation->arena, &names, all.items[i]->function);
  if (!command_choose_function(invocation, names))
    return selected;
  for (uint32_t i = 0; i < all.count; i++)
    if (command_selects(invocation, all.items[i]->function))
      APPEND(invocation->arena, &selected, all.items[i]);
  if (!selected.count)
    command_fail(invocation, "expected a region, found none");
  return selected;
}

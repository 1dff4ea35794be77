#include "machine/hazards/authority.h"

const char *authority_name(Authority authority) {
  static const char *const names[] = {[AUTHORITY_GUIDE] = "AMD's guide",
                                      [AUTHORITY_FAILURE] = "a failure on hardware",
                                      [AUTHORITY_WORKAROUND] = "LLVM, for the hardware",
                                      [AUTHORITY_LLVM] = "LLVM alone",
                                      [AUTHORITY_ROCROLLER] = "rocRoller",
                                      [AUTHORITY_IGLP] = "iglp's caution"};
  return names[authority];
}

// Who asks for a rule.
#ifndef IGLP_MACHINE_HAZARDS_AUTHORITY_H
#define IGLP_MACHINE_HAZARDS_AUTHORITY_H

typedef enum Authority {
  AUTHORITY_NONE,
  // A breach of these three is an error.
  AUTHORITY_GUIDE,
  AUTHORITY_FAILURE,    // wrong results on hardware have been reported
  AUTHORITY_WORKAROUND, // LLVM has it for a fault of the hardware, or where there is no guide
  AUTHORITY_LLVM,
  AUTHORITY_ROCROLLER,
  AUTHORITY_IGLP,
} Authority;

// Such as "AMD's guide"; NULL for none.
const char *authority_name(Authority authority);

#endif
